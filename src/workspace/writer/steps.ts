// Carries out a planned ChangeSet, in an order that keeps the folder and its repository sound at every moment.
import { type Change, type ChangeSet, type Entry, isContent, sameEntry } from '../../core/change';
import { Failure, toFailure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { canMoveTo } from '../../core/moves';
import { mapParallel } from '../../core/parallel';
import { ancestorsOf, isInGit, type Path } from '../../core/path';
import type { Blobs } from '../../storage/blobs';
import { isNamed } from '../errors';
import { IN_USE, whileInUse } from '../in-use';
import { Twins } from '../spellings';
import type { Disk } from './disk';
import { entryAt } from './plan';

export type Target = { reader: Reader; disk: Disk; blobs: Blobs };

/** A failure to write that is owed to particular paths. */
export class WriteFailure extends Failure {
  constructor(
    type: Failure['type'],
    message: string,
    readonly paths: Path[],
  ) {
    super(type, message);
  }
}

/** Each write may wait for Chrome's Safe Browsing, so several go at once. */
const WIDTH = 8;

export const isGitObject = (path: Path): boolean => path.startsWith('.git/objects/');

/** A pack goes before its index, refs after what they name, and HEAD last. */
const gitRank = ({ path }: Change) =>
  [/\.idx$/, /^\.git\/(refs\/|packed-refs)/, /^\.git\/HEAD$/].findIndex((late) => late.test(path));

/**
 * A folder that holds files which the browser hides cannot be removed, and stays.
 * `onStart` is told of each path before it is first changed.
 */
export async function carryOut(changes: ChangeSet, target: Target, onStart: (path: Path) => void): Promise<void> {
  const { reader, disk, blobs } = target;
  const state = new Map(changes.map(({ path, before }) => [path, before]));
  const now = (path: Path) => state.get(path) ?? null;

  /** Looks at the paths once more, since another program may have saved while earlier files were written. */
  async function step(results: [Path, Entry][], act: () => Promise<unknown>) {
    const paths = results.map(([path]) => path);
    const attempt = async (isRetry: boolean) => {
      for (const path of paths) {
        const { entry } = await entryAt(reader, path);
        const isOwnEmptyFile = isRetry && !now(path) && isContent(entry) && entry.size === 0;
        if (!sameEntry(entry, now(path)) && !isOwnEmptyFile) throw changedMeanwhile(path);
      }
      paths.forEach(onStart);
      if ((await act()) !== false) for (const [path, entry] of results) state.set(path, entry);
    };
    await whileInUse(['InvalidStateError', 'NoModificationAllowedError'], attempt).catch((error) => {
      throw explain(error, paths);
    });
  }
  const remove = ({ path }: Change) => step([[path, null]], () => disk.remove(path));
  const write = async ({ path, after }: Change) => {
    if (!isContent(after) || sameEntry(now(path), after)) return;
    const bytes = await blobs.get(after.hash);
    await step([[path, after]], () => disk.write(path, bytes));
  };
  const move = async ({ path, movedFrom: from }: Change) => {
    if (!from || !now(from) || !canMoveTo(path)) return;
    const results: [Path, Entry][] = [
      [path, now(from)],
      [from, null],
    ];
    await step(results, () => disk.move(from, path));
  };
  const removeAll = async (leaving: Change[]) => {
    await mapParallel(
      leaving.filter(({ path }) => isContent(now(path))),
      remove,
      WIDTH,
    );
    await mapParallel(leaving.filter(({ path }) => now(path) === 'folder').reverse(), remove, 1);
  };

  const sorted = changes.toSorted((a, b) => gitRank(a) - gitRank(b) || a.path.length - b.path.length);
  const changesKind = sorted
    .filter(({ before, after }) => before && after && isContent(before) !== isContent(after))
    .map(({ path }) => path);
  const respelled = await oldSpellings(sorted, reader);
  const inTheWay = new Set([...changesKind, ...respelled]);
  const tree = sorted.filter(({ path }) => !isInGit(path));
  const git = sorted.filter(({ path }) => isInGit(path));

  await removeAll(
    sorted.filter(({ path, before }) => before && [path, ...ancestorsOf(path)].some((one) => inTheWay.has(one))),
  );
  const stuck = respelled.find(now);
  if (stuck) throw cannotBeRespelled(stuck);
  for (const { path } of sorted.filter(({ after }) => after === 'folder')) {
    await step([[path, 'folder']], () => disk.makeFolder(path));
  }
  for (const rank of [-1, 0]) {
    await mapParallel(
      git.filter((change) => isGitObject(change.path) && gitRank(change) === rank),
      write,
      WIDTH,
    );
  }
  await mapParallel(tree, move, WIDTH);
  await mapParallel(tree, write, WIDTH);
  // Removals come late: a file that is put back after a failure has lost its mode.
  await removeAll(tree.filter(({ after }) => !after));
  await mapParallel(git, write, 1);
  await removeAll(git.filter(({ after }) => !after));
}

/** The paths that go, and that the disk takes for the same name as one that comes. */
async function oldSpellings(changes: ChangeSet, reader: Reader): Promise<Path[]> {
  const coming = new Twins(changes.filter(({ before }) => !before).map(({ path }) => path));
  const found = await mapParallel(changes, async ({ path, after }) => {
    const [twin] = after ? [] : coming.of(path);
    return twin && (await reader.stat(twin)) ? [path] : [];
  });
  return found.flat();
}

const cannotBeRespelled = (path: Path) =>
  new WriteFailure('permission', `${path} holds files that the browser cannot see. Rename it on your computer.`, [
    path,
  ]);

const changedMeanwhile = (path: Path) =>
  new WriteFailure('conflict', `${path} was changed by another program while the files were being written.`, [path]);

function explain(error: unknown, paths: Path[]): unknown {
  if (error instanceof Failure || isNamed(error, 'NotAllowedError', 'QuotaExceededError')) return error;
  const fail = (type: Failure['type'], why: string) => new WriteFailure(type, `${paths[0]} ${why}`, paths);
  if (isNamed(error, 'NoModificationAllowedError')) {
    return fail('permission', 'is read-only or locked. Make it writable, or leave it out.');
  }
  if (isNamed(error, 'InvalidStateError')) {
    return fail('permission', `${IN_USE}. Close it there or wait a moment, then try again.`);
  }
  if (isNamed(error, 'NotFoundError')) {
    return fail('security', 'cannot be written: a symbolic link, which the browser cannot follow, may be in its way.');
  }
  if (isNamed(error, 'AbortError', 'SecurityError')) {
    return fail('security', 'was refused by the browser, which guards some names and checks files with Safe Browsing.');
  }
  return fail('unknown', `could not be written: ${toFailure(error).message}`);
}
