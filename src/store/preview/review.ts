// What a review's Preview tab shows.
import type { ChangeSet } from '../../core/change';
import type { Path } from '../../core/path';
import type { Proposal } from '../../core/proposal';
import { outsideGit } from '../../core/review/items';
import { executor, sets } from '../executor';
import { decisionOf, rowsOf } from '../review/choices';

/** Undefined if the changes are not to a web project. */
export const pageOfReview = (changes: ChangeSet): Promise<Path | undefined> =>
  sets.preview.changedPage(outsideGit(changes));

/** What would be written if the person approved all that is ticked, with their edits. */
export async function chosenChanges(review: Proposal): Promise<ChangeSet> {
  const resolution = await executor.resolve(review.changes, decisionOf(rowsOf(review)));
  return resolution.changes;
}
