// The sheet of keyboard shortcuts.
import { showOverlay } from '../../store/layout';
import { Dialog } from '../kit/Dialog';
import { keyLabel, MAC } from '../kit/keys';
import { COMMANDS, REVIEW_KEYS } from './commands';

const GROUPS = {
  Anywhere: COMMANDS,
  'In a message': [
    { title: 'Send', keys: 'Enter' },
    { title: 'New line', keys: 'Shift+Enter' },
    { title: 'Earlier messages', keys: 'ArrowUp' },
    { title: 'Attach a file or folder', keys: '@' },
    { title: 'Run a command', keys: '/' },
  ],
  'In a review': [...Object.values(REVIEW_KEYS), { title: 'Set aside', keys: 'Esc' }],
  'In the editor': [
    { title: 'Save', keys: 'Mod+S' },
    { title: 'Attach the selection to a message', keys: 'Mod+L' },
    { title: 'Let Tab leave the editor', keys: MAC ? 'Ctrl+Shift+M' : 'Ctrl+M' },
  ],
  'In the file tree': [
    { title: 'Rename', keys: 'F2' },
    { title: 'Move', keys: 'Shift+F2' },
    { title: 'Delete', keys: MAC ? 'Mod+Backspace' : 'Delete' },
  ],
};

export function Shortcuts() {
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={() => showOverlay(null)}>
      <div className="shortcuts">
        {Object.entries(GROUPS).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {commands.map(
                ({ title, keys }) =>
                  keys && (
                    <div key={title} className="row">
                      <dt className="grow">{title}</dt>
                      <dd>
                        <kbd>{keyLabel(keys)}</kbd>
                      </dd>
                    </div>
                  ),
              )}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
