// The Files panel: the folder as it is on disk, with the Draft's changes marked.
import { CopyMinus, FilePlus, FolderOpen, FolderPlus, Search } from 'lucide-react';
import { type KeyboardEvent, useMemo, useState } from 'react';
import { ROOT } from '../../core/path';
import { showDrafted } from '../../store/files/drafted';
import { type FileRow, folderOf, type Mark, rowsOf } from '../../store/files/rows';
import {
  canMoveInto,
  collapseAll,
  moveInto,
  pick,
  setExpanded,
  useExpanded,
  useListings,
  usePicked,
} from '../../store/files/tree';
import { openFile, showOverlay } from '../../store/layout';
import { report } from '../../store/notices';
import { useDraft } from '../../store/review/draft';
import { Button, IconButton } from '../kit/Button';
import { keyLabel } from '../kit/keys';
import { Empty, Loading } from '../kit/status';
import type { Dragging } from './dragging';
import { FileIcon } from './FileIcon';
import { Tree } from './Tree';
import { type TreeAction, TreeActions } from './TreeActions';

const MARKS: Record<Mark, [sign: string, meaning: string]> = {
  added: ['A', 'added in the draft'],
  changed: ['M', 'changed in the draft'],
  deleted: ['D', 'deleted in the draft'],
  inside: ['•', 'holds drafted changes'],
};

const DRAGGING: Dragging<FileRow> = {
  canDrag: (row) => row.onDisk,
  targetOf: (dragged, over) => (canMoveInto(dragged.key, folderOf(over)) ? folderOf(over) : null),
  onDrop: (dragged, over) => void moveInto(dragged.key, folderOf(over)).catch(report),
};

export default function FileTree() {
  const listings = useListings((state) => state.listings);
  const expanded = useExpanded((state) => state.folders);
  const changes = useDraft((state) => state.changes);
  const picked = usePicked((state) => state.path);
  const rows = useMemo(() => rowsOf(listings, expanded, changes), [listings, expanded, changes]);
  const [action, setAction] = useState<TreeAction | null>(null);

  function onKey({ key, metaKey, shiftKey }: KeyboardEvent, row: FileRow) {
    if (!row.onDisk) return;
    if (key === 'F2') setAction({ type: shiftKey ? 'move' : 'rename', row });
    if (key === 'Delete' || (key === 'Backspace' && metaKey)) setAction({ type: 'delete', row });
  }

  const create = (kind: FileRow['kind']) => () =>
    setAction({ type: 'create', kind, folder: folderOf(rows.find(({ key }) => key === picked)) });
  return (
    <>
      <div className="toolbar files-toolbar">
        <Button variant="quiet" icon={Search} onPress={() => showOverlay('quick-open')}>
          <span className="clip" title={keyLabel('Mod+P')}>
            Go to file
          </span>
        </Button>
        <IconButton icon={FilePlus} label="New file" onPress={create('file')} />
        <IconButton icon={FolderPlus} label="New folder" onPress={create('folder')} />
        <IconButton icon={CopyMinus} label="Collapse folders" onPress={collapseAll} />
      </div>
      {!listings.has(ROOT) ? (
        <Loading />
      ) : rows.length ? (
        <Tree
          label="Folder"
          rows={rows}
          selected={picked}
          dragging={DRAGGING}
          onPick={(row) => pick(row?.key ?? null)}
          onExpand={(row, open) => setExpanded(row.key, open)}
          onOpen={(row) => (row.onDisk ? openFile(row.key) : showDrafted(row.key))}
          onKey={onKey}
          onMenu={(row, at) => setAction({ type: 'menu', row, at })}
        >
          {(row) => <Entry row={row} />}
        </Tree>
      ) : (
        <Empty icon={FolderOpen} title="This folder is empty">
          Make a new file, or ask for one in the chat.
        </Empty>
      )}
      {action && <TreeActions key={action.type} action={action} onNext={setAction} />}
    </>
  );
}

function Entry({ row: { key, name, kind, ignored, mark } }: { row: FileRow }) {
  const [sign, meaning] = mark ? MARKS[mark] : [];
  return (
    <>
      {kind === 'file' && <FileIcon path={key} />}
      <span
        className={`clip grow ${ignored ? 'ignored' : ''}`}
        data-mark={mark}
        title={ignored ? `${key} (ignored)` : key}
      >
        {name}
      </span>
      {mark && (
        <span className="draft-mark" data-mark={mark} role="img" aria-label={meaning} title={meaning}>
          {sign}
        </span>
      )}
    </>
  );
}
