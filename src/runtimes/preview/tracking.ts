// Notes which files a page was made from, so that only a change to one of them loads it again.
import type { Listed, Reader, Stat } from '../../core/files';
import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';

export interface Tracked extends Reader {
  uses(path: Path): boolean;
  hasChanged(): Promise<boolean>;
}

export const stampOf = (stat: Stat | null): string =>
  stat?.kind === 'file' ? `${stat.size} ${stat.modified}` : (stat?.kind ?? 'missing');

const namesOf = (listed: Listed[]) => JSON.stringify(listed.map(({ name }) => name).sort());

/** `current` is asked each time, since the files that a page is shown from can be swapped. Packages are not tracked. */
export function tracking(current: () => Reader): Tracked {
  const stamps = new Map<Path, Promise<string>>();
  const listings = new Map<Path, Promise<string>>();
  const stampNow = (path: Path) => current().stat(path).then(stampOf, String);
  const listingNow = (path: Path) => current().list(path).then(namesOf, String);

  function note(notes: Map<Path, Promise<string>>, path: Path, take: (path: Path) => Promise<string>) {
    if (!notes.has(path) && !path.includes('node_modules')) notes.set(path, take(path));
    return notes.get(path);
  }

  /** The stamp is taken first, so that a save in between counts as a change. */
  const reading =
    <T>(read: (path: Path) => Promise<T>) =>
    async (path: Path) => {
      await note(stamps, path, stampNow);
      return read(path);
    };

  return {
    stat(path) {
      const stat = current().stat(path);
      void note(stamps, path, () => stat.then(stampOf, String));
      return stat;
    },
    list(path) {
      const listed = current().list(path);
      void note(listings, path, () => listed.then(namesOf, String));
      return listed;
    },
    open: reading((path) => current().open(path)),
    read: reading((path) => current().read(path)),
    uses: (path) => stamps.has(path),
    async hasChanged() {
      const differences = await Promise.all([
        mapParallel([...stamps], async ([path, stamp]) => (await stamp) !== (await stampNow(path))),
        mapParallel([...listings], async ([path, names]) => (await names) !== (await listingNow(path))),
      ]);
      return differences.flat().includes(true);
    },
  };
}
