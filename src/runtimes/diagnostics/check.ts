// Checks files with whichever checker reads them, and offers fixes.

import type { Reader } from '../../core/files';
import { someOf } from '../../core/format';
import type { Path } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { toLf } from '../../core/text/lines';
import type { Place, View } from '../../workspace/cache/shown';
import { checkerOf, isTsConfig } from './kinds';
import { type Fix, joinOutcomes, type Note, type Problem } from './problem';
import { pythonFixes } from './python/python';
import { settingsFinder } from './python/settings';
import { checkStandalone } from './standalone';
import { checkScripts, scriptFixes } from './typescript/typescript';

export type Report = {
  /** By path, then by place. */
  problems: Problem[];
  checked: Path[];
  /** Those of `checked` of which nothing but the syntax was. */
  syntaxOnly: Path[];
  /** Nothing checks these, or their check failed or was not reached. */
  unchecked: Path[];
  /** Sentences about what limited the check. */
  notes: string[];
};

/** Once `stop` fires it takes no further files, and reports what it has. */
export async function check(view: View, place: Pick<Place, 'files' | 'cached'>, stop: AbortSignal): Promise<Report> {
  const { files, cached } = place;
  const scripts = files.filter((path) => checkerOf(path) === 'typescript' || isTsConfig(path));
  const others = files.filter((path) => checkerOf(path) && checkerOf(path) !== 'typescript');
  const outcomes = await Promise.all([checkScripts(view, scripts, stop), checkStandalone(view, others, cached, stop)]);
  const { problems, checked, syntaxOnly, notes } = joinOutcomes(outcomes);
  const done = new Set(checked);
  problems.sort((a, b) => (a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1));
  return {
    problems,
    checked,
    syntaxOnly,
    unchecked: files.filter((path) => !done.has(path)),
    notes: sentencesOf(notes),
  };
}

function sentencesOf(notes: readonly Note[]): string[] {
  const names = new Map<string, Set<string>>();
  for (const { about, name } of notes) names.set(about, (names.get(about) ?? new Set<string>()).add(name));
  return [...names].map(([about, some]) => `${about}: ${someOf([...some])}`);
}

/** With LF endings, as the checkers read it; empty for a binary file. */
export const checkedText = async (files: Reader, path: Path): Promise<string> =>
  toLf(decode(await files.read(path))?.text ?? '');

/** The likeliest comes first. */
export async function fixesAt(view: View, path: Path, line: number): Promise<Fix[]> {
  const checker = checkerOf(path);
  if (checker !== 'python' && checker !== 'typescript') return [];
  const fixes =
    checker === 'python'
      ? await pythonFixes(path, await checkedText(view.raw, path), line, await settingsFinder(view.raw)(path))
      : await scriptFixes(view, path, line);
  // A secret module is seen only as a stand-in, so an edit of it would be wrong.
  const isSafe = ({ edits }: Fix) =>
    checker === 'python' || !edits.some((edit) => view.workspace.secrets.isSecret(edit.path));
  const byEdits = new Map<string, Fix>();
  for (const fix of fixes.filter(isSafe)) {
    const key = JSON.stringify(fix.edits);
    byEdits.set(key, { ...fix, columns: [...(byEdits.get(key)?.columns ?? []), ...fix.columns] });
  }
  return [...byEdits.values()];
}
