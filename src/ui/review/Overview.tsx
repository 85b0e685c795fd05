// Above the diff: what the change is for, and what the checks found.

import { createElement, useEffect, useMemo, useState } from 'react';
import { formatCount, plural, someOf } from '../../core/format';
import type { Path } from '../../core/path';
import type { Finding } from '../../core/proposal';
import { unshownVersions } from '../../core/review/items';
import type { ItemSummary, Review } from '../../core/review/review';
import { inspect } from '../../store/review/contents';
import { useChoices } from '../../store/review/queue';
import { showChanges } from '../../store/review/viewer';
import { LevelIcon, Spinner } from '../kit/status';
import { Hindrances } from './Hindrances';

const MOST_LINES = 50;
const WORST_FIRST = ['error', 'warning', 'ok', 'info'];

type Props = { review: Review; summaries?: ItemSummary[]; onPick(path: Path): void };

export function Overview({ review, summaries = [], onPick }: Props) {
  const { findings, checking } = useFindings(review);
  const careful = summaries.length > 1 ? summaries.filter(({ cautions }) => cautions.length) : [];
  const { files } = useChoices(review);
  const isAltered = [...files.values()].some(({ decided, text }) => decided === 'rejected' || text !== undefined);
  const unshown = useMemo(() => unshownVersions(review).slice(0, MOST_LINES), [review]);
  const lines = [
    ...review.intents.flatMap(({ label, quiet, warnings = [] }): Finding[] => [
      ...(quiet ? [] : [{ level: 'info', text: label } as const]),
      ...warnings.map((text): Finding => ({ level: 'warning', text })),
    ]),
    ...careful.map(({ path, cautions }): Finding => ({ level: 'warning', path, text: cautions.join(' ') })),
    ...findings.map(
      (finding): Finding =>
        isAltered && finding.level === 'ok'
          ? { level: 'info', text: `${finding.text} (before your own choices)` }
          : finding,
    ),
  ].sort((a, b) => WORST_FIRST.indexOf(a.level) - WORST_FIRST.indexOf(b.level));
  const line = ({ level, text, path, line: number }: Finding, key: number) =>
    createElement(
      'li',
      { key },
      <LevelIcon level={level} />,
      <span>
        {path && (
          <button type="button" className="link mono" onClick={() => onPick(path)}>
            {number ? `${path}:${number}` : path}
          </button>
        )}
        {path ? ` ${text}` : text}
      </span>,
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section className="overview" aria-label="About this change" tabIndex={0}>
      <Hindrances review={review} />
      <div className="row">
        <p className="grow descriptions">{someOf(review.descriptions, 12, ' · ')}</p>
        {checking && (
          <span className="row muted">
            <Spinner />
            Checking
          </span>
        )}
      </div>
      <ul className="plain-list findings">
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
        {lines.slice(0, MOST_LINES).map(line)}
        {lines.length > MOST_LINES && <li className="muted">And {formatCount(lines.length - MOST_LINES)} more.</li>}
      </ul>
    </section>
  );
}

function useFindings({ changes }: Review) {
  const [findings, setFindings] = useState<Finding[]>([]);
  const [checking, setChecking] = useState(true);
  useEffect(() => {
    void inspect(changes, (more) => setFindings((known) => [...known, ...more])).finally(() => setChecking(false));
  }, [changes]);
  return { findings, checking };
}

export const Intents = ({ review: { intents } }: { review: Review }) => (
  <div className="stack intents">
    <h3>{plural(intents.length, 'operation')} on the repository, in this order</h3>
    <ol>{intents.map(({ label }, key) => createElement('li', { key }, label))}</ol>
    <p className="muted">They are carried out on what you approve, so a change that you leave out is not committed.</p>
  </div>
);
