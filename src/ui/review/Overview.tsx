// Above the diff: what the change is for, and what the checks found.

import { createElement, useMemo } from 'react';
import { plural, someOf } from '../../core/format';
import type { Path } from '../../core/path';
import type { Finding } from '../../core/proposal';
import { unshownVersions } from '../../core/review/items';
import type { ItemSummary, Review } from '../../core/review/review';
import { useChats } from '../../store/chat/drawn';
import { showChanges } from '../../store/review/viewer';
import { LevelIcon } from '../kit/status';
import { Checking, Findings } from './Findings';
import { Hindrances } from './Hindrances';
import { type Selection, useChecks } from './selection';

const MOST_UNSHOWN = 50;

type Props = {
  review: Review;
  selection: Selection;
  summaries?: ItemSummary[];
  onPick(path: Path, line?: number): void;
};

export function Overview({ review, selection, summaries = [], onPick }: Props) {
  const { findings, checking } = useChecks(review, selection);
  // With one chat at work, it is plain whose review this is.
  const chatTitle = useChats(
    ({ open, working }) => review.chatId === open.id && working.some((id) => id !== open.id) && open.title,
  );
  const careful = summaries.length > 1 ? summaries.filter(({ cautions }) => cautions.length) : [];
  const unshown = useMemo(() => unshownVersions(review).slice(0, MOST_UNSHOWN), [review]);
  const lines = [
    ...review.intents.flatMap(({ label, quiet, warnings = [] }): Finding[] => [
      ...(quiet ? [] : [{ level: 'info', text: label } as const]),
      ...warnings.map((text): Finding => ({ level: 'warning', text })),
    ]),
    ...careful.map(({ path, cautions }): Finding => ({ level: 'warning', path, text: cautions.join(' ') })),
    ...findings,
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section className="overview" aria-label="About this change" tabIndex={0}>
      <Hindrances review={review} />
      <div className="row">
        <p className="grow descriptions">
          {chatTitle && <span className="muted">In “{chatTitle}”: </span>}
          {someOf(review.descriptions, 12, ' · ')}
        </p>
        {checking && <Checking />}
      </div>
      <Findings review={review} selection={selection.changes} findings={lines} onPick={onPick}>
        {unshown.map((change, key) =>
          createElement(
            'li',
            { key },
            <LevelIcon level="warning" />,
            <span>
              {change.path} is staged with content that is not in the diff below.{' '}
              <button type="button" className="link" onClick={() => showChanges(`Staged: ${change.path}`, [change])}>
                Show it
              </button>
            </span>,
          ),
        )}
      </Findings>
    </section>
  );
}

export const Intents = ({ review: { intents } }: { review: Review }) => (
  <div className="stack intents">
    <h3>{plural(intents.length, 'operation')} on the repository, in this order</h3>
    <ol>{intents.map(({ label }, key) => createElement('li', { key }, label))}</ol>
    <p className="muted">They are carried out on what you approve, so a change that you leave out is not committed.</p>
  </div>
);
