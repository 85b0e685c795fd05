// A question before something that cannot be taken back. The focus starts on Cancel.
import type { ReactNode } from 'react';
import { Button } from './Button';
import { Dialog } from './Dialog';

/** `onClose` is called after either answer. */
type Props = { title: string; verb: string; onConfirm(): unknown; onClose(): void; children: ReactNode };

export function Confirm({ title, verb, onConfirm, onClose, children }: Props) {
  const actions = (
    <>
      <Button autoFocus onPress={onClose}>
        Cancel
      </Button>
      <Button variant="danger" onPress={() => Promise.try(onConfirm).finally(onClose)}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      <p>{children}</p>
    </Dialog>
  );
}
