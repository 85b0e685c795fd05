// What the checks found in a change, the worst first, with the ways to run the tests.
import { createElement, type ReactNode } from 'react';
import type { ChangeSet } from '../../core/change';
import { formatCount } from '../../core/format';
import type { Path } from '../../core/path';
import type { Finding, TestOffer } from '../../core/proposal';
import type { Review } from '../../core/review/review';
import { runTests, stopTests, useTrial } from '../../store/review/checks';
import { Output } from '../chat/Output';
import { LevelIcon, Spinner } from '../kit/status';
import './findings.css';

const MOST_LINES = 50;
const WORST_FIRST = ['error', 'warning', 'ok', 'info'];

const OFFERS: Record<TestOffer['kind'], string> = {
  run: 'Run the tests on this selection',
  compare: 'Run the tests without this change',
};

type Props = {
  review: Review;
  selection?: ChangeSet;
  findings: Finding[];
  onPick?(path: Path, line?: number): void;
  /** Items that go before the findings. */
  children?: ReactNode;
};

export function Findings({ review, selection, findings, onPick, children }: Props) {
  const trial = useTrial((state) => (state.trial?.reviewId === review.id ? state.trial : undefined));
  const isRunning = trial && !trial.error;
  const sorted = findings.toSorted((a, b) => WORST_FIRST.indexOf(a.level) - WORST_FIRST.indexOf(b.level));
  const placeOf = (path: Path, line?: number) => (line ? `${path}:${line}` : path);
  const row = ({ level, text, path, line, offer, output }: Finding, key: number) =>
    createElement(
      'li',
      { key },
      <LevelIcon level={level} />,
      <div className="grow">
        {path && onPick && (
          <button type="button" className="link mono" onClick={() => onPick(path, line)}>
            {placeOf(path, line)}
          </button>
        )}
        {path && !onPick && <span className="mono">{placeOf(path, line)}</span>}
        {path ? ` ${text}` : text}
        {offer && selection && !isRunning && (
          <button type="button" className="link offer" onClick={() => runTests(review, offer, selection)}>
            {OFFERS[offer.kind]}
          </button>
        )}
        {output && (
          <details>
            <summary>Output</summary>
            <Output label="Output of the tests" text={output} />
          </details>
        )}
      </div>,
    );
  return (
    <ul className="plain-list findings">
      {isRunning && (
        <li>
          <Spinner />
          <div role="status">
            Running {trial.offer.test.argv.join(' ')}
            <button type="button" className="link offer" onClick={stopTests}>
              Cancel the run
            </button>
          </div>
        </li>
      )}
      {trial?.error && row({ level: 'warning', text: trial.error }, -1)}
      {children}
      {sorted.slice(0, MOST_LINES).map(row)}
      {sorted.length > MOST_LINES && <li className="muted">And {formatCount(sorted.length - MOST_LINES)} more.</li>}
    </ul>
  );
}

export const Checking = () => (
  <span className="row muted">
    <Spinner />
    Checking
  </span>
);
