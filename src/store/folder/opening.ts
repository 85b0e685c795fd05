// Opening a folder: the picker, the permission, the lock that keeps it to one tab, and the list of recent ones.
import { messageOf } from '../../core/failure';
import { RETURNING } from '../../core/returning';
import { upgradeStorage } from '../../storage/format';
import { forget, load, loadAll, onSaveFailure, save, saved } from '../../storage/records';
import { reloadIfNotIsolated } from '../app/offline';
import { logError, notify } from '../notices';
import { type Hindrance, hindranceOf, isFolderReachable, type KnownFolder, useFolder } from './folder';

/** After a reload, the page before may take a moment to let go of the lock. */
const LOCK_WAIT_MS = 1500;

/** Each tab comes back to its own folder; a new tab gets the one that was opened last. */
const TAB_FOLDER = 'lathe-folder';
const LAST_FOLDER = 'last-folder';

export const isReturning = localStorage.getItem(RETURNING) !== null;

export const knownKey = (id: string): string => `folders/${id}`;
export const lockName = (id: string): string => `lathe/folder/${id}`;

let held = false;

/** Whether this page has taken a folder's lock, even if opening it then failed. */
export const holdsFolder = (): boolean => held;

let isOpening = false;

/** The second half of a double click, or a second dropped folder, would find the lock taken by this very tab. */
async function alone(work: () => Promise<void>): Promise<void> {
  if (isOpening) return;
  isOpening = true;
  await work().finally(() => {
    isOpening = false;
  });
}

export async function start(): Promise<void> {
  if (!('showDirectoryPicker' in window)) return useFolder.setState({ stage: { kind: 'unsupported' } });
  if (isReturning) import('./session').catch(logError);
  onSaveFailure((error) => {
    logError(error);
    notify(
      `Lathe could not save to the browser's storage (${messageOf(error)}). Free some disk space before you close it.`,
      'error',
    );
  });
  try {
    const [, known, last] = await Promise.all([upgradeStorage(), loadRecent(), load<string>(LAST_FOLDER)]);
    const folder = known.find(({ id }) => id === (sessionStorage.getItem(TAB_FOLDER) ?? last));
    if (folder) await alone(() => enter(folder));
    else useFolder.setState({ stage: { kind: 'welcome' } });
  } catch (error) {
    breakDown(error);
  }
}

/** Other tabs add to them. */
export async function loadRecent(): Promise<KnownFolder[]> {
  const recent = (await loadAll<KnownFolder>(knownKey(''))).sort((a, b) => b.openedAt - a.openedAt);
  useFolder.setState({ recent });
  return recent;
}

function breakDown(error: unknown): void {
  logError(error);
  useFolder.setState({ stage: { kind: 'broken', message: messageOf(error) } });
}

/** With `moved`, the chosen folder takes over that one's chats and history. */
export async function pickFolder(moved?: KnownFolder): Promise<void> {
  const handle = await showDirectoryPicker({ id: 'lathe', mode: 'readwrite' }).catch((error: DOMException) => {
    if (error.name !== 'AbortError') throw error;
  });
  if (handle) await (moved ? reopen({ ...moved, handle }) : openHandle(handle));
}

async function folderFor(handle: FileSystemDirectoryHandle, sample?: boolean): Promise<KnownFolder> {
  for (const known of await loadAll<KnownFolder>(knownKey(''))) {
    if (await known.handle.isSameEntry(handle)) return { ...known, handle };
  }
  return { id: crypto.randomUUID(), handle, openedAt: 0, sample };
}

export const openHandle = (handle: FileSystemDirectoryHandle): Promise<void> =>
  alone(async () => open(await folderFor(handle)));

export const openSample = (): Promise<void> =>
  alone(async () => {
    const { sampleFolder } = await import('../../storage/sample');
    await open(await folderFor(await sampleFolder(), true));
  });

/** Call it from a click, so that Chrome may ask for the permission. */
export const reopen = (known: KnownFolder, takeOver = false): Promise<void> => alone(() => open(known, takeOver));

async function open(known: KnownFolder, takeOver = false): Promise<void> {
  const folder = { ...known, openedAt: Date.now() };
  await folder.handle.requestPermission({ mode: 'readwrite' }).catch(() => {}); // Without a click, `enter` asks for one.
  save(knownKey(folder.id), folder);
  save(LAST_FOLDER, folder.id);
  sessionStorage.setItem(TAB_FOLDER, folder.id);
  await saved();
  // The stores and the executor serve one folder for the life of the page.
  if (held) return location.reload();
  useFolder.setState(({ recent }) => ({ recent: [folder, ...recent.filter(({ id }) => id !== folder.id)] }));
  await enter(folder, takeOver).catch(breakDown);
}

/** Chrome has stopped watching a folder that was gone, so the page starts afresh if it is back. */
export async function lookAgain(): Promise<void> {
  if (!(await isFolderReachable())) return notify('The folder is still not there.');
  await saved();
  location.reload();
}

export async function closeFolder(): Promise<void> {
  forget(LAST_FOLDER);
  localStorage.removeItem(RETURNING);
  sessionStorage.setItem(TAB_FOLDER, '');
  await saved();
  location.reload();
}

async function enter(folder: KnownFolder, takeOver = false): Promise<void> {
  const hindered = (by: Hindrance) => useFolder.setState({ stage: { kind: 'hindered', folder, by } });
  const session = import('./session');
  const hindrance = await hindranceOf(folder);
  if (hindrance) return hindered(hindrance);
  if (!(await lock(folder, takeOver))) return hindered('other-tab');
  sessionStorage.setItem(TAB_FOLDER, folder.id);
  useFolder.setState({ stage: { kind: 'opening', folder } });
  await reloadIfNotIsolated();
  await (await session).startSession(folder, takeOver);
  localStorage.setItem(RETURNING, 'yes');
  useFolder.setState({ stage: { kind: 'open', folder } });
}

/** Held until the page goes. A tab that has it taken away reloads, which ends all that it was doing. */
function lock({ id }: KnownFolder, steal: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const hold = () => {
      held = true;
      resolve(true);
      return new Promise(() => {});
    };
    navigator.locks
      .request(lockName(id), steal ? { steal } : { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, hold)
      .catch(() => (held ? location.reload() : resolve(false)));
  });
}
