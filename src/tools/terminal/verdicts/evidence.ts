// What a run saw of the folder, and whether that is still what some changes would leave on disk.
import type { Hash } from '../../../core/bytes';
import { type ChangeSet, type Entry, isContent, touchesFile } from '../../../core/change';
import type { Files, Reader, Stat } from '../../../core/files';
import { mapParallel } from '../../../core/parallel';
import { childOf, isInGit, type Path } from '../../../core/path';
import type { Work } from '../../../workspace/workspace';
import { entryAt } from '../../../workspace/writer/plan';

/** It changed while the run went on, so nothing matches it. */
const UNSETTLED = 'unsettled';

/** Null where there is no file. */
type Version = Hash | null | typeof UNSETTLED;

/** It is stored. No path is both in `drafted` and in one of the others. */
export type Evidence = {
  /** Every path at which the run's files could differ from the disk, whether or not it looked there. */
  drafted: Map<Path, Version>;
  /** What it read or looked for on disk. */
  stamps: Map<Path, string>;
  /** The names in each folder that it listed. */
  listings: Map<Path, string[]>;
  /** Files that it may have read unobserved. They are too many to stamp, so they must be older than the run. */
  unobserved: { paths: Path[]; startedAt: number };
};

const versionOf = (entry: Entry) => (isContent(entry) ? entry.hash : null);

const stampOf = (stat: Stat | null) =>
  stat?.kind === 'file' ? `${stat.size} ${stat.modified}` : (stat?.kind ?? 'none');

const stampAt = (reader: Reader, path: Path) => reader.stat(path).then(stampOf, () => UNSETTLED);

/** A time in the future is another machine's, and says nothing. */
const isFileFrom = (time: number, stat: Stat | null) =>
  stat?.kind === 'file' && (Math.floor(stat.modified) <= time || stat.modified > Date.now());

/** The command must run over the `work` that is returned. Until `evidence` is asked for, this reads nothing. */
export function observe(work: Work) {
  const { workspace, draft, files } = work;
  const startedAt = Date.now();
  const atStart = new Map(draft?.changes.map((change) => [change.path, change]));
  const draftedSince = new Set<Path>();
  const stamps = new Map<Path, string>();
  const listings = new Map<Path, string[]>();
  const read = new Set<Path>();
  const dependencies: (() => Promise<Iterable<Path>>)[] = [];
  const dependsOn: Work['dependsOn'] = (paths) => dependencies.push(paths);

  const noting =
    <T>(look: (path: Path) => Promise<T>, note: (path: Path, found: T) => unknown) =>
    async (path: Path) => {
      if (!atStart.has(path) && draft?.files.covers(path)) draftedSince.add(path);
      const found = await look(path).catch((error) => {
        if (error?.type === 'not_found' && !stamps.has(path)) stamps.set(path, stampOf(null));
        throw error;
      });
      note(path, found);
      return found;
    };
  const namesOf = (listed: { name: string }[]) => listed.map(({ name }) => name);
  const observed: Files = {
    ...files,
    stat: noting(files.stat, (path, stat) => stamps.has(path) || stamps.set(path, stampOf(stat))),
    list: noting(files.list, (path, listed) => listings.has(path) || listings.set(path, namesOf(listed))),
    open: noting(files.open, (path) => read.add(path)),
    read: noting(files.read, (path) => read.add(path)),
  };

  async function draftedVersions(countsOwnWrites: boolean): Promise<Map<Path, Version>> {
    const base = draft?.files ?? workspace.disk;
    const now = new Map(draft?.changes.map((change) => [change.path, change]));
    const paths = new Set([...atStart.keys(), ...draftedSince, ...work.touched()]);
    const versionAt = async (path: Path): Promise<Version> => {
      const isOwn = (await stampAt(work.raw, path)) !== (await stampAt(base, path));
      if (isOwn && countsOwnWrites) return versionOf((await entryAt(work.raw, path)).entry);
      const [first, last] = [atStart.get(path), now.get(path)];
      if (first) return last && last !== first ? UNSETTLED : versionOf(first.after);
      if (draftedSince.has(path)) return UNSETTLED;
      return versionOf(last ? last.before : (await entryAt(workspace.disk, path)).entry);
    };
    const outsideGit = [...paths].filter((path) => !isInGit(path));
    return new Map(await mapParallel(outsideGit, async (path) => [path, await versionAt(path)] as const));
  }

  async function stampLate(path: Path): Promise<void> {
    const stat = await workspace.disk.stat(path).catch(() => null);
    stamps.set(path, isFileFrom(startedAt, stat) ? stampOf(stat) : UNSETTLED);
  }

  return {
    work: { ...work, files: observed, dependsOn },

    /** Without `countsOwnWrites`, what the command wrote is taken to be thrown away. */
    async evidence(countsOwnWrites: boolean): Promise<Evidence> {
      const drafted = await draftedVersions(countsOwnWrites);
      const isOfDisk = (path: Path) => !drafted.has(path) && !isInGit(path);
      const unstamped = [...read].filter((path) => isOfDisk(path) && !stamps.has(path));
      await mapParallel(unstamped, stampLate);
      const declared = await Promise.all(dependencies.map(async (paths) => [...(await paths())]));
      const paths = [...new Set(declared.flat())].filter((path) => isOfDisk(path) && !stamps.has(path));
      return {
        drafted,
        unobserved: { paths, startedAt },
        stamps: new Map([...stamps].filter(([path]) => isOfDisk(path))),
        listings: new Map([...listings].filter(([path]) => isOfDisk(path))),
      };
    },
  };
}

/** The files that `changes` leave otherwise than the run had them. */
export const untestedIn = ({ drafted }: Evidence, changes: ChangeSet): Path[] =>
  changes
    .filter((change) => touchesFile(change) && drafted.get(change.path) !== versionOf(change.after))
    .map(({ path }) => path);

/**
 * Paths at which the run saw something else than `changes` would leave: not always all of them, but none only if there
 * is none. `changes` must have been fitted to the disk.
 */
export async function differences(evidence: Evidence, changes: ChangeSet, disk: Reader): Promise<Path[]> {
  const { drafted, stamps, listings, unobserved } = evidence;
  const untested = untestedIn(evidence, changes);
  if (untested.length) return untested;

  const changed = new Set(changes.map(({ path }) => path));
  const leftOut = await mapParallel([...drafted], async ([path, version]) => {
    const isSame = changed.has(path) || version === versionOf((await entryAt(disk, path)).entry);
    return isSame ? [] : [path];
  });
  if (leftOut.flat().length) return leftOut.flat();

  const saved = await mapParallel([...stamps], async ([path, stamp]) =>
    stamp !== UNSETTLED && stamp === (await stampAt(disk, path)) ? [] : [path],
  );
  const cameOrWent = await mapParallel([...listings], async ([folder, names]) => {
    const listed = await disk.list(folder).catch(() => []);
    const [then, now] = [new Set(names), new Set(listed.map(({ name }) => name))];
    const odd = [...then, ...now].filter((name) => then.has(name) !== now.has(name));
    return odd.map((name) => childOf(folder, name)).filter((path) => !drafted.has(path) && !isInGit(path));
  });
  const newer = await mapParallel(unobserved.paths, async (path) =>
    isFileFrom(unobserved.startedAt, await disk.stat(path).catch(() => null)) ? [] : [path],
  );
  return [...new Set([...saved, ...cameOrWent, ...newer].flat())];
}
