// Sends approved proposals to the writer, and records what landed. The same record is made after a crash.
import { create } from 'zustand';
import { tellVerdict } from '../../agent/results';
import { note } from '../../core/chat';
import { Failure } from '../../core/failure';
import { someOf } from '../../core/format';
import type { Proposal } from '../../core/proposal';
import { itemsOf } from '../../core/review/items';
import type { Landed, Verdict } from '../../core/review/review';
import type { Approved, Receipt, WriteOutcome } from '../../executor/landing';
import { folderKey, forget, saved } from '../../storage/records';
import { transcript } from '../chat/transcript';
import { executor } from '../executor';
import { folderId, isFolderReachable } from '../folder/folder';
import { NOTHING, setDraft } from './draft';
import { addToHistory, markFlipped } from './history';
import { closeReview, type Review } from './queue';

/** Why something was written. It is journalled with the write. */
export type Purpose =
  | {
      kind: 'review';
      reviewId: string;
      origin: Review['origin'];
      description: string;
      turnId?: string;
      verdict: Verdict;
    }
  | { kind: 'flip'; entryIds: string[] }
  | { kind: 'person'; description: string };

/** `writes` counts those under way. */
export const useWriting = create(() => ({ writes: 0, done: 0, total: 0, since: 0 }));

export async function write(proposals: Approved[], purpose: Purpose): Promise<WriteOutcome> {
  useWriting.setState(({ writes }) => ({ writes: writes + 1, done: 0, total: 0, since: Date.now() }));
  try {
    if (!(await isFolderReachable())) {
      return {
        ok: false,
        failure: { type: 'permission', message: 'Lathe has lost access to the folder.' },
        culprits: [],
      };
    }
    const outcome = await executor.write(proposals, purpose);
    if (outcome.ok) record(outcome.receipt);
    else await isFolderReachable();
    await saved().catch(() => {}); // Reported where it fails; the journal still holds the receipt.
    return outcome;
  } finally {
    useWriting.setState(({ writes }) => ({ writes: writes - 1 }));
  }
}

export async function writeForPerson(description: string, proposal: Proposal): Promise<void> {
  const outcome = await write([proposal], { kind: 'person', description });
  if (!outcome.ok) throw new Failure(outcome.failure.type, outcome.failure.message);
}

/** All in one synchronous run, and so in one transaction with the removal of the journal entry. */
export function record({ id, purpose: journalled, landed }: Receipt): void {
  const purpose = journalled as Purpose;
  forget(folderKey(folderId(), `journal/${id}`));
  for (const [at, one] of landed.entries()) {
    if (purpose.kind === 'flip') recordFlip(purpose.entryIds[at] ?? '', one);
    else addToHistory(one, purpose.description, purpose.kind === 'review' ? purpose.turnId : undefined);
    if (purpose.kind !== 'review') continue;
    const merged = one.merged.map((path) => ({
      path,
      note: `${path} was merged with what the user had saved meanwhile.`,
    }));
    const verdict = { ...purpose.verdict, notes: one.notes, altered: [...purpose.verdict.altered, ...merged] };
    conclude({ id: purpose.reviewId, origin: purpose.origin }, verdict, true);
  }
  void navigator.storage.persist();
}

export function conclude({ id, origin }: Pick<Review, 'id' | 'origin'>, verdict: Verdict, wroteAny: boolean): void {
  if (origin === 'draft') {
    tellVerdict(transcript, verdict, wroteAny);
    setDraft(NOTHING);
  }
  closeReview(id, wroteAny);
}

function recordFlip(entryId: string, landed: Landed): void {
  const entry = markFlipped(entryId, landed);
  if (!entry || !transcript.messages().length) return;
  const [did, done] = entry.undone ? ['redid', 'Redone'] : ['undid', 'Undone'];
  const what = [
    someOf(
      itemsOf(landed.changes).map(({ path }) => path),
      20,
    ),
    ...landed.notes,
  ]
    .filter(Boolean)
    .join('. ');
  transcript.add(
    note({
      forModel: `The user ${did} an earlier change (${entry.description}): ${what}. Read a file again before you edit it.`,
      forPerson: `${done}: ${entry.description}`,
    }),
  );
}
