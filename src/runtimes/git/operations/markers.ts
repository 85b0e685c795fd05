// Merges the lines of a file as git does, with markers around those that conflict.
import type { Bytes } from '../../../core/bytes';
import { diffLines } from '../../../core/diff';
import { fromBinary, toBinary } from '../../shell/lossless';

/** A stretch of the base, and what each side has in its place. */
type Region = { start: number; end: number; ours: string[]; theirs: string[]; isConflict: boolean };

/** Git joins conflicts that have no more lines than this between them. */
const NEAR_LINES = 3;

/** One character for each byte, so that any encoding comes out as it went in. */
const linesOf = (bytes: Bytes): string[] => toBinary(bytes).match(/[^\n]*\n|[^\n]+/g) ?? [];

export function hasMarkers(bytes: Bytes): boolean {
  const text = toBinary(bytes);
  const start = text.search(/^<{7} /m);
  return start >= 0 && /^={7}$/m.test(text.slice(start));
}

/** Edits that overlap or touch make one region. */
function regionsOf(base: string[], ours: string[], theirs: string[]): Region[] {
  const edits = [ours, theirs].flatMap((lines, side) => diffLines(base, lines).map((hunk) => ({ ...hunk, side })));
  const groups: { start: number; end: number; edits: typeof edits }[] = [];
  for (const edit of edits.sort((a, b) => a.beforeStart - b.beforeStart)) {
    const last = groups.at(-1);
    if (!last || edit.beforeStart > last.end)
      groups.push({ start: edit.beforeStart, end: edit.beforeEnd, edits: [edit] });
    else {
      last.end = Math.max(last.end, edit.beforeEnd);
      last.edits.push(edit);
    }
  }
  return groups.map(({ start, end, edits: inside }) => {
    const [mine, other] = [ours, theirs].map((lines, side) => {
      const own = inside.filter((edit) => edit.side === side);
      const [first, last] = [own[0], own.at(-1)];
      return (
        first && last && lines.slice(first.afterStart - first.beforeStart + start, last.afterEnd + end - last.beforeEnd)
      );
    });
    const isConflict = Boolean(mine && other && mine.join('') !== other.join(''));
    return { start, end, isConflict, ours: mine ?? other ?? [], theirs: other ?? [] };
  });
}

function joinNear(regions: Region[], base: string[]): Region[] {
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    if (!last?.isConflict || !region.isConflict || region.start - last.end > NEAR_LINES) joined.push(region);
    else {
      const between = base.slice(last.end, region.start);
      last.ours = last.ours.concat(between, region.ours);
      last.theirs = last.theirs.concat(between, region.theirs);
      last.end = region.end;
    }
  }
  return joined;
}

/** Lines with which both sides begin or end stay outside the markers. */
function marked({ ours, theirs }: Region, name: string, ending: string): string {
  const shorter = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shorter && ours[head] === theirs[head]) head++;
  while (head + tail < shorter && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const inside = (lines: string[]) => {
    const text = lines.slice(head, lines.length - tail).join('');
    return !text || text.endsWith('\n') ? text : text + ending;
  };
  const conflict = `<<<<<<< HEAD${ending}${inside(ours)}=======${ending}${inside(theirs)}>>>>>>> ${name}${ending}`;
  return ours.slice(0, head).join('') + conflict + ours.slice(ours.length - tail).join('');
}

/** `name` is what the other side is called. */
export function mergeLines(base: Bytes, ours: Bytes, theirs: Bytes, name: string) {
  const [old, mine, other] = [linesOf(base), linesOf(ours), linesOf(theirs)];
  const ending = [mine, other].every(([first]) => first?.endsWith('\r\n') ?? true) ? '\r\n' : '\n';
  const label = toBinary(new TextEncoder().encode(name));
  const regions = joinNear(regionsOf(old, mine, other), old);
  let [text, at] = ['', 0];
  for (const region of regions) {
    text += old.slice(at, region.start).join('');
    text += region.isConflict ? marked(region, label, ending) : region.ours.join('');
    at = region.end;
  }
  const bytes = fromBinary(text + old.slice(at).join(''));
  return { bytes, hasConflict: regions.some(({ isConflict }) => isConflict) };
}
