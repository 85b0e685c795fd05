// The review of one chat's Draft: opening it, closing it without a write, and what its verdict does to the chat.
import type { Transcript } from '../agent/ports';
import { tellLeftOut, tellVerdict } from '../agent/verdict';
import { descriptionOf, draftedCalls, note } from '../core/chat';
import { someOf } from '../core/format';
import { isInGit, type Path } from '../core/path';
import { decisionOf, rowsOf } from '../core/review/choices';
import { itemsOf, onlyPaths, withoutPaths } from '../core/review/items';
import type { Submission, WriteFault } from '../core/review/outcome';
import type { Review, Verdict } from '../core/review/review';
import { type Draft, NOTHING } from './draft';
import type { Executor } from './ports';
import type { Queue } from './queue';

const AS_PROPOSED: Verdict = { rejected: [], intentsRejected: false, altered: [], reason: '', notes: [] };

export type Reviewer = { queue: Queue; executor: Omit<Executor, 'openDraft'>; prefersCard(): boolean };

type Parts = { chatId: string; draft: Draft; transcript: Transcript; reviewer: Reviewer };

export function createDraftReview({ chatId, draft, transcript, reviewer }: Parts) {
  const { queue, executor } = reviewer;
  const waiting = () => queue.draftReviewOf(chatId);
  let opening: Promise<unknown> | undefined;

  function submissionOf(review: Review): Submission {
    const calls = draftedCalls(transcript.messages());
    return { ...review, contributions: calls.map(({ id, output }) => ({ callId: id, changes: output.changes })) };
  }

  function conclude(verdict: Verdict, wroteAny: boolean): void {
    tellVerdict(transcript, verdict, wroteAny);
    draft.replace(NOTHING);
  }

  async function enqueue(): Promise<void> {
    await draft.refresh();
    // The changes cancel out, or the disk already holds them.
    if (draft.state() === 'empty') return conclude(AS_PROPOSED, true);
    const drafted = draft.current();
    const calls = draftedCalls(transcript.messages());
    const descriptions = [...new Set(calls.map(descriptionOf))];
    const onlyCall = calls.length === 1 ? calls[0]?.id : undefined;
    const mayBeSmall = onlyCall && !drafted.intents.length && !drafted.conflicts?.length && reviewer.prefersCard();
    const inCard = Boolean(mayBeSmall && (await executor.smallDiff(drafted.changes)));
    await queue.add({ ...drafted, origin: 'draft', chatId, descriptions, onlyCall }, inCard);
  }

  /** A decision on `review` must be under way. `onDropped` gets the diff of `conflicts`, as the review closes. */
  async function returnToDraft(review: Review, conflicts: readonly Path[], onDropped?: (diff: string) => void) {
    const decision = decisionOf(rowsOf(review), queue.choicesOf(review));
    const { verdict, changes } = await executor.narrow(submissionOf(review), decision);
    const diff = onDropped && (await executor.describe(onlyPaths(changes, conflicts)));
    const inGit = decision.intents ? review.changes.filter(({ path }) => isInGit(path)) : [];
    const typedIn = decision.approved.filter(({ edited }) => edited).map(({ path }) => path);
    const staying = withoutPaths(changes, conflicts);
    const stayingPaths = new Set(staying.map(({ path }) => path));
    const stays = (path: Path) => stayingPaths.has(path);
    draft.replace({
      changes: [...staying, ...inGit],
      intents: decision.intents ? review.intents : [],
      branch: review.branch,
      handEdited: [...new Set([...(review.handEdited ?? []), ...typedIn])].filter(stays),
      conflicts: review.conflicts?.filter(stays),
    });
    tellLeftOut(transcript, verdict, conflicts);
    onDropped?.(diff ?? '');
    queue.close(review.id, false);
  }

  return {
    waiting,
    submissionOf,
    conclude,

    /** Puts the Draft before the person, if it is not there yet, and resolves when they have decided or kept it. */
    async open(): Promise<void> {
      const review = waiting();
      opening ??= (review ? queue.ended(review) : enqueue()).finally(() => {
        opening = undefined;
      });
      await opening;
    },

    /**
     * Closes the review, if one is open, without writing. What the person unticked or edited in it becomes part of the
     * Draft, and the files in `conflicts` leave it. A decision that is under way is waited for, and stands.
     * Fails, and leaves the review open, if an edit cannot be encoded.
     */
    async closeUnwritten(conflicts: readonly Path[] = [], onDropped?: (diff: string) => void): Promise<void> {
      for (let review = waiting(); review; review = waiting()) {
        const decision = queue.decisionOn(review.id);
        if (!decision) return queue.whileDeciding(review.id, () => returnToDraft(review, conflicts, onDropped));
        await decision;
      }
    },

    /** After a write of `review` has failed, while that decision is still under way. */
    async settleFailure(review: Review, verdict: Verdict, { failure, culprits }: WriteFault): Promise<void> {
      const text = `Nothing was written. ${failure.message}`;
      const spansSteps = draftedCalls(transcript.messages()).some(({ result }) => result !== undefined);
      const hasOthers = itemsOf(withoutPaths(review.changes, culprits)).length > 0;
      if (!spansSteps || !hasOthers || review.intents.length) {
        conclude({ ...verdict, failure }, false);
        transcript.add(note({ forPerson: text, level: 'warning' }));
        return queue.close(review.id, false);
      }
      // Many steps' work is not thrown away for one file.
      const rest = culprits.length ? `The drafted change to ${someOf(culprits)} was dropped; the rest` : 'The change';
      const told = `${text} ${rest} is still drafted.`;
      transcript.add(note({ forModel: `There was a conflict. ${told}`, forPerson: told, level: 'warning' }));
      await returnToDraft(review, culprits);
    },

    /**
     * Fits a waiting review to the disk, but the lines of one in which the person has chosen stay as they were shown.
     * A Draft that is not in review is fitted before its next step.
     */
    async rebase(): Promise<void> {
      if (!waiting()) return;
      await draft.refresh();
      const review = waiting();
      if (!review || queue.decisionOn(review.id)) return;
      const { changes, conflicts } = draft.current();
      const { files, comments, unfinished } = queue.choicesOf(review);
      const isBegun = files.size > 0 || comments.length > 0 || unfinished;
      if (isBegun) return queue.update(review.id, { conflicts });
      if (draft.state() !== 'empty') return queue.update(review.id, { changes, conflicts });
      conclude({ ...AS_PROPOSED, reason: queue.choicesOf(review).reason }, true);
      queue.close(review.id, true);
    },
  };
}

export type DraftReview = ReturnType<typeof createDraftReview>;
