// What the executor works out for showing a ChangeSet.
import type { ChangeSet } from '../../core/change';
import type { Finding } from '../../core/proposal';
import type { Item, ItemDetail, ItemSummary } from '../../core/review/review';
import { executor } from '../executor';
import { logError } from '../notices';

export const summarize = (changes: ChangeSet): Promise<ItemSummary[]> => executor.summarize(changes);

export const detailOf = ({ path, from, before, after }: Item): Promise<ItemDetail> =>
  executor.detail({ path, from, before, after });

/** Each check reports when it is done, and the promise resolves when all have. */
export async function inspect(changes: ChangeSet, onFindings: (findings: Finding[]) => void): Promise<void> {
  const checks = await executor.inspectors();
  await Promise.all(checks.map((name) => executor.inspect(name, changes).then(onFindings, logError)));
}
