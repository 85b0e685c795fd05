// The files that are open in the editor: their unsaved text, their saves, and what the disk does meanwhile.
import { create } from 'zustand';
import { type FailureData, toFailure } from '../../core/failure';
import { isWithin, type Path } from '../../core/path';
import { serially } from '../../core/serial';
import { folderKey, forget, load, loadAll, save } from '../../storage/records';
import type { TextVersion, Version } from '../../tools/workbench/version';
import { openFolderId } from '../kept';
import { closeFile, useOpenFiles } from '../layout';
import { report } from '../notices';
import { showChanges } from '../review/viewer';
import { disk, followDisk } from './disk';

export type Document = {
  /** What the editor started from. It follows the disk while there is no unsaved text. */
  base: Version | { kind: 'unreadable'; message: string };
  /** With LF endings. */
  unsaved?: string;
  /** What has happened on disk under the unsaved text. */
  meanwhile?: 'changed' | 'deleted';
  saving?: boolean;
  /** Why the last save failed. */
  failure?: FailureData;
};

export const useDocuments = create<{ documents: ReadonlyMap<Path, Document> }>(() => ({ documents: new Map() }));

const documentAt = (path: Path) => useDocuments.getState().documents.get(path);

export const isUnsaved = (path: Path): boolean => documentAt(path)?.unsaved !== undefined;

let keyOf: (part: 'text' | 'base', path: string) => string;

/** Unsaved text is kept with the version that it started from, so that a save after a reload can still merge. */
function put(path: Path, next: Document | undefined): void {
  const before = documentAt(path);
  const documents = new Map(useDocuments.getState().documents);
  if (next) documents.set(path, next);
  else documents.delete(path);
  useDocuments.setState({ documents });
  if (next?.unsaved !== undefined) {
    if (before?.unsaved === undefined || before.base !== next.base) save(keyOf('base', path), next.base);
    if (before?.unsaved !== next.unsaved) save(keyOf('text', path), { path, text: next.unsaved });
  } else if (before?.unsaved !== undefined) {
    forget(keyOf('base', path));
    forget(keyOf('text', path));
  }
}

function update(path: Path, change: Partial<Document>): void {
  const document = documentAt(path);
  if (document) put(path, { ...document, ...change });
}

/** Work on the disk takes turns, so that a save is never taken for a change by another program. */
const inTurn = serially();
inTurn(restore).catch(report);

async function restore(): Promise<void> {
  const id = await openFolderId;
  keyOf = (part, path) => folderKey(id, `unsaved/${part}/${path}`);
  await useOpenFiles.loaded;
  for (const { path, text } of await loadAll<{ path: Path; text: string }>(keyOf('text', ''))) {
    const base = await load<TextVersion>(keyOf('base', path));
    if (!base) continue;
    put(path, { base, unsaved: text });
    useOpenFiles.setState(({ paths, active }) => ({ paths: [...new Set([...paths, path])], active: active ?? path }));
  }
  followDisk((paths) => {
    const open = [...useDocuments.getState().documents.keys()];
    return Promise.all(open.filter((one) => paths.some((path) => isWithin(one, path))).map(refresh));
  });
}

/** Loads a file, or looks at it again. */
export const refresh = (path: Path): Promise<void> => inTurn(() => look(path));

async function look(path: Path): Promise<void> {
  const known = documentAt(path)?.base;
  const now = await disk
    .open(path, known?.kind === 'text' ? known.encoding : undefined)
    .catch((error) => ({ kind: 'unreadable' as const, message: toFailure(error).message }));
  if (!useOpenFiles.getState().paths.includes(path)) return;
  const { base, unsaved } = documentAt(path) ?? {};
  if (base && 'hash' in base && 'hash' in now && base.hash === now.hash) update(path, { meanwhile: undefined });
  else if (unsaved === undefined || (now.kind === 'text' && now.text === unsaved)) put(path, { base: now });
  else update(path, { meanwhile: now.kind === 'missing' ? 'deleted' : 'changed' });
}

export function setText(path: Path, text: string): void {
  const { base, meanwhile, saving } = documentAt(path) ?? {};
  if (base?.kind !== 'text') return;
  if (text !== base.text || saving) update(path, { unsaved: text });
  else if (meanwhile) void revert(path);
  else put(path, { base });
}

function unsavedAt(path: Path) {
  const { base, unsaved: text } = documentAt(path) ?? {};
  return base?.kind === 'text' && text !== undefined && { base: { bytes: base.bytes, encoding: base.encoding }, text };
}

/** Resolves to whether the text is on disk. */
export const saveFile = (path: Path, { overwrite = false, asUtf8 = false } = {}): Promise<boolean> =>
  inTurn(async () => {
    const unsaved = unsavedAt(path);
    if (!unsaved) return true;
    update(path, { saving: true, failure: undefined });
    try {
      const base = await disk.save(path, { ...unsaved, asUtf8 }, overwrite);
      const typedSince = documentAt(path)?.unsaved;
      if (base && typedSince !== unsaved.text) put(path, { base, unsaved: typedSince });
      else update(path, { ...(base && { base }), unsaved: undefined, meanwhile: undefined, saving: false });
      await look(path);
      return true;
    } catch (error) {
      update(path, { saving: false, failure: toFailure(error) });
      return false;
    }
  });

/** Throws the unsaved text away. */
export function revert(path: Path): Promise<void> {
  update(path, { unsaved: undefined, failure: undefined, meanwhile: undefined });
  return refresh(path);
}

/** It changes no byte. Unsaved text belongs to the old reading, so a file that has any stays as it is. */
export const reopenWith = (path: Path, encoding: string): Promise<void> =>
  inTurn(async () => {
    await disk.chooseEncoding(path, encoding);
    const base = await disk.open(path);
    if (!isUnsaved(path)) update(path, { base });
  });

export async function compareWithDisk(path: Path): Promise<void> {
  const unsaved = unsavedAt(path);
  if (unsaved) showChanges(`${path}: the disk, and your text`, await disk.compare(path, unsaved));
}

/** Throws any unsaved text away. */
export function closeDocument(path: Path): void {
  closeFile(path);
  put(path, undefined);
}

/** Tabs and unsaved text go along with their files. Where both ends of a move have unsaved text, each keeps its tab. */
export const followMoves = (moves: ReadonlyMap<Path, Path>): Promise<void> =>
  inTurn(async () => {
    const canFollow = ([from, to]: [Path, Path]) =>
      useOpenFiles.getState().paths.includes(from) && !(isUnsaved(from) && isUnsaved(to));
    const followed = new Map([...moves].filter(canFollow));
    if (!followed.size) return;
    for (const [from, to] of followed) {
      if (!isUnsaved(to)) put(to, documentAt(from));
      put(from, undefined);
    }
    const moved = (path: Path) => followed.get(path) ?? path;
    useOpenFiles.setState(({ paths, active }) => ({
      paths: [...new Set(paths.map(moved))],
      active: active && moved(active),
    }));
    for (const to of followed.values()) await look(to);
  });
