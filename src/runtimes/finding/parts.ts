// Cuts the part of a file that is worth showing for one of its lines.
import { blocksAround, isBlank, isComment } from '../../core/direct/blocks';
import { isProseFile } from '../../core/direct/wish';
import type { Source } from './project';

/** A small model on a CPU writes about 25 characters a second, and has to write again all that it changes. */
export const SHORT_FILE = 900;
const LARGEST_PART = 1100;
/** The lines on each side of one whose block is too large to show. */
const NEIGHBOURS = 2;

/** Line indices from 0, without `end`. */
export type Part = { source: Source; start: number; end: number };

export const wholeOf = (source: Source): Part => ({ source, start: 0, end: source.lines.length });

export const linesIn = ({ source, start, end }: Part): string[] => source.lines.slice(start, end);

export const sizeOf = (part: Part): number => linesIn(part).reduce((sum, line) => sum + line.length + 1, 0);

export const overlap = (a: Part, b: Part): boolean => a.source === b.source && a.start <= b.end && b.start <= a.end;

/** All of a short file; else the largest block around the line that is small enough, or the line's neighbours. */
export function partAround(source: Source, index: number): Part {
  if (source.characters <= SHORT_FILE) return wholeOf(source);
  const { lines, path } = source;
  const blocks = isProseFile(path) ? [] : blocksAround(lines, index);
  const parts = blocks.flatMap(({ start, head, end }) => [
    { source, start: Math.min(head, index), end },
    { source, start, end },
  ]);
  const part = parts.findLast((one) => sizeOf(one) <= LARGEST_PART);
  if (part && part.end - part.start > 1) return part;
  const opened = parts[0];
  const opensLargeBlock = !part && opened && blocks[0]?.head === index;
  if (opensLargeBlock) return { ...opened, end: Math.min(opened.end, headOf(source, 2 * LARGEST_PART, index).end) };
  return withNeighbours({ source, start: index, end: index + 1 });
}

/** Takes in only single lines at the same depth, so that no block is cut in two. */
function withNeighbours(part: Part): Part {
  const { lines } = part.source;
  const depthOf = (line: string) => line.length - line.trimStart().length;
  const depth = depthOf(lines[part.start] ?? '');
  const isSingle = (index: number) => {
    const line = lines[index];
    if (line === undefined || isBlank(line) || depthOf(line) !== depth || line.length > LARGEST_PART / 4) return false;
    return !isComment(line) && !/^\s*[)\]}]/.test(line) && depthOf(lines[index + 1] ?? '') <= depth;
  };
  let { start, end } = part;
  while (part.start - start < NEIGHBOURS && isSingle(start - 1)) start--;
  while (end - part.end < NEIGHBOURS && isSingle(end)) end++;
  return { ...part, start, end };
}

/** The lines from `start` on that fit in `characters`. */
export function headOf(source: Source, characters: number, start = 0): Part {
  let end = start;
  for (let room = characters; end < source.lines.length; end++) {
    room -= (source.lines[end]?.length ?? 0) + 1;
    if (room < 0) break;
  }
  return { source, start, end };
}

/** Grows a part until its text occurs once in its file, as an edit of it needs. */
export function madeUnique(part: Part): Part {
  const { lines } = part.source;
  const text = lines.join('\n');
  let { start, end } = part;
  for (let step = 1; start > 0 || end < lines.length; step *= 2) {
    const piece = lines.slice(start, end).join('\n');
    if (text.indexOf(piece) === text.lastIndexOf(piece)) break;
    start = Math.max(0, start - step);
    end = Math.min(lines.length, end + step);
  }
  return { ...part, start, end };
}
