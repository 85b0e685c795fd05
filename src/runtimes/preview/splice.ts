// Makes many changes to a text in one pass.

/** Without `end` it is an insertion. Of those at one place, a lower `rank` comes first. */
export type Splice = { start: number; end?: number; text: string; rank?: number };

/** The ranges must not overlap. */
export function splice(source: string, splices: readonly Splice[]): string {
  let from = 0;
  const inOrder = splices.toSorted((a, b) => a.start - b.start || (a.rank ?? 0) - (b.rank ?? 0));
  const parts = inOrder.map(({ start, end = start, text }) => {
    const untouched = source.slice(from, start);
    from = end;
    return untouched + text;
  });
  return parts.join('') + source.slice(from);
}
