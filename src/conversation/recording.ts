// Records what has landed in the history, the queue and the chats. The same record is made after a crash.
import { note } from '../core/chat';
import { someOf } from '../core/format';
import type { Path } from '../core/path';
import type { Records } from '../core/records';
import { itemsOf } from '../core/review/items';
import type { Purpose, Receipt } from '../core/review/outcome';
import type { Landed, Review, Verdict } from '../core/review/review';
import type { Chats } from './chats';
import type { History } from './history';
import type { Surroundings } from './ports';
import type { Queue } from './queue';

export type RecordingParts = { storage: Records; queue: Queue; history: History; chats: Chats } & Pick<
  Surroundings,
  'emit'
>;

const namesIn = ({ changes }: Pick<Landed, 'changes'>) =>
  someOf(
    itemsOf(changes).map(({ path }) => path),
    20,
  );

const mergeNotice = ({ merged }: Landed) =>
  merged.length ? `${someOf(merged)} had changed on disk meanwhile. Both changes were merged.` : '';

export function createRecording({ storage, queue, history, chats, emit }: RecordingParts) {
  const chatOf = (review: Review) => chats.find(review.chatId);

  /** Ends a review, and gives its chat the verdict. That chat must be alive. */
  function conclude(review: Review, verdict: Verdict, wroteAny: boolean): void {
    if (review.origin === 'draft') chatOf(review)?.review.conclude(verdict, wroteAny);
    else if (verdict.reason) {
      const outcome = `${someOf(review.descriptions)} was ${wroteAny ? 'applied' : 'not applied'}`;
      const { transcript, update } = chatOf(review) ?? chats.front();
      const forPerson = `Your note for the model: ${verdict.reason}`;
      transcript.add(note({ forModel: `${outcome}. The user says: ${verdict.reason}`, forPerson }));
      update({ updatedAt: Date.now() });
    }
    queue.close(review.id, wroteAny);
  }

  function recordApproval({ reviewId, description, turnId, verdict }: Purpose & { kind: 'review' }, landed: Landed) {
    const review = queue.find(reviewId);
    history.add(landed, { description, chatId: review?.chatId, turnId });
    if (!review) return;
    const merges = landed.merged.map((path) => ({
      path,
      note: `${path} was merged with what the user had saved meanwhile.`,
    }));
    conclude(review, { ...verdict, notes: landed.notes, altered: [...verdict.altered, ...merges] }, true);
    const text = mergeNotice(landed);
    const chat = chatOf(review);
    if (text && chat) chat.transcript.add(note({ forPerson: text }));
    else if (text) emit({ kind: 'notice', text, level: 'info' });
  }

  function recordFlip(entryId: string | undefined, landed: Landed, except: readonly Path[]): void {
    const entry = history.find(entryId);
    if (!entry || !history.markFlipped(entry, landed, except)) return;
    const [did, done] = entry.undone ? ['redid', 'Redone'] : ['undid', 'Undone'];
    const what = [namesIn(landed), ...landed.notes].filter(Boolean).join('. ');
    const skipped = entry.changes.map(({ path }) => path).filter((path) => except.includes(path));
    const files = history.find(entry.filesEntryId);
    const filesStay = files && !files.undone && !entry.undone;
    const forPerson = [
      `${done}${skipped.length ? `, but for ${someOf(skipped)}` : ''}: ${entry.description}`,
      filesStay && `The changes to ${namesIn(files)} are still in place. Undo again to take them back too.`,
    ];
    const told = note({
      forModel: `The user ${did} an earlier change (${entry.description}): ${what}. Read a file again before you edit it.`,
      forPerson: forPerson.filter(Boolean).join('\n'),
    });
    for (const chat of new Set([chats.find(entry.chatId), chats.front()])) {
      if (chat?.transcript.messages().length) chat.transcript.add(told);
    }
  }

  return {
    conclude,

    /** All in one synchronous run, and so in one transaction with the removal of the journal entry. */
    record({ id, purpose, landed }: Receipt): void {
      storage.forget(`journal/${id}`);
      for (const [at, one] of landed.entries()) {
        if (purpose.kind === 'review') recordApproval(purpose, one);
        else if (purpose.kind === 'flip') recordFlip(purpose.entryIds[at], one, purpose.except ?? []);
        else history.add(one, { description: purpose.description });
      }
      for (const { review } of chats.alive()) review.rebase().catch((error) => emit({ kind: 'fault', error }));
    },
  };
}

export type Recording = ReturnType<typeof createRecording>;
