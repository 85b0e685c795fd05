// What the person can do with a review. Those of a Draft are of the chat in front, since no other comes on screen.
import { reviewsBeside } from '../../conversation/queue';
import type { Path } from '../../core/path';
import { type FileChoice, withFileChoice } from '../../core/review/choices';
import { onlyPaths } from '../../core/review/items';
import type { Review } from '../../core/review/review';
import { executor } from '../executor';
import { notify, report } from '../notices';
import { front, session } from '../session';
import { showChanges } from './viewer';

export const { decideAll, decideRow } = session;

export const { choose } = session.queue;

export const chooseFor = (review: Review, path: Path, change: FileChoice): void =>
  choose(review, (choices) => withFileChoice(choices, path, change));

export const setAside = (isAside: boolean): void => session.queue.setAside(front().chat().id, isAside);

export const keepDrafting = (): void => void front().keepDrafting().catch(report);

export const sendBack = (): void => void front().sendBack().catch(report);

export const sendConflictsBack = (): void => void front().sendConflictsBack().catch(report);

export async function showChangedOnDisk({ changes }: Review, paths: Path[]): Promise<void> {
  showChanges('Changed on disk since this was drafted', await executor.changedOnDisk(onlyPaths(changes, paths)));
}

/** Brings a waiting review back. In the middle of a turn the Draft can only be looked at, since it is still growing. */
export function openDraft(): void {
  const { chat, draft, phase, review } = front();
  if (reviewsBeside(session.queue.reviews(), chat().id).length) setAside(false);
  else if (draft.state() === 'empty') notify('Nothing is drafted.');
  else if (phase() !== 'idle') showChanges('Drafted so far', draft.current().changes);
  else review.open().catch(report);
}
