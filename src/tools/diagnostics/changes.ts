// Tells the model, after an edit, and the person, in the review, which problems a change brings in.

import { untilAborted } from '../../core/abort';
import type { Reader } from '../../core/files';
import { plural, someOf } from '../../core/format';
import type { Finding } from '../../core/proposal';
import { introducedAround, introducedIn, isWorthChecking, type Versions } from '../../runtimes/diagnostics/introduced';
import type { Problem } from '../../runtimes/diagnostics/problem';
import type { Workspace } from '../../workspace/workspace';
import type { Comparison } from '../set';
import { rowOf } from './report';

/** A call's result waits this long for the files that it wrote, and then a little for those that import them. */
const WAITS_MS = { own: 5000, around: 1500, whenBehind: 300 };
const REVIEW_PATIENCE_MS = 120_000;
const MOST_IN_RESULT = 10;
const MOST_IN_REVIEW = 100;

function versionsOf(workspace: Workspace, { changes, before, after, touched }: Comparison): Versions {
  const viewOf = (raw: Reader) => ({ workspace, raw, touched: () => touched });
  return { changes, before: viewOf(before), after: viewOf(after) };
}

const errorsFirst = (problems: Problem[]) => problems.sort((a, b) => a.severity.localeCompare(b.severity));

/** Checks that outlasted their wait. While there are any, a run of edits would otherwise wait in full for each. */
const overdue = new Set<Promise<unknown>>();

export async function remarkOn(workspace: Workspace, comparison: Comparison, signal: AbortSignal, waits = WAITS_MS) {
  if (!isWorthChecking(comparison.changes)) return undefined;
  const versions = versionsOf(workspace, comparison);
  // The engine goes on loading when the wait ends, so the next edit finds it warm.
  const within = <T>(ms: number, work: (stop: AbortSignal) => Promise<T>) => {
    const stop = AbortSignal.any([signal, AbortSignal.timeout(overdue.size ? waits.whenBehind : ms)]);
    const checking = work(stop).catch(() => undefined);
    return untilAborted(checking, stop).catch(() => {
      overdue.add(checking);
      checking.then(() => overdue.delete(checking));
      return undefined;
    });
  };
  const own = await within(waits.own, (stop) => introducedIn(versions, stop));
  if (!own) return '[The check for new problems is not done yet. get_diagnostics waits for it.]';
  const isBroken = own.problems.some(({ syntax }) => syntax);
  const around = isBroken ? undefined : await within(waits.around, (stop) => introducedAround(versions, 'near', stop));
  const problems = errorsFirst([...own.problems, ...(around?.problems ?? [])]);
  if (!problems.length) return undefined;
  const rest = problems.length - MOST_IN_RESULT;
  const more = rest > 0 ? [`[and ${rest} more: use get_diagnostics]`] : [];
  return [`${plural(problems.length, 'new problem')}:`, ...problems.slice(0, MOST_IN_RESULT).map(rowOf), ...more].join(
    '\n',
  );
}

let latestReview = new AbortController();

export async function findingsOn(workspace: Workspace, comparison: Comparison): Promise<Finding[]> {
  if (!isWorthChecking(comparison.changes)) return [];
  latestReview.abort();
  latestReview = new AbortController();
  const stop = AbortSignal.any([latestReview.signal, AbortSignal.timeout(REVIEW_PATIENCE_MS)]);
  const versions = versionsOf(workspace, comparison);
  const own = await introducedIn(versions, stop);
  const around = await introducedAround(versions, 'all', stop).catch(() => undefined);
  const reports = around ? [own, around] : [own];

  const problems = errorsFirst(reports.flatMap((report) => report.problems));
  const unchecked = reports.flatMap((report) => report.unchecked);
  const checked = reports.flatMap((report) => report.checked).length;
  const findings = problems.slice(0, MOST_IN_REVIEW).map(
    ({ path, line, severity, code, message }): Finding => ({
      level: severity,
      text: `${message} (${code})`,
      path,
      line,
    }),
  );
  const syntaxOnly = reports.flatMap((report) => report.syntaxOnly).length;
  if (checked > syntaxOnly && !problems.length)
    findings.push({ level: 'ok', text: `No new problems in ${plural(checked - syntaxOnly, 'checked file')}` });
  if (syntaxOnly && !problems.length)
    findings.push({ level: 'ok', text: `No new syntax errors in ${plural(syntaxOnly, 'file')} (syntax check only)` });
  const notes = [
    ...(problems.length > MOST_IN_REVIEW ? [plural(problems.length - MOST_IN_REVIEW, 'more new problem')] : []),
    ...own.notes,
    ...(around?.notes ?? (checked ? ['The files that depend on the change could not be checked'] : [])),
    // If nothing at all was checked, a note has said why.
    ...(unchecked.length && (checked || !own.notes.length) ? [`Not checked: ${someOf(unchecked)}`] : []),
  ];
  return [...findings, ...notes.map((text): Finding => ({ level: 'info', text }))];
}
