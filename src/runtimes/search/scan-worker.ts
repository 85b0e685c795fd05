// The disposable worker that runs patterns over text. It holds nothing between calls.
import { expose } from 'comlink';
import { matchingLines } from './lines';
import { type Parcel, unpack } from './parcel';
import type { Pattern } from './pattern';
import { bestLines, wordCounter } from './words';

export const scanner = {
  /** The files that match. Only the first `room` matches come with their lines. */
  grep(parcel: Parcel, pattern: Omit<Pattern, 'need'>, context: number, room: number) {
    const found = [];
    for (const { path, text, isAscii } of unpack(parcel)) {
      const kind = isAscii ? 'ascii' : 'unicode';
      if (pattern.gates.some((gate) => text.search(gate[kind]) < 0)) continue;
      const { lines, count } = matchingLines(text, pattern[kind], context, room);
      if (count) found.push({ path, lines, count });
      room -= count;
    }
    return found;
  },

  paths: (paths: string[], expressions: RegExp[]) =>
    paths.filter((path) => expressions.some((expression) => expression.test(path))),

  countWords(parcel: Parcel, stems: string[]) {
    const count = wordCounter(stems);
    return Array.from(unpack(parcel), ({ path, text }) => ({ path, length: text.length, uses: count(text) }));
  },

  /** As in a search, no line starts after the last line ending. */
  replace: (text: string, { source, flags }: RegExp, template: string) =>
    text.replace(new RegExp(`(?:(?=[\\s\\S])|(?<=[^\\n]))(?:${source})`, flags), template),

  bestLines: (parcel: Parcel, stems: string[], weights: number[]) =>
    Array.from(unpack(parcel), ({ path, text }) => ({ path, lines: bestLines(text, stems, weights) })),
};

expose(scanner);
