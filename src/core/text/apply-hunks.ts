// Places a patch's hunks in a text. Each is an edit of whole lines, so it is matched and spliced as any edit is.
import { Failure } from '../failure';
import { someOf } from '../format';
import { editText, insertLines } from './edit';
import { countLines, endingOf, endingsIn, splitLines, toLf, withoutEnding } from './lines';
import { findMatches, type Match } from './match';
import { explainMiss } from './nearest';
import type { PatchHunk } from './patch';

/** `line` is from 0. */
type Place = { start: number; end: number; line: number };

/** Fails with `not_found` or `invalid`, naming the hunk, if one has no certain place. */
export function applyHunks(original: string, hunks: readonly PatchHunk[]): string {
  // A patch's last line always ends, so the file's is made to, until the hunks are in.
  const added = original && !endingOf(original) ? (endingsIn(original)[0] ?? '\n') : '';
  let text = original + added;
  /** The line, from 0, up to which the hunks so far have come. */
  let reached = 0;
  const linesAtFirst = countLines(original);
  for (const [index, hunk] of hunks.entries()) {
    const { old, wanted, anchors } = hunk;
    const flat = toLf(text);
    const lines = splitLines(flat);
    const anchorLine = followAnchors(lines, anchors, reached);
    const statedLine = hunk.line === undefined ? undefined : hunk.line + lines.length - linesAtFirst;
    const name = hunks.length > 1 ? `Hunk ${index + 1}` : 'The hunk';
    if (!old) {
      if (anchors.length && anchorLine === undefined) {
        throw new Failure('not_found', `${name} is to go below "${anchors.at(-1)}", which was not found.`);
      }
      const after = anchorLine === undefined || hunk.endsFile ? (statedLine ?? lines.length) : anchorLine + 1;
      text = insertLines(text, after, wanted).text;
      continue;
    }

    const from = lines.slice(0, anchorLine ?? reached).join('').length;
    const isAhead = ({ start, end }: Match) => (anchorLine === undefined ? start >= from : end > from);
    const ahead = placesOf(flat, hunk, isAhead);
    // Hunks may come out of order, but one that names its function belongs nowhere above that.
    const places = ahead.length || anchorLine !== undefined ? ahead : placesOf(flat, hunk, () => true);
    if (!places.length) {
      const where = anchorLine === undefined ? '' : ` below line ${anchorLine + 1}`;
      throw new Failure('not_found', `${name} was not found${where}. ${explainMiss(flat, old, wanted)}`);
    }
    // The format takes the first match below the hunk before. That is a guess only if nothing led there.
    const isLed = anchors.length ? anchorLine !== undefined : hunks.length > 1 && ahead.length > 0;
    const place =
      places.find(({ line }) => line + 1 === statedLine) ??
      places.find(({ end }) => hunk.endsFile && !flat.slice(end).trim()) ??
      (isLed || places.length === 1 ? places[0] : undefined);
    if (!place) {
      const numbers = someOf(places.map(({ line }) => String(line + 1)));
      throw new Failure('invalid', `${name} fits at lines ${numbers}. Add lines of context to make it unique.`);
    }
    reached = place.line + countLines(old);
    if (old === wanted) continue;
    const edited = editText(text, { old, wanted }, ({ start }) => start === place.start);
    text = edited.text;
    reached = edited.hunks[0]?.afterEnd ?? reached;
  }
  return added ? withoutEnding(text) : text;
}

/** The line of the last anchor, from 0. A model may give only a part of a line, such as a function's name. */
function followAnchors(lines: string[], anchors: string[], from: number): number | undefined {
  let found: number | undefined;
  for (const anchor of anchors) {
    const start = found ?? from;
    const exact = lines.findIndex((line, at) => at >= start && line.trim() === anchor);
    const above = lines.findLastIndex((line, at) => at < start && line.trim() === anchor);
    const partial = lines.findIndex((line, at) => at >= start && line.includes(anchor));
    // Each hunk inside one function repeats its name, which the hunks before have passed.
    if (exact >= 0) found = exact;
    else if (above >= 0 && found === undefined) found = Math.max(above, start - 1);
    else if (partial >= 0) found = partial;
    else return undefined;
  }
  return found;
}

/** The matches that start a line and are `allowed`, in order. */
function placesOf(flat: string, { old, wanted }: PatchHunk, allowed: (match: Match) => boolean): Place[] {
  const startsLine = ({ start }: Match) => start === 0 || flat[start - 1] === '\n';
  let [line, counted] = [0, 0];
  return findMatches(flat, old, wanted, (match) => startsLine(match) && allowed(match)).map(({ start, end }) => {
    line += countLines(flat.slice(counted, start));
    counted = start;
    return { start, end, line };
  });
}
