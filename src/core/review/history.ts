// The history of what was written, as data.
import { type ChangeSet, isContent } from '../change';
import type { Proposal } from '../proposal';

export type HistoryEntry = {
  id: string;
  /** Rises with each approval and undo, whatever the clock does. The two parts of a partial undo share theirs. */
  order: number;
  at: number;
  description: string;
  /** The chat and the turn that it came from, unless it is the person's own doing. */
  chatId?: string;
  turnId?: string;
  /** For an operation on the repository: the entry with the file changes of the same approval. */
  filesEntryId?: string;
  /** As first written. */
  changes: ChangeSet;
  /** Undoes the entry, or redoes it if it is undone. */
  reverse: Proposal;
  /** When it was undone, in the same count as `order`. */
  undone?: number;
};

/** `all` must have the oldest first. */
export const nextToUndo = (all: readonly HistoryEntry[]) => all.findLast(({ undone }) => !undone);

/** The entry that was undone last, unless something has been approved since. `all` must have the oldest first. */
export function nextToRedo(all: readonly HistoryEntry[]): HistoryEntry | undefined {
  const [latest] = all.toSorted((a, b) => (b.undone ?? 0) - (a.undone ?? 0));
  return latest?.undone && latest.undone > (all.at(-1)?.order ?? 0) ? latest : undefined;
}

export const sizeOfEntry = ({ changes }: HistoryEntry): number =>
  changes.flatMap(({ before, after }) => [before, after].filter(isContent)).reduce((sum, { size }) => sum + size, 0);
