// The file tree's menu, and the dialogs that it leads to.
import { type FocusEvent, useRef, useState } from 'react';
import { Menu, MenuItem, Popover } from 'react-aria-components';
import type { Path } from '../../core/path';
import { showDrafted } from '../../store/files/drafted';
import { type FileRow, folderOf } from '../../store/files/rows';
import { createEntry, deleteEntry, renameEntry } from '../../store/files/tree';
import { report } from '../../store/notices';
import { TextField } from '../kit/fields';
import { Ask } from './Ask';
import { MoveDialog } from './MoveDialog';

export type TreeAction =
  | { type: 'menu'; row: FileRow; at: { x: number; y: number } }
  | { type: 'create'; kind: FileRow['kind']; folder: Path }
  | { type: 'rename' | 'move' | 'delete'; row: FileRow };

type Props<Action> = { action: Action; onNext(action: TreeAction | null): void };

export function TreeActions({ action, onNext }: Props<TreeAction>) {
  const [name, setName] = useState(action.type === 'rename' ? action.row.name : '');
  if (action.type === 'menu') return <RowMenu action={action} onNext={onNext} />;
  const onClose = () => onNext(null);
  if (action.type === 'move') return <MoveDialog path={action.row.key} onClose={onClose} />;
  const selectStem = ({ target }: FocusEvent) =>
    target instanceof HTMLInputElement && target.setSelectionRange(0, name.replace(/(?<=.)\.[^.]*$/, '').length);
  const hint = action.type === 'create' && action.folder ? 'Start with / for the top of the project.' : undefined;
  const field = <TextField label="Name" hint={hint} value={name} onChange={setName} onFocus={selectStem} autoFocus />;
  if (action.type === 'create') {
    const { kind, folder } = action;
    const title = `New ${kind}${folder && ` in ${folder}`}`;
    return (
      <Ask title={title} verb="Create" run={() => createEntry(folder, name, kind)} onClose={onClose}>
        {field}
      </Ask>
    );
  }
  const { key: path, kind } = action.row;
  return action.type === 'rename' ? (
    <Ask title={`Rename ${path}`} verb="Rename" run={() => renameEntry(path, name)} onClose={onClose}>
      {field}
    </Ask>
  ) : (
    <Ask title={`Delete ${path}?`} verb="Delete" run={() => deleteEntry(path)} onClose={onClose}>
      <p>{kind === 'folder' ? 'The folder goes with all that it holds. ' : ''}Undo brings it back.</p>
    </Ask>
  );
}

function RowMenu({ action: { row, at }, onNext }: Props<Extract<TreeAction, { type: 'menu' }>>) {
  const anchor = useRef<HTMLSpanElement>(null);
  const folder = folderOf(row);
  const closing = (work: () => unknown) => () => {
    onNext(null);
    work();
  };
  const entries = Object.entries({
    'View drafted changes': row.mark && closing(() => showDrafted(row.key)),
    'New file': () => onNext({ type: 'create', kind: 'file', folder }),
    'New folder': () => onNext({ type: 'create', kind: 'folder', folder }),
    'Copy path': closing(() => navigator.clipboard.writeText(row.key).catch(report)),
    Rename: row.onDisk && (() => onNext({ type: 'rename', row })),
    Move: row.onDisk && (() => onNext({ type: 'move', row })),
    Delete: row.onDisk && (() => onNext({ type: 'delete', row })),
  });
  return (
    <>
      <span ref={anchor} style={{ position: 'fixed', left: at.x, top: at.y }} />
      <Popover
        isOpen
        triggerRef={anchor}
        placement="bottom start"
        offset={2}
        aria-label={row.name}
        className="popover"
        onOpenChange={() => onNext(null)}
      >
        <Menu aria-label={row.name} autoFocus="first">
          {entries.map(
            ([label, run]) =>
              run && (
                <MenuItem key={label} id={label} className="list-row" onAction={run}>
                  {label}
                </MenuItem>
              ),
          )}
        </Menu>
      </Popover>
    </>
  );
}
