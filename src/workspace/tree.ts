// Whole folders: walking, removing and moving them through the file interface.
import { Failure } from '../core/failure';
import type { Files, Listed, Reader } from '../core/files';
import { mapParallel } from '../core/parallel';
import { childOf, isWithin, type Path, parentOf } from '../core/path';
import { notFound } from './errors';
import { checkStepSize, MOST_PATHS } from './limits';
import { ListedSpellings, spellingKey } from './spellings';

export type Found = { path: Path; kind: Listed['kind'] };

type WalkOptions = {
  /** An entry that fails this is left out, with all that is below it. */
  keep?(entry: Found): boolean;
  /** The walk ends after the level on which it has found more than this. */
  most?: number;
  signal?: AbortSignal;
};

/** Everything below `folder`, level by level, so that a folder comes before what it holds. */
export async function walk(reader: Pick<Reader, 'list'>, folder: Path, options: WalkOptions = {}): Promise<Found[]> {
  const { keep = () => true, most = Number.POSITIVE_INFINITY, signal } = options;
  let found: Found[] = [];
  for (let level = [folder]; level.length && found.length <= most; ) {
    const listings = await mapParallel(level, async (parent) => {
      signal?.throwIfAborted();
      return (await reader.list(parent)).map(({ name, kind }) => ({ path: childOf(parent, name), kind }));
    });
    const entries = listings.flat().filter(keep);
    found = found.concat(entries);
    level = entries.filter(({ kind }) => kind === 'folder').map(({ path }) => path);
  }
  return found;
}

/** `path` itself, then all that is below it. It fails, before any file is read, if one step could not change them all. */
async function treeOf(reader: Reader, path: Path, pathsForEach: number, signal?: AbortSignal): Promise<Found[]> {
  const found = await reader.stat(path);
  if (!found) throw notFound(path);
  const below = found.kind === 'folder' ? await walk(reader, path, { signal, most: MOST_PATHS / pathsForEach }) : [];
  checkStepSize((below.length + 1) * pathsForEach);
  return [{ path, kind: found.kind }, ...below];
}

const pathsOfKind = (entries: readonly Found[], wanted: Found['kind']) =>
  entries.filter(({ kind }) => kind === wanted).map(({ path }) => path);

/** Removes a file, or a folder with all that it holds. */
export async function removeTree(files: Files, path: Path, signal?: AbortSignal): Promise<void> {
  const entries = await treeOf(files, path, 1, signal);
  const remove = (one: Path) => {
    signal?.throwIfAborted();
    return files.remove(one);
  };
  await mapParallel(pathsOfKind(entries, 'file'), remove);
  await mapParallel(pathsOfKind(entries, 'folder').reverse(), remove, 1);
}

/** Where `to` is, as the disk sees it. `respelled` is `from` itself under another spelling, such as another case. */
export async function placeOf(reader: Reader, to: Path, from: Path): Promise<'respelled' | 'within' | 'apart'> {
  if (isWithin(to, from)) return 'within';
  if (!isWithin(spellingKey(to) as Path, spellingKey(from) as Path)) return 'apart';
  const listed = new ListedSpellings(reader);
  const [source, target] = [await listed.resolve(from), await listed.resolve(to)];
  if (source === target && target !== to) return 'respelled';
  return isWithin(target, source) ? 'within' : 'apart';
}

/** Moves a file or a folder to a path where nothing else is. */
export async function moveTree(files: Files, from: Path, to: Path, signal?: AbortSignal): Promise<void> {
  const entries = await treeOf(files, from, 2, signal);
  const place = await placeOf(files, to, from);
  if (place === 'respelled') {
    // The name in between is only in the draft, and has gone again before anything is reviewed.
    const between = childOf(parentOf(from), crypto.randomUUID());
    await moveTree(files, from, between, signal);
    return moveTree(files, between, to, signal);
  }
  if (await files.stat(to)) throw new Failure('exists', `${to || '.'} already exists, and a move never overwrites.`);
  if (place === 'within') throw new Failure('invalid', `${from || '.'} cannot be moved into itself.`);
  for (const { path, kind } of entries) {
    signal?.throwIfAborted();
    const target = (to + path.slice(from.length)) as Path;
    await (kind === 'file' ? files.move(path, target) : files.makeFolder(target));
  }
  for (const folder of pathsOfKind(entries, 'folder').reverse()) await files.remove(folder);
}
