// Compares the working tree with the index. It only looks.
import type { Listed } from '../../../core/files';
import { mapParallel } from '../../../core/parallel';
import { ancestorsOf, childOf, nameOf, type Path, parentOf, ROOT } from '../../../core/path';
import { Ignores } from '../../../workspace/ignore/ignores';
import { byPath, compareNames } from '../database/binary';
import { listIfAny } from '../database/dot-git';
import type { IndexEntry } from '../database/index-file';
import { type Index, isRacy, readIndex, stagedAt } from '../database/staging';
import { type Difference, isRegular, SUBMODULE, sameVersion, versionOf } from '../database/trees';
import { EVERYTHING, type Pathspec } from '../pathspec';
import type { Repository } from '../repository';
import { childOfKnown, type Known } from './disk-memory';
import { searchedFor } from './searched';
import { isOutOfSight, workingVersion } from './working-file';

/** `file` is where the newer side is read from, if that is the working tree. */
export type Delta = Difference & { file?: Path; renamedFrom?: Path; similarity?: number };

/** A folder in `untracked` or `ignored` ends in a slash. With `all`, only another repository is given as a folder. */
export type Scan = {
  changed: Delta[];
  untracked: Path[];
  ignored: Path[];
  /** Tracked files that the browser hides. They count as unchanged. */
  unseen: Path[];
};

export type ScanOptions = {
  spec?: Pathspec;
  untracked?: 'no' | 'normal' | 'all';
  /** Takes ignored files for untracked ones. */
  force?: boolean;
  /** Looks for ignored files inside untracked folders too. */
  ignored?: boolean;
};

type Tracked = { path: Path; files: [name: string, IndexEntry][]; folders: Map<string, Tracked> };

const layouts = new WeakMap<Index, Tracked>();

/** The index as a tree of folders. */
function layoutOf(index: Index): Tracked {
  const known = layouts.get(index);
  if (known) return known;
  const all = new Map<Path, Tracked>();
  const folderAt = (path: Path): Tracked => {
    const folder: Tracked = all.get(path) ?? { path, files: [], folders: new Map() };
    if (path && !all.has(path)) folderAt(parentOf(path)).folders.set(nameOf(path), folder);
    all.set(path, folder);
    return folder;
  };
  for (const entry of index.paths.values()) folderAt(parentOf(entry.path)).files.push([nameOf(entry.path), entry]);
  layouts.set(index, folderAt(ROOT));
  return folderAt(ROOT);
}

/** A folder on disk, under the name that it has there; null if it is gone. */
type Place = { path: Path; known: Known } | null;

type Unsure = { entry: IndexEntry; file: Path; known: Known };

