// Acts on what the person decides in a review. Nothing here runs without a click or a key of theirs.
import { toFailure } from '../core/failure';
import type { Path } from '../core/path';
import { decisionOf, isIndivisible, rowsOf, withFileChoice } from '../core/review/choices';
import type { Decided, Submission } from '../core/review/outcome';
import type { Review } from '../core/review/review';
import type { Executor, Surroundings } from './ports';
import type { Recording, RecordingParts } from './recording';

type Parts = RecordingParts & Pick<Surroundings, 'isFolderReachable'> & { executor: Executor; recording: Recording };

type Choice = 'approved' | 'rejected';

const LOST_FOLDER = 'Nothing was written. Lathe has lost access to the folder.';

export function createDeciding({ storage, queue, chats, executor, recording, isFolderReachable, emit }: Parts) {
  async function submissionOf(review: Review): Promise<Submission> {
    const chat = await chats.open(review.chatId ?? '');
    const submission = review.origin === 'draft' ? chat?.review.submissionOf(review) : undefined;
    return { ...review, contributions: [], ...submission, turnId: chat?.chat().turn?.id };
  }

  async function carryOut(review: Review, approvedRows: readonly Path[]): Promise<void> {
    const decision = decisionOf(approvedRows, queue.choicesOf(review));
    if (approvedRows.length && !(await isFolderReachable())) return queue.setProblem(review.id, LOST_FOLDER);
    const decided = await executor.decide(await submissionOf(review), decision);
    switch (decided.kind) {
      case 'written':
        recording.record(decided.receipt);
        return storage.settled();
      case 'rejected':
        return recording.conclude(review, decided.verdict, false);
      case 'failed':
        return settleFailure(review, decided);
      case 'other-branch': {
        queue.update(review.id, { branch: decided.branch });
        const text = `Nothing was written. This was drafted on ${review.branch}, but ${decided.branch} is checked out now. Approve again to write it there.`;
        return queue.setProblem(review.id, text);
      }
    }
  }

  async function settleFailure(review: Review, fault: Decided & { kind: 'failed' }): Promise<void> {
    const { verdict, failure, culprits } = fault;
    const text = `Nothing was written. ${failure.message}`;
    const typedNow = [...queue.choicesOf(review).files.values()].some(({ edited }) => edited);
    const hasOwnWork = typedNow || Boolean(review.handEdited?.length);
    // The review stays open if the person can mend the fault, or if closing it would lose what they typed.
    if (!(await isFolderReachable()) || failure.type === 'too_large' || hasOwnWork) {
      if (failure.type === 'conflict') queue.update(review.id, { conflicts: culprits });
      const advice = ' Your edits are still here: copy what you need, then leave the file out.';
      return queue.setProblem(review.id, hasOwnWork && culprits.length ? text + advice : text);
    }
    const chat = review.origin === 'draft' ? chats.find(review.chatId) : undefined;
    if (chat) return chat.review.settleFailure(review, verdict, fault);
    emit({ kind: 'notice', text, level: 'error' });
    recording.conclude(review, { ...verdict, failure }, false);
  }

  /** Never rejects. A second decision does nothing while the first is under way. */
  async function decide(review: Review, approvedRows: readonly Path[]): Promise<void> {
    if (queue.decisionOn(review.id) || !queue.find(review.id)) return;
    await queue
      .whileDeciding(review.id, () => carryOut(review, approvedRows))
      .catch((error) => queue.setProblem(review.id, toFailure(error).message));
  }

  /** Approving leaves out the rows that are unticked. Rejecting rejects every row. */
  const decideAll = (review: Review, choice: Choice) => decide(review, choice === 'approved' ? rowsOf(review) : []);

  /** Decides one row. Nothing is written until every row is decided, so that one approval is one write. */
  async function decideRow(review: Review, row: Path, choice: Choice): Promise<void> {
    if (isIndivisible(review)) return decideAll(review, choice);
    const { files } = queue.choicesOf(review);
    const { decided, byButton } = files.get(row) ?? {};
    // A row that is unticked stays out, whichever button moves on from it.
    const isUnticked = decided === 'rejected' && !byButton;
    if (!isUnticked)
      queue.choose(review, (choices) => withFileChoice(choices, row, { decided: choice, byButton: true }));
    const rows = rowsOf(review);
    if (rows.every((other) => other === row || files.get(other)?.decided)) await decide(review, rows);
  }

  return { decideAll, decideRow };
}
