// What the person has selected in a review, for drawing: its changes, their counts, and what the checks find in them.
import { useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { ChangeSet } from '../../core/change';
import { messageOf } from '../../core/failure';
import type { Path } from '../../core/path';
import type { Choices } from '../../core/review/choices';
import type { ItemSummary, Review } from '../../core/review/review';
import { type Checks, followChecks, type Selected, selectionOf } from '../../store/review/checks';
import { useQueue } from '../../store/review/queue';

const TYPING_MS = 200;
const UNCHECKED: Checks = { findings: [], checking: true };
const NO_LINES = { added: 0, removed: 0 };

/** While it is being worked out, it has only the `counts` from before. */
export type Selection = Partial<Selected> & { error?: string };

export function useSelection(review: Review): Selection {
  // Flat, so that it keeps its identity while the person only moves on or types a reason.
  const alterations = useQueue(
    useShallow(({ choices }) =>
      [...(choices[review.id]?.files ?? [])].flatMap(([path, { decided, text }]) => {
        if (decided === 'rejected') return [path, null];
        return text === undefined ? [] : [path, text];
      }),
    ),
  );
  const asked = useMemo(() => ({ review, alterations }), [review, alterations]);
  const [answer, setAnswer] = useState<Selection & { to: unknown }>();
  useEffect(() => {
    if (!asked.alterations.length) return;
    let isWanted = true;
    const select = () =>
      selectionOf(asked.review).then(
        (selected) => isWanted && setAnswer({ to: asked, ...selected }),
        (error) => isWanted && setAnswer({ to: asked, error: messageOf(error) }),
      );
    const timer = setTimeout(select, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [asked]);
  if (!alterations.length) return { changes: review.changes };
  return answer?.to === asked ? answer : { counts: answer?.counts };
}

/** Nothing that was found in an earlier selection is shown for this one. */
export function useChecks(review: Review, { changes, error }: Selection): Checks {
  const [latest, setLatest] = useState<Checks & { of: ChangeSet }>();
  useEffect(
    () => changes && followChecks(review, changes, (checks) => setLatest({ ...checks, of: changes })),
    [review, changes],
  );
  if (error) return { findings: [{ level: 'warning', text: `Not checked. ${error}` }], checking: false };
  return latest && latest.of === changes ? latest : UNCHECKED;
}

/** `items` with the lines that approving would add and remove. */
export function withSelectedCounts(items: ReadonlyMap<Path, ItemSummary>, { files }: Choices, { counts }: Selection) {
  function countedAgain(item: ItemSummary): ItemSummary {
    const { decided, text } = files.get(item.path) ?? {};
    if (decided === 'rejected') return { ...item, counts: item.counts && NO_LINES };
    return text !== undefined && counts?.has(item.path) ? { ...item, counts: counts.get(item.path) ?? NO_LINES } : item;
  }
  return files.size ? new Map([...items].map(([path, item]) => [path, countedAgain(item)])) : items;
}
