// Fits a ChangeSet to the disk as it is now: what others saved meanwhile is merged, or it is a conflict.
import { type Bytes, hashOf } from '../../core/bytes';
import { type Change, type ChangeSet, type Entry, isContent, sameEntry, tidy } from '../../core/change';
import type { Reader } from '../../core/files';
import { mergeBytes } from '../../core/merge';
import { mapParallel } from '../../core/parallel';
import { ancestorsOf, childOf, isInGit, type Path } from '../../core/path';
import type { Blobs } from '../../storage/blobs';
import { exactAmong, Twins } from '../spellings';

export type Plan = {
  /** Each `before` is what the disk holds now. Paths in conflict are left out. */
  changes: ChangeSet;
  merged: Path[];
  conflicts: Path[];
};

export async function entryAt(reader: Reader, path: Path): Promise<{ entry: Entry; bytes?: Bytes }> {
  const found = await reader.stat(path);
  if (found?.kind !== 'file') return { entry: found && 'folder' };
  const bytes = await reader.read(path);
  return { entry: { hash: await hashOf(bytes), size: bytes.length }, bytes };
}

/** The change as it applies to what is there now, or null for a conflict. One that still fits is returned as it is. */
export async function rebase(change: Change, reader: Reader, blobs: Blobs): Promise<Change | null> {
  const { path, before, after } = change;
  const { entry: now, bytes } = await entryAt(reader, path);
  if (sameEntry(now, before)) return change;
  if (sameEntry(now, after)) return { path, before: now, after };
  if (!bytes || !isContent(now) || !isContent(before) || !isContent(after) || isInGit(path)) return null;
  const merged = mergeBytes(await blobs.get(before.hash), bytes, await blobs.get(after.hash));
  if (!merged) return null;
  const hash = await hashOf(merged);
  await blobs.put(
    new Map([
      [now.hash, bytes],
      [hash, merged],
    ]),
  );
  return { path, before: now, after: { hash, size: merged.length } };
}

/** A file that was saved since it was to move takes that save along. */
async function withSavesMovedAlong(changes: ChangeSet, reader: Reader, blobs: Blobs): Promise<ChangeSet> {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  await mapParallel(changes, async (target) => {
    const source = target.movedFrom && byPath.get(target.movedFrom);
    if (!source) return;
    const { entry: now, bytes } = await entryAt(reader, source.path);
    if (!bytes || !isContent(now) || sameEntry(now, source.before)) return;
    await blobs.put(new Map([[now.hash, bytes]]));
    const moved = sameEntry(source.before, target.after)
      ? { after: now }
      : await rebase({ ...source, after: target.after }, reader, blobs);
    if (moved) byPath.set(source.path, { ...source, before: now }).set(target.path, { ...target, after: moved.after });
  });
  return [...byPath.values()];
}

export async function plan(wanted: ChangeSet, disk: Reader, blobs: Blobs): Promise<Plan> {
  const paths = wanted.map(({ path }) => path);
  const reader = exactAmong(paths, disk);
  const changes = new Map<Path, Change>();
  const merged: Path[] = [];
  const conflicts = new Set<Path>();
  await mapParallel(await withSavesMovedAlong(wanted, reader, blobs), async (change) => {
    const fitted = await rebase(change, reader, blobs);
    if (!fitted) conflicts.add(change.path);
    else if (!sameEntry(fitted.before, fitted.after)) changes.set(change.path, fitted);
    if (fitted && !sameEntry(fitted.after, change.after)) merged.push(change.path);
  });
  for (const path of await keepFullFolders(changes, reader)) conflicts.add(path);
  for (const path of await takenByTwins(changes, new Twins(paths), disk)) conflicts.add(path);
  for (const path of await addMissingFolders(changes, reader)) conflicts.add(path);
  return {
    changes: tidy([...changes.values()].filter(({ path }) => !conflicts.has(path))),
    merged,
    conflicts: [...conflicts].sort(),
  };
}

/** The new paths that the disk takes for another spelling of something that stays. */
async function takenByTwins(changes: Map<Path, Change>, twins: Twins, disk: Reader): Promise<Path[]> {
  const goes = (path: Path) => changes.get(path)?.after === null;
  const doubtful = [...changes.values()].filter(({ path, before }) => {
    const others = twins.of(path);
    return !before && others.length > 0 && !others.some(goes);
  });
  return (await mapParallel(doubtful, async ({ path }) => ((await disk.stat(path)) ? [path] : []))).flat();
}

/** A folder stays if anything stays in it. That is a conflict only where a file was to take its place. */
async function keepFullFolders(changes: Map<Path, Change>, reader: Reader): Promise<Path[]> {
  const conflicts: Path[] = [];
  const filled = new Set([...changes.values()].flatMap(({ path, after }) => (after ? ancestorsOf(path) : [])));
  const leaving = [...changes.values()].filter(({ before }) => before === 'folder');
  for (const { path, after } of leaving.sort((a, b) => b.path.length - a.path.length)) {
    const stays = (name: string) => changes.get(childOf(path, name))?.after !== null;
    if (!filled.has(path) && !(await reader.list(path)).some(({ name }) => stays(name))) continue;
    changes.delete(path);
    if (after) conflicts.push(path);
  }
  return conflicts;
}

/** Adds the folders that new paths need, and returns the paths that a file stands in the way of. */
async function addMissingFolders(changes: Map<Path, Change>, reader: Reader): Promise<Path[]> {
  const conflicts: Path[] = [];
  const known = new Map<Path, Entry>();
  const willBe = async (path: Path) =>
    changes.get(path)?.after ?? known.get(path) ?? (await entryAt(reader, path)).entry;
  for (const { path } of [...changes.values()].filter(({ before }) => !before)) {
    for (const folder of ancestorsOf(path)) {
      const entry = await willBe(folder);
      known.set(folder, entry);
      if (!entry) changes.set(folder, { path: folder, before: null, after: 'folder' });
      if (!isContent(entry)) continue;
      conflicts.push(path);
      break;
    }
  }
  return conflicts;
}
