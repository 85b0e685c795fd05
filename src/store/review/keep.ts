// Closes the Draft's review without writing. What the person unticked or edited in it becomes part of the Draft.
import { tellLeftOut } from '../../agent/results';
import { isInGit, type Path } from '../../core/path';
import { changesOf, itemsOf, pathsOf } from '../../core/review/items';
import { transcript } from '../chat/transcript';
import { executor } from '../executor';
import { decisionOf, rowsOf } from './choices';
import { setDraft } from './draft';
import { closeReview, draftReview } from './queue';

/** `dropped` are paths to take out of the Draft as well. Fails, and keeps the review, if an edit cannot be encoded. */
export async function keepDraft(dropped: readonly Path[] = []): Promise<void> {
  const review = draftReview();
  if (!review) return;
  const decision = decisionOf(rowsOf(review));
  const { verdict, changes } = await executor.resolve(review.changes, decision);
  if (draftReview() !== review) return;
  const items = itemsOf(changes).filter((item) => !pathsOf(item).some((path) => dropped.includes(path)));
  const inGit = decision.intents ? review.changes.filter(({ path }) => isInGit(path)) : [];
  setDraft({
    changes: [...changesOf(items, changes), ...inGit],
    intents: decision.intents ? review.intents : [],
  });
  tellLeftOut(transcript, { ...verdict, rejected: [...verdict.rejected, ...dropped] });
  closeReview(review.id, false);
}
