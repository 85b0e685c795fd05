// All of one folder's work: its chats, the approval queue that they share, and the history of what was written.
import { hashesIn } from '../core/change';
import type { Proposed } from '../core/proposal';
import type { Records } from '../core/records';
import type { Receipt } from '../core/review/outcome';
import type { Review } from '../core/review/review';
import { createChats } from './chats';
import { createDeciding } from './deciding';
import { createHistory, type HistoryState } from './history';
import type { Executor, Holder, Surroundings } from './ports';
import { createQueue, type QueueState } from './queue';
import { createRecording } from './recording';
import { createUndo, type ObstacleState } from './undo';

export type SessionParts = {
  storage: Records;
  executor: Executor;
  surroundings: Surroundings;
  holders: { queue: Holder<QueueState>; history: Holder<HistoryState>; obstacle: Holder<ObstacleState> };
};

/** Nothing of it may be used until `load` has ended. */
export function createSession({ storage, executor, surroundings, holders }: SessionParts) {
  const queue = createQueue(storage, holders.queue);
  const history = createHistory(storage, holders.history);
  const reviewer = { queue, executor, prefersCard: () => surroundings.preferences().reviewInCard };
  const chats = createChats({ storage, executor, reviewer, surroundings });
  const shared = { ...surroundings, storage, executor, queue, history, chats };
  const recording = createRecording(shared);

  return {
    chats,
    queue,
    ...createDeciding({ ...shared, recording }),
    ...createUndo({ ...shared, recording, obstacle: holders.obstacle }),

    /** Picks up where the last visit ended. `receipts` are of the writes that it completed but did not record. */
    async load(receipts: readonly Receipt[]): Promise<void> {
      await Promise.all([chats.load(), queue.load(), history.load()]);
      const inReview = chats.alive().filter(({ review }) => review.waiting());
      for (const receipt of receipts) recording.record(receipt);
      for (const conversation of chats.alive()) void conversation.resume(inReview.includes(conversation));
    },

    /** Queues a review that is not a Draft's. Resolves to whether anything was written, once the person has decided. */
    propose: (description: string, proposal: Proposed & Partial<Pick<Review, 'id' | 'branch'>>, chatId?: string) =>
      queue.add({ ...proposal, origin: 'own', chatId: chats.find(chatId) && chatId, descriptions: [description] }),

    /** Of the contents that a Draft, a review or an undo may still need. */
    hashesInUse() {
      const drafts = chats.alive().map(({ draft }) => draft.current());
      const undoable = history.entries().flatMap((entry) => [entry, entry.reverse]);
      return new Set([...drafts, ...queue.reviews(), ...undoable].flatMap(({ changes }) => hashesIn(changes)));
    },
  };
}

export type Session = ReturnType<typeof createSession>;