export async function scan(repo: Repository, options: ScanOptions = {}): Promise<Scan> {
  const { spec = EVERYTHING, untracked = 'normal', force } = options;
  const { index, time } = await readIndex(repo);
  const touched = new Set(repo.work.touched());
  const touchedFolders = new Set([ROOT, ...[...touched].flatMap((path) => [path, ...ancestorsOf(path)])]);
  const rulesDiffer = [...touched].some((path) => nameOf(path) === '.gitattributes');
  const root = rulesDiffer ? {} : await repo.session.disk.root();
  const searched = await searchedFor(repo, index.entries.length);
  const fold = folding(repo);
  const result: Scan = { changed: [], untracked: [], ignored: [], unseen: [] };

  const list = ({ path, known }: NonNullable<Place>) => {
    repo.signal?.throwIfAborted();
    const read = async (noted?: Promise<Listed[] | undefined>) =>
      new Map(((await noted) ?? (await listIfAny(repo.files, path))).map(({ name, kind }) => [name, kind]));
    if (touched.size && touchedFolders.has(path)) return read();
    known.listing ??= read(searched?.list(path)).catch((error) => {
      known.listing = undefined;
      throw error;
    });
    return known.listing;
  };
  const placeOf = (path: Path) => ({ path, known: path.split('/').filter(Boolean).reduce(childOfKnown, root) });
  const ignores = new Ignores({
    read: (path) => repo.files.read(path),
    list: async (path) => [...(await list(placeOf(path)))].map(([name, kind]) => ({ name, kind })),
  });

  const strangers: { path: Path; kind: Listed['kind'] }[] = [];
  const report = (entry: IndexEntry, to: Difference['to'], file?: Path) => {
    const from = stagedAt(index, entry.path);
    if (entry.intentToAdd || !sameVersion(from, to)) result.changed.push({ path: entry.path, from, to, file });
  };

  const judge = async ({ entry, file, known }: Unsure) => {
    repo.signal?.throwIfAborted();
    const isAsNoted = (stat?: { size: number; modified: number }) =>
      stat?.size === entry.size && Math.abs(stat.modified - entry.modified) < 1;
    const mayBeClean = !known.suspect && !isRacy(entry, time) && !entry.intentToAdd;
    const against = versionOf(entry);
    let version = against;
    if (!mayBeClean || !isAsNoted(searched?.stat(file))) {
      const found = await repo.files.stat(file);
      if (found?.kind !== 'file') return report(entry, null);
      if (!mayBeClean || !isAsNoted(found)) version = await workingVersion(repo, file, found.size, against);
    }
    known.seen = { against, version };
    report(entry, version, file);
  };

  /** Sorts one folder's names into tracked and not, and returns the tracked folders below it. */
  const visit = async ([tracked, place]: [Tracked, Place]): Promise<[Tracked, Place][]> => {
    const listing = place ? await list(place) : new Map<string, Listed['kind']>();
    const unclaimed = new Set(listing.keys());
    const unsure: Unsure[] = [];
    let folded: Map<string, string> | undefined;
    const claim = (wanted: string, kind: Listed['kind']) => {
      if (fold && !listing.has(wanted)) folded ??= new Map([...listing.keys()].map((name) => [fold(name), name]));
      const name = listing.has(wanted) ? wanted : fold && folded?.get(fold(wanted));
      if (!place || !name || listing.get(name) !== kind) return null;
      unclaimed.delete(name);
      return { path: childOf(place.path, name), known: childOfKnown(place.known, name) };
    };
    for (const [name, entry] of tracked.files) {
      const found = claim(name, entry.mode === SUBMODULE ? 'folder' : 'file');
      if (entry.mode === SUBMODULE || entry.unwatched || entry.stage || !spec.matches(entry.path)) continue;
      if (!found) {
        if (!isRegular(entry)) continue;
        if (await isOutOfSight(repo, entry.path)) result.unseen.push(entry.path);
        else report(entry, null);
        continue;
      }
      const known = touched.size && touched.has(found.path) ? { suspect: true } : found.known;
      if (known.seen && sameVersion(known.seen.against, entry)) report(entry, known.seen.version, found.path);
      else unsure.push({ entry, file: found.path, known });
    }
    // Now, while the browser's handles from the listing are at hand.
    if (unsure.length) await mapParallel(unsure, judge, unsure.length > 200 ? 32 : 4);
    const below = [...tracked.folders].map(([name, folder]): [Tracked, Place] => [folder, claim(name, 'folder')]);
    for (const name of untracked === 'no' ? [] : unclaimed) {
      // A name that is not UTF-8 may be listed with a stand-in character, and cannot be opened by it.
      if (place && name !== '.git' && !name.includes('\ufffd'))
        strangers.push({ path: childOf(tracked.path, name), kind: listing.get(name) ?? 'file' });
    }
    return below.filter(([folder]) => spec.enters(folder.path));
  };

  /** The untracked files at or below a path that git does not know. */
  const explore = async ({ path, kind }: (typeof strangers)[number]): Promise<Path[]> => {
    if (!(kind === 'file' ? spec.matches(path) : spec.enters(path))) return [];
    const asFolder = `${path}/` as Path;
    if (!force && (await ignores.isIgnored(path, kind))) {
      result.ignored.push(kind === 'file' ? path : asFolder);
      return [];
    }
    if (kind === 'file') return [path];
    const listing = await list(placeOf(path));
    if (listing.has('.git')) return spec.matches(path) ? [asFolder] : [];
    const inside = [...listing].map(([name, inner]) => ({ path: childOf(path, name), kind: inner }));
    if (untracked === 'all' || !spec.matches(path)) return (await mapParallel(inside, explore, 4)).flat();
    // Like git, it does not mention a folder that stands where the index has a file.
    const shown = index.paths.has(path) ? [] : [asFolder];
    if (options.ignored) return (await mapParallel(inside, explore, 4)).flat().length ? shown : [];
    for (const inner of inside) if ((await explore(inner)).length) return shown;
    return [];
  };

  for (let level: [Tracked, Place][] = [[layoutOf(index), placeOf(ROOT)]]; level.length; ) {
    level = (await mapParallel(level, visit)).flat();
  }
  result.untracked = (await mapParallel(strangers, explore)).flat().sort(compareNames);
  result.changed.sort(byPath);
  result.ignored.sort(compareNames);
  result.unseen.sort(compareNames);
  return result;
}

/** How the disk may spell a name otherwise than the index does. */
function folding({ config }: Repository): ((name: string) => string) | undefined {
  const [anyCase, anyForm] = [config.flag('core.ignorecase'), config.flag('core.precomposeunicode')];
  if (!anyCase && !anyForm) return undefined;
  return (name) => (anyCase ? name.toLowerCase() : name).normalize(anyForm ? 'NFC' : 'NFD');
}
