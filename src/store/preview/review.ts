// What a review's Preview tab shows.
import type { ChangeSet } from '../../core/change';
import type { Path } from '../../core/path';
import type { Proposal } from '../../core/proposal';
import { type Choices, decisionOf, rowsOf } from '../../core/review/choices';
import { outsideGit } from '../../core/review/items';
import { sets } from '../executor';

/** Undefined if the changes are not to a web project. */
export const pageOfReview = (changes: ChangeSet): Promise<Path | undefined> =>
  sets.preview.changedPage(outsideGit(changes));

/** What would be written if the person approved all that is ticked, with their edits. */
export const chosenChanges = (review: Proposal, choices: Choices): Promise<ChangeSet> =>
  sets.preview.chosenChanges(review.changes, decisionOf(rowsOf(review), choices));
