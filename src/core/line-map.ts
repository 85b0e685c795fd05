// Follows a line through a diff.
import type { Hunk } from './diff';

/**
 * Where the boundary before line `line` (from 0) of the old text is in the new one. `hunks` must be in order.
 * Inside a hunk it keeps its distance from the hunk's start, as far as the new lines reach.
 */
export function mapLine(hunks: readonly Hunk[], line: number): number {
  const hunk = hunks.findLast(({ beforeStart }) => beforeStart <= line);
  if (!hunk) return line;
  if (line >= hunk.beforeEnd) return hunk.afterEnd + line - hunk.beforeEnd;
  return Math.min(hunk.afterStart + line - hunk.beforeStart, hunk.afterEnd);
}
