// The file tree: which folders are open, what they hold, and the person's changes to it.
import { create } from 'zustand';
import { Failure } from '../../core/failure';
import type { Listed } from '../../core/files';
import { ancestorsOf, childOf, isWithin, nameOf, type Path, parentOf, parsePath, ROOT } from '../../core/path';
import type { TreeEntry } from '../../tools/workbench/api';
import { isFolderReachable } from '../folder/folder';
import { keptForFolder } from '../kept';
import { openFile, useOpenFiles } from '../layout';
import { notify, report } from '../notices';
import { disk, followDisk } from './disk';
import { isUnsaved } from './documents';
import { inTreeOrder } from './rows';
import { closeUnchanged } from './tabs';

export const useExpanded = keptForFolder<{ folders: Path[] }>('expanded-folders', { folders: [] });

export const useListings = create<{ listings: ReadonlyMap<Path, TreeEntry[]> }>(() => ({ listings: new Map() }));

/** The row that the person last chose, or else the file in front. */
export const usePicked = create<{ path: Path | null }>(() => ({ path: useOpenFiles.getState().active }));

export const pick = (path: Path | null): void => usePicked.setState({ path });

const latest = new Map<Path, unknown>();

async function list(folder: Path): Promise<void> {
  const listing = disk.list(folder);
  latest.set(folder, listing);
  const entries = await listing.catch(async (error) => {
    if (await isFolderReachable()) throw error; // If it is not, a dialog says so and offers the way on.
  });
  if (!entries || latest.get(folder) !== listing) return;
  useListings.setState(({ listings }) => ({ listings: new Map(listings).set(folder, entries.sort(inTreeOrder)) }));
}

const openFolders = () => [ROOT, ...useExpanded.getState().folders];

export function setExpanded(folder: Path, expanded: boolean): void {
  if (openFolders().includes(folder) === expanded || !folder) return;
  useExpanded.setState(({ folders }) => ({
    folders: expanded ? [...folders, folder] : folders.filter((other) => other !== folder),
  }));
  if (expanded) list(folder).catch(report);
}

export const collapseAll = (): void => useExpanded.setState({ folders: [] });

function reveal(path: Path | null): void {
  for (const folder of ancestorsOf(path ?? ROOT)) setExpanded(folder, true);
}

/** `typed` may name folders on the way. It counts from `folder`, or from the top if it starts with a slash. */
export async function createEntry(folder: Path, typed: string, kind: Listed['kind']): Promise<void> {
  const name = typed.trim();
  const path = parsePath(`./${name.startsWith('/') ? '' : folder}/${name}`);
  if (!name || !path) throw new Failure('invalid', 'Type a name.');
  await disk.create(path, kind);
  reveal(path);
  if (kind === 'file') openFile(path);
  else pick(path);
}

export async function renameEntry(from: Path, typed: string): Promise<void> {
  const name = typed.trim();
  if (/^\.{0,2}$/.test(name)) throw new Failure('invalid', 'Type a name.');
  if (/[/\\]/.test(name)) throw new Failure('invalid', 'A name cannot hold a slash. For another folder, use Move.');
  await moveEntry(from, childOf(parentOf(from), name));
}

export const canMoveInto = (from: Path, folder: Path): boolean => folder !== parentOf(from) && !isWithin(folder, from);

export const moveInto = (from: Path, folder: Path): Promise<void> => moveEntry(from, childOf(folder, nameOf(from)));

async function moveEntry(from: Path, to: Path): Promise<void> {
  if (to === from) return;
  const inTheWay = useOpenFiles.getState().paths.find((path) => isWithin(path, to) && isUnsaved(path));
  if (inTheWay) throw new Failure('exists', `${inTheWay} is open with unsaved text. Save or close it first.`);
  await disk.move(from, to);
  for (const open of openFolders().filter((folder) => isWithin(folder, from))) {
    setExpanded(open, false);
    setExpanded((to + open.slice(from.length)) as Path, true);
  }
  reveal(to);
  pick(to);
  await tellIfLeft(from);
}

/** Of the creation, move or deletion that is under way. It has no effect once the write has begun. */
export const cancelChange = (): void => void disk.cancel().catch(report);

async function tellIfLeft(path: Path): Promise<void> {
  if (!(await disk.list(parentOf(path))).some(({ name }) => name === nameOf(path))) return;
  notify(
    `${path} is still there: it holds files whose names the browser hides, and only another program can reach them.`,
    'error',
  );
}

export async function deleteEntry(path: Path): Promise<void> {
  await disk.remove(path);
  closeUnchanged(path);
  await tellIfLeft(path);
}

useExpanded.loaded
  .then(() => {
    followDisk((paths) => {
      // An ignore file changes how all that is beside and below it is shown.
      const changed = paths.map((path) => (nameOf(path) === '.gitignore' ? parentOf(path) : path));
      const above = new Set(changed.flatMap((path) => [ROOT, ...ancestorsOf(path)]));
      const stale = openFolders().filter((open) => above.has(open) || changed.some((path) => isWithin(open, path)));
      return Promise.all(stale.map(list));
    });
    useOpenFiles.subscribe(({ active }, before) => {
      if (active === before.active) return;
      reveal(active);
      pick(active);
    });
    return Promise.all(openFolders().map(list));
  })
  .catch(report);
