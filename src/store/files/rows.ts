// Lays the listed folders and the Draft out as the rows of the file tree.
import type { Change, ChangeSet } from '../../core/change';
import { ancestorsOf, childOf, isInGit, nameOf, type Path, parentOf, ROOT } from '../../core/path';
import type { TreeEntry } from '../../tools/workbench/api';

export type Mark = 'added' | 'changed' | 'deleted' | 'inside';

export type FileRow = TreeEntry & {
  key: Path;
  level: number;
  /** Only folders have it. */
  expanded?: boolean;
  /** What the Draft does to it. */
  mark?: Mark;
  onDisk: boolean;
};

const { compare } = new Intl.Collator(undefined, { numeric: true });

export const inTreeOrder = (a: TreeEntry, b: TreeEntry): number =>
  a.kind === b.kind ? compare(a.name, b.name) : a.kind === 'folder' ? -1 : 1;

/** The folder that a row is, or lies in. */
export const folderOf = (row: FileRow | undefined): Path =>
  !row ? ROOT : row.kind === 'folder' ? row.key : parentOf(row.key);

const markOf = ({ before, after }: Change): Mark => (before ? (after ? 'changed' : 'deleted') : 'added');

/** Each listing must be in tree order. What only the Draft has is shown too. */
export function rowsOf(
  listings: ReadonlyMap<Path, TreeEntry[]>,
  expanded: readonly Path[],
  draft: ChangeSet,
): FileRow[] {
  const open = new Set(expanded);
  const changes = draft.filter(({ path }) => !isInGit(path));
  const marks = new Map<Path, Mark>(changes.flatMap(({ path }) => ancestorsOf(path).map((above) => [above, 'inside'])));
  for (const change of changes) marks.set(change.path, markOf(change));
  const added = new Map<Path, TreeEntry[]>();
  for (const { path, after } of changes.filter(({ before }) => !before)) {
    const siblings = added.get(parentOf(path)) ?? [];
    siblings.push({ name: nameOf(path), kind: after === 'folder' ? 'folder' : 'file', ignored: false });
    added.set(parentOf(path), siblings);
  }

  const rows: FileRow[] = [];
  const visit = (folder: Path, level: number) => {
    const listed = listings.get(folder) ?? [];
    const names = new Set(listed.map(({ name }) => name));
    const drafted = added.get(folder)?.filter(({ name }) => !names.has(name));
    for (const entry of drafted ? [...listed, ...drafted].sort(inTreeOrder) : listed) {
      const key = childOf(folder, entry.name);
      const isOpen = entry.kind === 'folder' ? open.has(key) : undefined;
      rows.push({ ...entry, key, level, expanded: isOpen, mark: marks.get(key), onDisk: names.has(entry.name) });
      if (isOpen) visit(key, level + 1);
    }
  };
  visit(ROOT, 1);
  return rows;
}
