// What the diagnostics tools share: running a check, and putting its findings into words.

import { untilAborted } from '../../core/abort';
import { plural, someOf } from '../../core/format';
import type { Path } from '../../core/path';
import { check, type Report } from '../../runtimes/diagnostics/check';
import { checkerOf } from '../../runtimes/diagnostics/kinds';
import type { Problem } from '../../runtimes/diagnostics/problem';
import { placeAt } from '../search/place';
import type { ToolContext } from '../tool';

const PATIENCE_MS = 90_000;

/** Of a file, a folder or, without `path`, the project. */
export async function reportOn(path: string | undefined, context: ToolContext): Promise<Report> {
  const place = await placeAt(path, context);
  const late = AbortSignal.timeout(PATIENCE_MS);
  const report = await untilAborted(check(context, place, AbortSignal.any([late, context.signal])), context.signal);
  if (late.aborted) report.notes.push(`Stopped after ${PATIENCE_MS / 1000} s. Call again to go on, or name a file`);
  return report;
}

export const rowOf = ({ path, line, column, severity, code, message }: Problem): string =>
  `${path}:${line}:${column} ${severity} ${code} ${message}`;

export function countsOf(problems: readonly Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const warnings = problems.length - errors;
  return [errors && plural(errors, 'error'), warnings && plural(warnings, 'warning')].filter(Boolean).join(', ');
}

/** What was not checked, and why. Files that should have been are named first. */
export function caveatsOf({ notes, unchecked }: Report): string[] {
  const named = [...unchecked].sort((a, b) => Number(!checkerOf(a)) - Number(!checkerOf(b)));
  return [...notes, ...(named.length ? [`Not checked: ${someOf(named, 3)}`] : [])].map((note) => `[${note}]`);
}

/** Never calls the whole clean when a file that has a checker was not checked, or only its syntax was. */
export function nothingFound({ checked, syntaxOnly, unchecked }: Report, what = 'problems'): string {
  const missed = unchecked.filter(checkerOf).length;
  if (!checked.length) return missed ? 'Nothing could be checked.' : 'There is no checker for this kind of file.';
  const named = (paths: Path[]) => (paths.length === 1 ? paths[0] : plural(paths.length, 'checked file'));
  const shallow = new Set(syntaxOnly);
  const inFull = checked.filter((path) => !shallow.has(path));
  const sentences = [
    missed && `${plural(missed, 'file')} could not be checked.`,
    inFull.length && (missed ? `There were no ${what} in ${named(inFull)}.` : `No ${what} in ${named(inFull)}.`),
    syntaxOnly.length && `No syntax errors in ${named(syntaxOnly)}, where nothing but the syntax is checked.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
