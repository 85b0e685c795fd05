// What the tools that write text have in common: limits, checks and the wording of a change.
import { z } from 'zod';
import { MB, utf8 } from '../../core/bytes';
import type { Hunk } from '../../core/diff';
import { Failure } from '../../core/failure';
import { formatSize, plural, someOf } from '../../core/format';
import { parseNotebook } from '../../core/notebook/view';
import { extensionOf, type Path } from '../../core/path';
import { refuseLeaks } from '../../core/text/leaks';
import { countLines, toLf } from '../../core/text/lines';
import { refuseSlipsInFile } from '../../core/text/slips';
import type { ToolContext, ToolOutput } from '../tool';
import { knowsAll } from './knowledge';
import { warnOfTwin } from './twins';

const LARGEST_CONTENT = MB;

/** Shown in the review. */
export const description = z.string().optional();

export const isNotebook = (path: Path): boolean => extensionOf(path) === 'ipynb';

/** Refuses what a model cannot have meant as text. */
export function checkContent(content: string): void {
  if (content.length > LARGEST_CONTENT || utf8(content).length > LARGEST_CONTENT) {
    throw new Failure(
      'too_large',
      `The content is over ${formatSize(LARGEST_CONTENT)}. Split it, or write it with a script.`,
    );
  }
  if (!content.isWellFormed()) {
    throw new Failure(
      'invalid',
      'The content holds half of a character (a lone surrogate). Write the whole character.',
    );
  }
}

export function checkNotebook(path: Path, json: string): void {
  if (!isNotebook(path) || parseNotebook(json)) return;
  throw new Failure(
    'invalid',
    `${path} would not be a valid notebook, which is JSON with "cells". Use edit_file on its cells.`,
  );
}

/** `input` is the path as the model wrote it. */
export async function writeNew(input: string, path: Path, content: string, context: ToolContext): Promise<ToolOutput> {
  if (/[/\\]$/.test(input)) {
    throw new Failure('invalid', `${input} names a folder. Give a file's path: its folders are made as needed.`);
  }
  checkContent(content);
  refuseSlipsInFile(path, '', toLf(content));
  refuseLeaks(path, toLf(content), { before: '', after: content });
  if (content) checkNotebook(path, content);
  const warning = await warnOfTwin(path, context.files);
  const bytes = utf8(content);
  await context.files.write(path, bytes);
  await knowsAll(path, bytes, content, context);
  return { text: warning, changed: `${path}, new, ${plural(countLines(content), 'line')}` };
}

/** "a.ts, lines 3-5, 9", as the lines are numbered afterwards. */
export function changedLines(path: Path, hunks: Hunk[]): string {
  const ranges: { from: number; to: number }[] = [];
  for (const { afterStart, afterEnd } of hunks) {
    const [from, to] = [afterStart + 1, Math.max(afterStart + 1, afterEnd)];
    const last = ranges.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else ranges.push({ from, to });
  }
  const listed = someOf(ranges.map(({ from, to }) => (from === to ? `${from}` : `${from}-${to}`)));
  return ranges.length ? `${path}, ${/^\d+$/.test(listed) ? 'line' : 'lines'} ${listed}` : path;
}

export const unchanged = (path: Path): string => `No change: ${path} already has this content.`;
