// Writes all of a ChangeSet or none of it. A journal entry is saved first, so that a write that is cut off is undone.
import { type Change, type ChangeSet, invert, isContent, sameEntry } from '../../core/change';
import { Failure, toFailure } from '../../core/failure';
import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';
import { exactAmong } from '../spellings';
import { entryAt, plan } from './plan';
import { carryOut, isGitObject, type Target } from './steps';

/**
 * Without a `receipt`, the write may be half done. With one it is complete, and the entry stays until the page has
 * recorded the receipt in the history and removed the entry, both in one transaction.
 */
export type JournalEntry<Receipt> = { id: string; changes: ChangeSet; receipt?: Receipt };

export interface Journal<Receipt> {
  loadAll(): Promise<JournalEntry<Receipt>[]>;
  save(id: string, entry: JournalEntry<Receipt>): Promise<void>;
  forget(id: string): Promise<void>;
}

export type Write<Receipt> = {
  id: string;
  /** From `plan`, with no conflicts. */
  changes: ChangeSet;
  receipt: Receipt;
  onProgress?(done: number, total: number): void;
};

/** The caller holds the folder's write lock, and has called `recover`. */
export async function writeAll<Receipt>(
  write: Write<Receipt>,
  target: Target,
  journal: Journal<Receipt>,
): Promise<Receipt> {
  const { id, changes, receipt, onProgress } = write;
  // Content that is gone must be found out before the first byte changes.
  await mapParallel(changes, async ({ after }) => void (isContent(after) && (await target.blobs.get(after.hash))));
  const started = new Set<Path>();
  const onStart = (path: Path) => {
    onProgress?.(started.size, changes.length);
    started.add(path);
  };
  try {
    await journal.save(id, { id, changes });
    await carryOut(changes, target, onStart);
    await journal.save(id, { id, changes, receipt });
    return receipt;
  } catch (error) {
    const touched = changes.filter(({ path }) => started.has(path));
    // Saved again so that a receipt that failed to save, and would be tried again, cannot outlive the rollback.
    await journal.save(id, { id, changes: touched }).catch(() => {});
    await rollBack(touched, target).catch(() => {
      const rest = 'The files written so far will be put back when the folder is open again.';
      throw new Failure(toFailure(error).type, `${toFailure(error).message} ${rest}`);
    });
    await journal.forget(id).catch(() => {});
    throw error;
  }
}

export type Recovery<Receipt> = {
  /** Of writes that were completed, but that the page may not have recorded. */
  receipts: Receipt[];
  rolledBack: boolean;
  /** Files of a half-done write that someone has changed since, and that were left as they are. */
  left: Path[];
};

export async function recover<Receipt>(target: Target, journal: Journal<Receipt>): Promise<Recovery<Receipt>> {
  const recovery: Recovery<Receipt> = { receipts: [], rolledBack: false, left: [] };
  for (const { id, changes, receipt } of await journal.loadAll()) {
    if (receipt) {
      recovery.receipts.push(receipt);
      continue;
    }
    recovery.left.push(...(await rollBack(changes, target)));
    recovery.rolledBack = true;
    await journal.forget(id);
  }
  return recovery;
}

/** Puts back whatever part of `changes` is on the disk. Returns the paths that could not be put back. */
async function rollBack(changes: ChangeSet, target: Target): Promise<Path[]> {
  const { reader, disk, blobs } = target;
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const exact = exactAmong([...byPath.keys()], reader);
  const reached = await mapParallel(changes, async (change): Promise<Change[]> => {
    const { path, before, after, movedFrom } = change;
    for (const swap of [`${path}.crswap`, `${path}.1.crswap`] as Path[]) {
      if ((await reader.stat(swap))?.kind === 'file') await disk.remove(swap);
    }
    const { entry: now } = await entryAt(exact, path);
    // Git may have come to use a whole object, and one that it does not use is harmless.
    if (sameEntry(now, before) || (isGitObject(path) && sameEntry(now, after))) return [];
    const source = movedFrom && byPath.get(movedFrom)?.before;
    const halfWay = isContent(now)
      ? (now.size === 0 && !isContent(before)) || sameEntry(now, source ?? null)
      : !now && isContent(before) !== isContent(after);
    return [halfWay ? { ...change, after: now } : change];
  });
  const back = await plan(invert(reached.flat()), reader, blobs);
  await carryOut(back.changes, target, () => {});
  return back.conflicts;
}
