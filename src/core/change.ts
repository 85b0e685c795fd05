// A ChangeSet: all that any tool can produce, and all that the writer takes.
import type { Hash } from './bytes';
import type { Path } from './path';

/** The bytes themselves are a blob in storage. */
export type Content = { readonly hash: Hash; readonly size: number };

/** What is at a path: a file, a folder, or nothing. */
export type Entry = Content | 'folder' | null;

/** A move is two changes: its source goes, and its target names the source in `movedFrom`. */
export type Change = { readonly path: Path; readonly before: Entry; readonly after: Entry; readonly movedFrom?: Path };

/** At most one change for each path, in no particular order. */
export type ChangeSet = readonly Change[];

export const isContent = (entry: Entry): entry is Content => entry !== null && entry !== 'folder';

export const sameEntry = (a: Entry, b: Entry): boolean => (isContent(a) && isContent(b) ? a.hash === b.hash : a === b);

export const touchesFile = ({ before, after }: Change): boolean => isContent(before) || isContent(after);

/** The effect of `first` and then `second`. Changes that `second` leaves alone keep their identity. */
export function compose(first: ChangeSet, second: ChangeSet): ChangeSet {
  const earlier = new Map(first.map((change) => [change.path, change]));
  const result = new Map(earlier);
  for (const { path, before, after, movedFrom } of second) {
    const previous = earlier.get(path);
    result.set(path, {
      path,
      before: previous ? previous.before : before,
      after,
      movedFrom: movedFrom ? (earlier.get(movedFrom)?.movedFrom ?? movedFrom) : previous?.movedFrom,
    });
  }
  return tidy([...result.values()]);
}

export function invert(changes: ChangeSet): ChangeSet {
  const movedTo = new Map(changes.map(({ path, movedFrom }) => [movedFrom, path]));
  return changes.map(({ path, before, after }) => ({
    path,
    before: after,
    after: before,
    movedFrom: movedTo.get(path),
  }));
}

/** Drops changes that change nothing, and keeps `movedFrom` only where one file goes and another appears. */
export function tidy(changes: ChangeSet): ChangeSet {
  const real = changes.filter(({ before, after }) => !sameEntry(before, after));
  const gone = new Set(real.filter(({ before, after }) => isContent(before) && !after).map(({ path }) => path));
  return real.map((change) => {
    const { path, before, after, movedFrom } = change;
    return !movedFrom || (!before && isContent(after) && gone.delete(movedFrom)) ? change : { path, before, after };
  });
}

export const hashesIn = (changes: ChangeSet): Hash[] =>
  changes.flatMap(({ before, after }) => [before, after].filter(isContent).map(({ hash }) => hash));

/** Where each moved file has gone, by where it was. */
export const movesIn = (changes: ChangeSet): Map<Path, Path> =>
  new Map(changes.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path] as const] : [])));
