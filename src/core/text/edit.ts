// One edit of a text: picks among the matches, and splices so that all outside them stays as it was.
import { MB } from '../bytes';
import type { Hunk } from '../diff';
import { Failure } from '../failure';
import { formatCount, formatSize, plural, someOf } from '../format';
import { endingOf, endingsIn, splitLines, toLf } from './lines';
import { findMatches, type Match } from './match';
import { explainMiss } from './nearest';
import { adopt } from './rewrite';

export const LARGEST_EDITED = 64 * MB;

export type Edit = { old: string; wanted: string; occurrence?: number; all?: boolean };

/** `hunks` are the lines that each replacement touched; two may share a line. */
export type Edited = { text: string; hunks: Hunk[] };

/** `allowed` limits where it may match, by offsets into the text with LF endings. */
export function editText(original: string, edit: Edit, allowed?: (match: Match) => boolean): Edited {
  const [text, old, wanted] = [toLf(original), toLf(edit.old), toLf(edit.wanted)];
  if (edit.old === edit.wanted)
    throw new Failure('invalid', 'old_content and new_content are the same: nothing to do.');
  if (!old && text) {
    throw new Failure('invalid', 'old_content is empty. To insert, give a line next to the place, and repeat it.');
  }
  const matches = old ? findMatches(text, old, wanted, allowed) : [{ start: 0, end: 0, replacement: () => wanted }];
  if (!matches.length) throw new Failure('not_found', `old_content was not found. ${explainMiss(text, old, wanted)}`);
  if (
    /^\d+: .*\n\d+: /.test(wanted) &&
    !/^\d+:/m.test(old) &&
    !/^\d+: /m.test(text) &&
    wanted.startsWith(`${lineCounter(text)(matches[0]?.start ?? 0) + 1}: `)
  ) {
    throw new Failure(
      'invalid',
      'new_content has the line numbers of read_file, which are not in the file. Leave them out.',
    );
  }
  const chosen = choose(text, matches, edit);
  if (text.length + chosen.length * (wanted.length - old.length) > LARGEST_EDITED) {
    throw new Failure('too_large', `The edit would make the file larger than ${formatSize(LARGEST_EDITED)}.`);
  }

  // An edit that differs in nothing but line endings is about them.
  const withEndings = old === wanted ? () => edit.wanted : endingFitter(original);
  const offsetOf = offsetsInto(original);
  const lineAt = lineCounter(text);
  const parts: string[] = [];
  const hunks: Hunk[] = [];
  let [copied, growth] = [0, 0];
  for (const match of chosen) {
    const [start, end, replacement] = [offsetOf(match.start), offsetOf(match.end), match.replacement()];
    parts.push(original.slice(copied, start), withEndings(replacement, start, end));
    copied = end;
    const hunk = touchedLines(text.slice(match.start, match.end), replacement, lineAt(match.start), growth);
    growth = hunk.afterEnd - hunk.beforeEnd;
    hunks.push(hunk);
  }
  return { text: parts.join('') + original.slice(copied), hunks };
}

/** Puts `added` below the line `after` (from 1; 0 is the top) as whole lines, with the ending of their neighbour. */
export function insertLines(original: string, after: number, added: string): Edited {
  const lines = splitLines(original);
  if (after > lines.length) {
    throw new Failure('invalid', `The file has ${plural(lines.length, 'line')}, so there is no line ${after}.`);
  }
  const above = lines.slice(0, after).join('');
  const ending = endingOf(lines[Math.max(0, after - 1)] ?? '') || (endingsIn(original)[0] ?? '\n');
  const fresh = toLf(added).replace(/\n$/, '').split('\n');
  // A file without a final newline stays so.
  const piece = above && !endingOf(above) ? ending + fresh.join(ending) : fresh.join(ending) + ending;
  return {
    text: above + piece + original.slice(above.length),
    hunks: [{ beforeStart: after, beforeEnd: after, afterStart: after, afterEnd: after + fresh.length }],
  };
}

function choose(text: string, matches: Match[], { occurrence, all }: Edit): Match[] {
  let reached = 0;
  const apart = matches.filter(({ start, end }) => {
    if (start < reached) return false;
    reached = end;
    return true;
  });
  if (all && (occurrence ?? 1) === 1) return apart;
  if (all) throw new Failure('invalid', 'Give either occurrence or replace_all, not both.');
  const picked = matches[(occurrence ?? 1) - 1];
  if (picked && (occurrence || matches.length === 1)) return [picked];
  const lineAt = lineCounter(text);
  const lines = someOf(
    matches.map(({ start }) => String(lineAt(start) + 1)),
    20,
  );
  const found =
    matches.length === 1 ? `once, at line ${lines}` : `${formatCount(matches.length)} times, at lines ${lines}`;
  const advice = occurrence
    ? `There is no occurrence ${occurrence}.`
    : 'Add lines around it to make it unique, or set occurrence (from 1) or replace_all.';
  throw new Failure('invalid', `old_content occurs ${found}. ${advice}`);
}

/** The line, from 0, of offsets that are asked for in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let line = 0;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; line++) next = text.indexOf('\n', next + 1);
    return line;
  };
}

/** Turns rising offsets into the text with LF endings into offsets into `original`. */
function offsetsInto(original: string): (offset: number) => number {
  let dropped = 0;
  let next = original.indexOf('\r\n');
  return (offset) => {
    for (; next >= 0 && next < offset + dropped; dropped++) next = original.indexOf('\r\n', next + 2);
    return offset + dropped;
  };
}

/** Gives a replacement the endings of the lines that it replaces. Its places must come in rising order. */
function endingFitter(original: string): (replacement: string, start: number, end: number) => string {
  const [usual = '\n', another] = endingsIn(original);
  if (!another) return (replacement) => (usual === '\n' ? replacement : replacement.replaceAll('\n', usual));
  const endings = original.matchAll(/\r\n?|\n/g);
  let next = { index: -1, ending: usual };
  return (replacement, start, end) => {
    while (next.index < end - 1) {
      const { value } = endings.next();
      next = value
        ? { index: value.index + value[0].length - 1, ending: value[0] }
        : { ...next, index: original.length };
    }
    // The last line of both is completed, so that it has an ending to compare and to pass on.
    const replaced = original.slice(start, end);
    if (/[\r\n]$/.test(replaced)) return adopt(replaced, replacement);
    return adopt(replaced + next.ending, `${replacement}\n`).replace(/(\r\n?|\n)$/, '');
  };
}

/** Without the lines at either end that the replacement repeats. */
function touchedLines(replaced: string, replacement: string, line: number, growth: number): Hunk {
  const [before, after] = [replaced.split('\n'), replacement.split('\n')];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    beforeStart: line + head,
    beforeEnd: line + before.length - tail,
    afterStart: line + growth + head,
    afterEnd: line + growth + after.length - tail,
  };
}
