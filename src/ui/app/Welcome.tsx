// The first screen: what Lathe is, which model servers it found, and a way into a folder.
import { FileDiff, FlaskConical, Folder, FolderOpen, Laptop, Settings, Undo2, Wrench, X } from 'lucide-react';
import { useState } from 'react';
import { type KnownFolder, useFolder } from '../../store/folder/folder';
import { openSample, pickFolder, reopen } from '../../store/folder/opening';
import { showSettings } from '../../store/layout';
import { report } from '../../store/notices';
import { Button, IconButton } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { ServerStatus } from '../models/ServerStatus';
import { AppOffers } from './AppOffers';
import { Logo } from './Logo';

const PROMISES = [
  { icon: FileDiff, text: 'Nothing changes until you have seen the diff, not even by a shell command.' },
  { icon: Undo2, text: 'Every change can be undone without losing your own work.' },
  { icon: Laptop, text: 'There is no back end. With a local model, your code stays on this machine.' },
  {
    icon: Wrench,
    text: 'Commands run in this tab. With lathe --native, the machine’s own programs run too, on a copy of the folder. Whatever could act outside review asks first.',
  },
];

export function Welcome() {
  const recent = useFolder((state) => state.recent);
  const [removing, setRemoving] = useState<KnownFolder>();
  return (
    <main className="page">
      <div className="page-corner row">
        <AppOffers />
        <IconButton icon={Settings} label="Settings" onPress={() => showSettings()} />
      </div>
      <div className="page-column">
        <header className="stack">
          <h1 className="row">
            <Logo size={36} />
            Lathe
          </h1>
          <p className="lead">
            A coding agent in a browser tab. It reads, edits, runs and commits in a folder you open.
          </p>
        </header>
        <ul className="plain-list promises">
          {PROMISES.map(({ icon: Icon, text }) => (
            <li key={text} className="row">
              <Icon />
              {text}
            </li>
          ))}
        </ul>
        <div className="row wrap large-buttons">
          <Button variant="primary" icon={FolderOpen} onPress={() => pickFolder().catch(report)}>
            Open folder
          </Button>
          <Button icon={FlaskConical} onPress={() => openSample().catch(report)}>
            Try the sample project
          </Button>
          <span className="muted">or drop a folder here</span>
        </div>
        {navigator.userAgent.includes('Windows') && (
          <p className="muted">
            Chrome refuses folders inside WSL, saying that they hold system files. Keep the project on a Windows drive,
            which WSL sees under /mnt, or run Chrome inside WSL.
          </p>
        )}
        {recent.length > 0 && (
          <section>
            <h2>Recent folders</h2>
            <ul className="plain-list">
              {recent.map((folder) => (
                <li key={folder.id} className="row">
                  <button type="button" className="list-row" onClick={() => reopen(folder).catch(report)}>
                    <Folder className="muted" />
                    <span className="clip grow">{folder.handle.name}</span>
                    <span className="muted">
                      {folder.sample ? 'Sample' : new Date(folder.openedAt).toLocaleDateString()}
                    </span>
                  </button>
                  <IconButton icon={X} label={`Remove ${folder.handle.name}`} onPress={() => setRemoving(folder)} />
                </li>
              ))}
            </ul>
          </section>
        )}
        <ServerStatus />
      </div>
      {removing && <Remove folder={removing} onClose={() => setRemoving(undefined)} />}
    </main>
  );
}

function Remove({ folder, onClose }: { folder: KnownFolder; onClose(): void }) {
  const remove = async () => (await import('../../store/folder/erase')).forgetFolder(folder);
  const actions = (
    <>
      <Button autoFocus onPress={onClose}>
        Cancel
      </Button>
      <Button variant="danger" onPress={() => remove().catch(report).finally(onClose)}>
        Remove
      </Button>
    </>
  );
  return (
    <Dialog title={`Remove ${folder.handle.name} from Lathe?`} onClose={onClose} actions={actions}>
      <p>Its chats, undo history, draft and unsaved text are erased. Its files stay as they are.</p>
    </Dialog>
  );
}
