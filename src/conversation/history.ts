// Every approval that was written, with what would undo it.
import { invert } from '../core/change';
import type { Path } from '../core/path';
import type { Proposal } from '../core/proposal';
import type { Records } from '../core/records';
import { type HistoryEntry, sizeOfEntry } from '../core/review/history';
import { onlyPaths, withoutPaths } from '../core/review/items';
import { RETENTION } from '../core/review/retention';
import type { Landed } from '../core/review/review';
import type { Holder } from './ports';

/** Oldest first. */
export type HistoryState = { entries: HistoryEntry[] };

type Origin = Pick<HistoryEntry, 'description' | 'chatId' | 'turnId' | 'filesEntryId'>;

const entryKey = (id: string) => `history/${id}`;
const oldestFirst = (entries: HistoryEntry[]) => entries.toSorted((a, b) => a.order - b.order);
const reverseOf = ({ changes, inverse }: Landed): Proposal => ({ changes: invert(changes), intents: inverse });

export function createHistory(storage: Records, holder: Holder<HistoryState>) {
  const entries = () => holder.getState().entries;
  const find = (id: string | undefined) => entries().find((entry) => entry.id === id);
  const nextOrder = () => entries().reduce((last, { order, undone = 0 }) => Math.max(last, order, undone), 0) + 1;

  function put(entry: HistoryEntry): void {
    storage.save(entryKey(entry.id), entry);
    holder.setState({ entries: oldestFirst([...entries().filter(({ id }) => id !== entry.id), entry]) });
  }

  /** Returns the new entry's id, unless there was nothing to undo. */
  function append(landed: Landed, origin: Origin): string | undefined {
    if (!landed.changes.length && !landed.inverse.length) return undefined;
    const id = crypto.randomUUID();
    put({ ...origin, id, order: nextOrder(), at: Date.now(), changes: landed.changes, reverse: reverseOf(landed) });
    return id;
  }

  function prune(): void {
    const { mostEntries, mostBytes, alwaysKept } = RETENTION;
    let bytes = 0;
    const dropped = entries()
      .toReversed()
      .filter((entry, newer) => {
        bytes += sizeOfEntry(entry);
        return newer >= alwaysKept && (newer >= mostEntries || bytes > mostBytes);
      });
    for (const { id } of dropped) storage.forget(entryKey(id));
    if (dropped.length) holder.setState({ entries: entries().slice(dropped.length) });
  }

  return {
    entries,
    find,

    async load(): Promise<void> {
      holder.setState({ entries: oldestFirst(await storage.loadAll<HistoryEntry>(entryKey(''))) });
    },

    /** Undoing an edit never moves a ref, so edits and a commit that were approved together are two entries. */
    add(landed: Landed, origin: Origin): void {
      const isOneStep = !landed.changes.length || landed.inverse.some(({ carriesFiles }) => carriesFiles);
      if (isOneStep) append(landed, origin);
      else {
        const filesEntryId = append({ ...landed, inverse: [] }, origin);
        const description = landed.notes.join(' ') || `The git operations of “${origin.description}”`;
        append({ ...landed, changes: [] }, { ...origin, description, filesEntryId });
      }
      prune();
    },

    /**
     * Records that an entry was undone, or redone. Its files among `except` were left as they are, and become an entry
     * of their own. Returns false if that is all of it.
     */
    markFlipped(entry: HistoryEntry, landed: Landed, except: readonly Path[]): boolean {
      const { changes, intents } = entry.reverse;
      const skipped = onlyPaths(changes, except);
      if (skipped.length && !withoutPaths(changes, except).length && !intents.length) return false;
      if (skipped.length) {
        const reverse = { changes: skipped, intents: [] };
        put({ ...entry, id: crypto.randomUUID(), changes: onlyPaths(entry.changes, except), reverse });
      }
      put({
        ...entry,
        changes: skipped.length ? withoutPaths(entry.changes, except) : entry.changes,
        reverse: reverseOf(landed),
        undone: entry.undone ? undefined : nextOrder(),
      });
      return true;
    },
  };
}

export type History = ReturnType<typeof createHistory>;
