// After a lockfile was written: the offer to install its packages in the real folder.
import { PackagePlus } from 'lucide-react';
import { useState } from 'react';
import { someOf } from '../../core/format';
import { dismissInstall, type Install, runInstall, stopInstall, useInstall } from '../../store/runner/runner';
import { Output } from '../chat/Output';
import { Button } from '../kit/Button';
import { Command } from '../kit/Copy';
import { Dialog } from '../kit/Dialog';
import { Notice } from '../kit/status';

const LABELS: Record<Install['state'], string> = {
  offered: 'Lockfile changed: install…',
  running: 'Installing…',
  done: 'Installed',
  failed: 'The install failed',
};

export function InstallOffer() {
  const install = useInstall((state) => state.install);
  const [isOpen, setOpen] = useState(false);
  if (!install) return null;
  const { lockfiles, command, state, output, outcome } = install;
  const dismiss = () => {
    setOpen(false);
    dismissInstall();
  };
  const actions =
    state === 'running' ? (
      <Button onPress={stopInstall}>End it</Button>
    ) : (
      <>
        <Button onPress={dismiss}>{state === 'offered' ? 'Not now' : 'Done'}</Button>
        {state !== 'done' && (
          <Button variant="primary" onPress={() => runInstall(command)}>
            Run
          </Button>
        )}
      </>
    );
  return (
    <>
      <Button variant={state === 'offered' ? 'primary' : 'quiet'} icon={PackagePlus} onPress={() => setOpen(true)}>
        {LABELS[state]}
      </Button>
      {isOpen && (
        <Dialog title="Install in the real folder?" onClose={() => setOpen(false)} actions={actions}>
          <p>
            {someOf(lockfiles, 3)} changed, but the folder’s own packages did not. This runs as you, with the packages’
            install scripts, outside review and undo.
          </p>
          <Command text={command} />
          {output && <Output label="Output" text={output} follow />}
          {outcome && <Notice level={state === 'done' ? 'ok' : 'error'}>{outcome}</Notice>}
        </Dialog>
      )}
    </>
  );
}
