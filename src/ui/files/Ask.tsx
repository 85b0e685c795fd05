// A dialog that makes one change in the file tree. It stays until that is done or called off.
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { toFailure } from '../../core/failure';
import { cancelChange } from '../../store/files/tree';
import { notify } from '../../store/notices';
import { useWriting } from '../../store/review/writing';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { Notice, Spinner } from '../kit/status';
import { WriteProgress } from '../review/WriteProgress';

type Props = { title: string; verb: string; run(): Promise<void>; onClose(): void; children: ReactNode };

export function Ask({ title, verb, run, onClose, children }: Props) {
  const id = useId();
  const [running, setRunning] = useState<{ isCancelled: boolean }>();
  const [failure, setFailure] = useState('');
  const isWriting = useWriting(({ writes }) => writes > 0) && Boolean(running);

  async function submit(event: FormEvent) {
    event.preventDefault();
    if (running) return;
    const attempt = { isCancelled: false };
    setRunning(attempt);
    setFailure('');
    const failed = await run().catch(toFailure);
    setRunning(undefined);
    if (failed && !attempt.isCancelled) return setFailure(failed.message);
    if (!failed && attempt.isCancelled) notify('It was too late to cancel. Undo takes the change back.', 'warning');
    onClose();
  }

  function cancel() {
    if (!running) return onClose();
    running.isCancelled = true;
    cancelChange();
  }

  const deletes = verb === 'Delete';
  const actions = (
    <>
      {running && <WriteProgress />}
      <Button isDisabled={isWriting} onPress={cancel}>
        Cancel
      </Button>
      <Button type="submit" form={id} variant={deletes ? 'danger' : 'primary'} autoFocus={deletes}>
        {running && <Spinner />}
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={cancel} closeLabel={isWriting ? null : undefined} actions={actions}>
      <form id={id} className="stack" onSubmit={submit}>
        {children}
        {failure && <Notice level="error">{failure}</Notice>}
      </form>
    </Dialog>
  );
}
