// What the executor works out for showing a ChangeSet.
import type { ChangeSet } from '../../core/change';
import type { Proposal } from '../../core/proposal';
import type { Item, ItemDetail, ItemSummary } from '../../core/review/review';
import { executor } from '../executor';

export const summarize = (changes: ChangeSet): Promise<ItemSummary[]> => executor.summarize(changes);

export const detailOf = ({ path, from, before, after }: Item): Promise<ItemDetail> =>
  executor.detail({ path, from, before, after });

/** The lines of the whole diff, or null if it is too large for a call's card. */
export const smallDiffOf = async ({ changes, intents }: Proposal): Promise<string[] | null> =>
  intents.length ? null : executor.smallDiff(changes);
