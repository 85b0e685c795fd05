// Which reviews are small enough to be decided in a call's card.
import type { Proposal } from '../../core/proposal';
import { itemsOf } from '../../core/review/items';
import { executor } from '../executor';

/** The lines of its diff, or null if the proposal needs the dialog. */
export async function smallDiffOf({ changes, intents }: Proposal): Promise<string[] | null> {
  return intents.length || itemsOf(changes).length !== 1 ? null : executor.smallDiff(changes);
}
