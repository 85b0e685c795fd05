// The index as a repository sees it: read once, looked up by path, and changed entry by entry.
import { ancestorsOf, type Path } from '../../../core/path';
import type { Repository } from '../repository';
import { byPath, NO_OID, oidAt } from './binary';
import { bytesIfAny, inGit, refuseIfLocked } from './dot-git';
import { formatIndex, type IndexEntry, type IndexFile, parseIndex } from './index-file';
import { type Difference, sameVersion, type Version, versionOf } from './trees';

export type Index = IndexFile & {
  /** For a path in conflict, one of its sides. */
  paths: ReadonlyMap<Path, IndexEntry>;
};

/** The base's, our and their version of a path in conflict. */
export type Sides = [base: Version | null, ours: Version | null, theirs: Version | null];

/** What the index holds for a path. */
export type Staging = Version | Sides | null;

/** A change to the index. Where the path was or is in conflict, the sides stand beside `from` or `to`. */
export type Restaging = Difference & { fromSides?: Sides; toSides?: Sides };

const INDEX = inGit('index');

const withPaths = (file: IndexFile): Index => ({
  ...file,
  paths: new Map(file.entries.map((entry) => [entry.path, entry])),
});

/** A file that was saved again in the second in which the index was written may differ and still have its old time. */
export const isRacy = ({ modified }: IndexEntry, indexTime: number): boolean =>
  Math.floor(modified / 1000) >= Math.floor(indexTime / 1000);

/** What is staged at a path. */
export function stagedAt(index: Index, path: Path): Version | null {
  const entry = index.paths.get(path);
  return entry && !entry.intentToAdd ? versionOf(entry) : null;
}

export const conflictedPaths = (index: Index): Path[] =>
  [...index.paths.values()].flatMap(({ path, stage }) => (stage ? path : []));

/** Undefined unless the path is in conflict. */
export function sidesAt(index: Index, path: Path): Sides | undefined {
  if (!index.paths.get(path)?.stage) return undefined;
  const sides: Sides = [null, null, null];
  for (const entry of index.entries) if (entry.path === path) sides[entry.stage - 1] = versionOf(entry);
  return sides;
}

/** The index, with the time at which it was written. */
export function readIndex(repo: Repository): Promise<{ index: Index; time: number }> {
  repo.loaded.index ??= load(repo);
  return repo.loaded.index;
}

async function load({ files, session }: Repository) {
  const found = await files.stat(INDEX);
  const bytes = await bytesIfAny(files, INDEX);
  if (!bytes || found?.kind !== 'file') return { index: withPaths({ version: 2, entries: [] }), time: 0 };
  const checksum = oidAt(bytes, Math.max(0, bytes.length - 20));
  const index = session.indexes.get(checksum) ?? withPaths(await parseIndex(bytes));
  if (checksum !== NO_OID) session.indexes.set(checksum, index);
  return { index, time: found.modified };
}

/** Sets or removes entries. As in git, a new file displaces a folder of its name, and the reverse. */
export async function updateIndex(repo: Repository, updates: ReadonlyMap<Path, Staging>): Promise<void> {
  if (!updates.size) return;
  await refuseIfLocked(repo.files, 'index');
  const { index, time } = await readIndex(repo);
  const added = [...updates].flatMap(([path, staging]) => entriesFor(path, staging));
  const newFolders = new Set(added.flatMap(({ path }) => ancestorsOf(path)));
  const newFiles = new Set(added.map(({ path }) => path).filter((path) => !index.paths.has(path)));
  const isDisplaced = (path: Path) =>
    newFolders.has(path) || (newFiles.size > 0 && ancestorsOf(path).some((above) => newFiles.has(above)));
  const changed = new Set(updates.keys());
  const kept: IndexEntry[] = [];
  for (const entry of index.entries) {
    if (changed.has(entry.path) || isDisplaced(entry.path)) changed.add(entry.path);
    // The new index is younger, so a doubtful time would pass for a sure one.
    else kept.push(isRacy(entry, time) ? { ...entry, modified: 0, size: 0 } : entry);
  }
  const next = withPaths({ version: index.version, entries: [...kept, ...added].sort(byPath) });
  await repo.files.write(INDEX, await formatIndex(next));
  repo.loaded.index = Promise.resolve({ index: next, time });
  for (const path of changed) {
    const first = repo.journal.index.get(path) ?? {
      path,
      from: stagedAt(index, path),
      fromSides: sidesAt(index, path),
    };
    repo.journal.index.set(path, { ...first, to: stagedAt(next, path), toSides: sidesAt(next, path) });
  }
}

/** Whether the entry is as it was when an operation was drafted, or was set by an operation before it. */
export const isAsDrafted = (repo: Repository, index: Index, path: Path, drafted: Version | null): boolean =>
  repo.journal.index.has(path) || sameVersion(stagedAt(index, path), drafted);

function entriesFor(path: Path, staging: Staging): IndexEntry[] {
  if (!Array.isArray(staging)) return staging ? [newEntry(path, staging, 0)] : [];
  return staging.flatMap((side, at) => (side ? newEntry(path, side, at + 1) : []));
}

const newEntry = (path: Path, { mode, oid }: Version, stage: number): IndexEntry => ({
  path,
  mode,
  oid,
  stage,
  unwatched: false,
  intentToAdd: false,
  modified: 0,
  size: 0,
});
