// The modes of the folder's files, which the browser can neither see nor set, and the runner can.
import type { ChangeSet } from '../../core/change';
import type { Path } from '../../core/path';
import type { Runner } from './runner';

/** A runner that was suspended in its terminal must not hold up a write. */
const inTime = () => ({ signal: AbortSignal.timeout(3000) });

const noteModes = (runner: Runner, paths: Path[]) =>
  runner.ask((folder) => ({ type: 'noteModes', folder, paths }), inTime()).result;

/** Has the runner note the modes of files that are about to go. The result gives new files theirs. */
export async function keepingModes(runner: Runner, changes: ChangeSet): Promise<() => Promise<void>> {
  const paths = changes.filter(({ after }) => !after).map(({ path }) => path);
  const created = changes
    .filter(({ before }) => !before)
    .map(({ path, movedFrom }) => ({ path, like: movedFrom ?? path }));
  if (paths.length) await noteModes(runner, paths);
  return async () => {
    if (created.length) await runner.ask((folder) => ({ type: 'setModes', folder, created }), inTime()).result;
  };
}

/** Whether a script is executable in the folder, or will be once it is written. Undefined without the runner. */
export async function isExecutable(runner: Runner, script: Path): Promise<boolean | undefined> {
  if (!runner.machine) return undefined;
  const [mode] = await noteModes(runner, [script]);
  return typeof mode !== 'number' || Boolean(mode & 0o100);
}
