// What the two quick-fix tools and the editor share: finding a line's fixes, and writing one.
import { z } from 'zod';
import { untilAborted } from '../../core/abort';
import { utf8 } from '../../core/bytes';
import type { Files } from '../../core/files';
import { someOf } from '../../core/format';
import type { Path } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { toLf } from '../../core/text/lines';
import { adopt } from '../../core/text/rewrite';
import { fixesAt } from '../../runtimes/diagnostics/check';
import { applyEdits, type Fix, onLine } from '../../runtimes/diagnostics/problem';
import { mustExist } from '../paths';
import type { ToolContext } from '../tool';
import { caveatsOf, nothingFound, reportOn, rowOf } from './report';

export const atLine = z.object({ file: z.string(), line: z.int().min(1) });

export async function fixesFor({ file, line }: z.infer<typeof atLine>, context: ToolContext) {
  const path = await mustExist(file, context.files, 'file');
  await context.files.open(path); // A secret file asks first.
  return { path, fixes: await untilAborted(fixesAt(context, path, line), context.signal) };
}

/** Fixes with the same title are told apart by their column. */
export function numbered(fixes: readonly Fix[]): string {
  const hasNamesake = (fix: Fix) => fixes.some((other) => other !== fix && other.title === fix.title);
  const nameOf = (fix: Fix) => (hasNamesake(fix) ? `${fix.title} (column ${fix.columns[0]})` : fix.title);
  return fixes.map((fix, at) => `${at + 1}. ${nameOf(fix)}`).join('\n');
}

export async function whyNoFix(path: Path, line: number, context: ToolContext): Promise<string> {
  const report = await reportOn(path, context);
  const here = onLine(report.problems, line);
  if (here.length) return `No quick fix for this. Use edit_file.\n${here.map(rowOf).join('\n')}`;
  const lines = [...new Set(report.problems.map((problem) => String(problem.line)))];
  if (lines.length) return `No quick fix: line ${line} has no problem. The problems are on line ${someOf(lines, 20)}.`;
  return [`No quick fix. ${nothingFound(report)}`, ...caveatsOf(report)].join('\n');
}

/** Each file keeps its encoding and line endings. Returns the paths that were written. */
export async function writeFix(files: Files, { edits }: Fix): Promise<Path[]> {
  const paths = [...new Set(edits.map(({ path }) => path))];
  for (const path of paths) {
    const file = (await files.stat(path)) ? decode(await files.read(path)) : null;
    const own = edits.filter((edit) => edit.path === path);
    const text = applyEdits(toLf(file?.text ?? ''), own);
    await files.write(path, file ? file.encode(adopt(file.text, text)) : utf8(text));
  }
  return paths;
}
