// A command's time limit, which stands still while the person is being asked something.
import { Failure } from '../../core/failure';
import type { Path } from '../../core/path';
import type { Work } from '../../workspace/workspace';

/** The command must run over the `work` that is returned. Without `seconds` there is no limit. */
export function startClock(work: Work, seconds: number | undefined, onTimeout: (failure: Failure) => void) {
  if (seconds === undefined) return { work, stop() {} };
  const message = `The command was ended at its time limit of ${seconds} s. If it is not an endless loop, raise timeout or set isBackground.`;
  let left = seconds * 1000;
  let since = 0;
  let pauses = 1;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function resume(): void {
    if (--pauses) return;
    since = performance.now();
    timer = setTimeout(() => onTimeout(new Failure('timeout', message)), left);
  }
  function pause(): void {
    if (pauses++) return;
    clearTimeout(timer);
    left -= performance.now() - since;
  }
  function asking<T>(answer: Promise<T>): Promise<T> {
    pause();
    return answer.finally(resume);
  }
  const mayAsk =
    <T>(read: (path: Path) => Promise<T>) =>
    (path: Path) =>
      work.secrets.isHidden(path) ? asking(read(path)) : read(path);

  resume();
  const { files, person } = work;
  const timed: Work = {
    ...work,
    files: { ...files, read: mayAsk(files.read), open: mayAsk(files.open) },
    person: { allow: (permission) => asking(person.allow(permission)), fill: (form) => asking(person.fill(form)) },
  };
  return { work: timed, stop: pause };
}
