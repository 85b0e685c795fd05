// How much of one call's change to a file is left once the person has left out hunks, or edited.
import { diffLines, type Hunk } from '../diff';
import { mapLine } from '../line-map';

/** Each is the file's lines: before the call, after it, as the review showed them, and as the person left them. */
export type Versions = { before: string[]; after: string[]; proposed: string[]; chosen: string[] };

/** Undefined if the person touched none of the call's lines. */
export function leftOutOf({ before, after, proposed, chosen }: Versions, edited: boolean): 'all' | 'part' | undefined {
  const laterCalls = diffLines(after, proposed);
  const altered = diffLines(proposed, chosen);
  const own = diffLines(before, after);
  const touched = own.filter(({ afterStart, afterEnd }) => {
    const [start, end] = [mapLine(laterCalls, afterStart), mapLine(laterCalls, afterEnd)];
    return altered.some((hunk) => meets(hunk, start, end));
  });
  if (!touched.length) return undefined;
  return touched.length === own.length && !edited ? 'all' : 'part';
}

/** Lines that were only removed leave an empty range, which meets what begins or ends at it. */
const meets = ({ beforeStart, beforeEnd }: Hunk, start: number, end: number) =>
  start === end ? beforeStart <= start && start <= beforeEnd : beforeStart < end && start < beforeEnd;
