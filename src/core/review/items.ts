// Turns a ChangeSet into the rows of a review, and chosen rows back into a ChangeSet.
import { type Change, type ChangeSet, sameEntry, tidy, touchesFile } from '../change';
import { ancestorsOf, isInGit, type Path } from '../path';
import type { Proposal } from '../proposal';
import type { Item } from './review';

export const outsideGit = (changes: ChangeSet): ChangeSet => changes.filter(({ path }) => !isInGit(path));

export function itemsOf(all: ChangeSet): Item[] {
  const changes = outsideGit(all);
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const sources = new Set(changes.map(({ movedFrom }) => movedFrom));
  const implied = new Set(changes.flatMap(({ path }) => ancestorsOf(path)));
  return changes
    .filter((change) => !sources.has(change.path) && (touchesFile(change) || !implied.has(change.path)))
    .map(({ path, before, after, movedFrom: from }) => ({
      path,
      from,
      before: from ? (byPath.get(from)?.before ?? null) : before,
      after,
    }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The changes of `items`, with those of the folders above them. The writer keeps any folder that is still in use. */
export function changesOf(items: readonly Item[], all: ChangeSet): ChangeSet {
  const chosen = new Set(items.flatMap(pathsOf));
  const above = new Set([...chosen].flatMap(ancestorsOf));
  return tidy(all.filter((change) => chosen.has(change.path) || (above.has(change.path) && !touchesFile(change))));
}

/** Without the items that have any of `paths`. Changes inside `.git` go too. */
export function withoutPaths(all: ChangeSet, paths: readonly Path[]): ChangeSet {
  const staying = itemsOf(all).filter((item) => !involves(item, paths));
  return changesOf(staying, all);
}

/** The items that `withoutPaths` leaves out. */
export function onlyPaths(all: ChangeSet, paths: readonly Path[]): ChangeSet {
  const chosen = itemsOf(all).filter((item) => involves(item, paths));
  return changesOf(chosen, all);
}

const involves = (item: Item, paths: readonly Path[]) => pathsOf(item).some((path) => paths.includes(path));

export const pathsOf = ({ path, from }: Item): Path[] => (from ? [path, from] : [path]);

/** Versions that are staged or committed, and that the diff of the working files does not show. */
export function unshownVersions({ changes, intents }: Proposal): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return intents
    .flatMap(({ takes = [] }) => takes)
    .filter(({ path, content }) => !sameEntry(content, byPath.get(path)?.after ?? null))
    .map(({ path, content }) => ({ path, before: byPath.get(path)?.before ?? null, after: content }));
}

export type ItemKind = 'added' | 'modified' | 'deleted' | 'moved';

export function kindOf({ from, before, after }: Item): ItemKind {
  if (from) return 'moved';
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}
