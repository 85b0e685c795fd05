// Acts on what the person decides in a review. Nothing here runs without a click or a key of theirs.

import { create } from 'zustand';
import { callsIn, note } from '../../core/chat';
import { type FailureData, toFailure } from '../../core/failure';
import { someOf } from '../../core/format';
import type { Path } from '../../core/path';
import { itemsOf, pathsOf } from '../../core/review/items';
import type { Decision, Verdict } from '../../core/review/review';
import { openChat, updateTurn } from '../chat/chats';
import { OPEN_CHAT } from '../chat/handle';
import { transcript } from '../chat/transcript';
import { send, useTurn } from '../chat/turn';
import { executor } from '../executor';
import { useFolder } from '../folder/folder';
import { notify, report } from '../notices';
import { useSecrets } from '../settings';
import { chooseFor, decisionOf, rowsOf, useChoices } from './choices';
import { currentDraft, draftState } from './draft';
import { keepDraft } from './keep';
import { type Review, reviewDraft, setAside, useQueue } from './queue';
import { showChanges } from './viewer';
import { conclude, write } from './writing';

/** `problem` is why the last try to write failed, where the person can mend that and try again. */
export const useDeciding = create<{ busy: boolean; problem?: { reviewId: string; text: string } }>(() => ({
  busy: false,
}));

/** The files of a switch or a pull cannot be approved in part. */
export const isIndivisible = ({ intents }: Review): boolean => intents.some(({ carriesFiles }) => carriesFiles);

/** Decides one row. Nothing is written until every row is decided, so that one approval is one write. */
export function decideRow(review: Review, row: Path, decided: 'approved' | 'rejected'): Promise<void> {
  if (isIndivisible(review)) return decideAll(review, decided);
  const { files } = useChoices.getState();
  const rows = rowsOf(review);
  // A row that is unticked stays out, whichever button moves on from it.
  const outcome = files.get(row)?.decided === 'rejected' ? 'rejected' : decided;
  chooseFor(row, { decided: outcome });
  const othersOpen = rows.some((other) => other !== row && !files.get(other)?.decided);
  return othersOpen ? Promise.resolve() : carryOut(review, decisionOf(rows));
}

/** Approving leaves out the rows that are unticked. Rejecting rejects every row. */
export function decideAll(review: Review, decided: 'approved' | 'rejected'): Promise<void> {
  return carryOut(review, decisionOf(decided === 'approved' ? rowsOf(review) : []));
}

/** The rest of the turn is reviewed at its end. */
export function keepDrafting(): void {
  updateTurn({ timing: 'end' });
  keepDraft().catch(report);
}

/** Keeps the Draft, and has the model work on the person's comments. */
export function sendBack(): void {
  const text = `Please revise the drafted change.\n\n${decisionOf([]).reason}`;
  useChoices.setState({ reason: '', comments: [] });
  // Sent first, so that the turn finds it when the review ends.
  send({ text, typed: '', attachments: [], images: [] });
  keepDraft().catch(report);
}

async function carryOut(review: Review, decision: Decision): Promise<void> {
  if (useDeciding.getState().busy) return;
  useDeciding.setState({ busy: true, problem: undefined });
  try {
    const description = someOf(review.descriptions, 3) || 'Drafted changes';
    const { verdict, proposal } = await executor.approve(review, decision, description);
    const doubted = new Set([...verdict.rejected, ...verdict.altered.map(({ path }) => path)]);
    const refused = review.changes.filter(({ path }) => doubted.has(path));
    if (refused.length) void executor.rejected(refused, OPEN_CHAT);
    const unmoved = refused
      .filter(({ path, movedFrom }) => movedFrom && verdict.rejected.includes(path))
      .map(({ path }) => path);
    if (unmoved.length)
      useSecrets.setState(({ moved }) => ({ moved: moved.filter((path) => !unmoved.includes(path)) }));
    if (!proposal.changes.length && !proposal.intents.length) {
      return conclude(review, { ...verdict, rejected: itemsOf(review.changes).flatMap(pathsOf) }, false);
    }
    const { id: reviewId, origin } = review;
    const outcome = await write([proposal], {
      kind: 'review',
      reviewId,
      origin,
      description,
      turnId: openChat().turn?.id,
      verdict,
    });
    if (!outcome.ok) await failToWrite(review, verdict, outcome.failure, outcome.culprits);
  } catch (error) {
    useDeciding.setState({ problem: { reviewId: review.id, text: toFailure(error).message } });
  } finally {
    useDeciding.setState({ busy: false });
  }
}

async function failToWrite(review: Review, verdict: Verdict, failure: FailureData, culprits: Path[]): Promise<void> {
  const text = `Nothing was written. ${failure.message}`;
  const ownWork = [...useChoices.getState().files.values()].some(({ edited }) => edited);
  // The review stays open if the person can mend the fault, or if closing it would lose what they typed.
  if (useFolder.getState().lost || failure.type === 'too_large' || ownWork) {
    const advice =
      ownWork && culprits.length ? ' Your edits are still here: copy what you need, then leave the file out.' : '';
    useDeciding.setState({ problem: { reviewId: review.id, text: text + advice } });
    return;
  }
  if (review.origin === 'own') notify(text, 'error');
  const items = itemsOf(review.changes);
  const others = items.filter((item) => !pathsOf(item).some((path) => culprits.includes(path)));
  const spansSteps = callsIn(transcript.messages()).some(
    ({ state, result }) => state === 'in-review' && result !== undefined,
  );
  if (review.origin === 'own' || !spansSteps || !others.length || review.intents.length) {
    conclude(review, { ...verdict, failure }, false);
    if (review.origin === 'draft') transcript.add(note({ forPerson: text, level: 'warning' }));
    return;
  }
  // Many steps' work is not thrown away for one file.
  const dropped = culprits.length ? `The drafted change to ${someOf(culprits)} was dropped; the rest` : 'The change';
  const told = `${text} ${dropped} is still drafted.`;
  transcript.add(note({ forModel: `There was a conflict. ${told}`, forPerson: told, level: 'warning' }));
  await keepDraft(culprits);
}

/** Brings a waiting review back. In the middle of a turn the Draft can only be looked at, since it is still growing. */
export function openDraft(): void {
  if (useQueue.getState().reviews.length) setAside(false);
  else if (draftState() === 'empty') notify('Nothing is drafted.');
  else if (useTurn.getState().running) showChanges('Drafted so far', currentDraft().changes);
  else reviewDraft().catch(report);
}
