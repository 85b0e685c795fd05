// Makes the new text of an excerpt from what the model wrote for it. What the model meant to copy keeps its own
// bytes, and what it would lose by an oversight is named instead.
import { applyHunks, diffLines } from '../../core/diff';
import {
  blocksOf,
  indentOf,
  isBlank,
  isComment,
  namesDefinedIn,
  outermostIndent,
  reindented,
} from '../../core/direct/blocks';
import { type Excerpt, linesOf, textOf } from '../../core/direct/excerpt';
import { isProseFile, mentions, type Wish } from '../../core/direct/wish';
import { someOf } from '../../core/format';
import { isPlaceholder } from '../../core/text/placeholder';
import { isImport, keyOf, splice } from './splice';

/** With a `loss`, `text` is what was written, and should be taken only if the model insists. */
export type Fitted = { text: string; loss?: string };

export function fit(excerpt: Excerpt, written: string, wish: Wish): Fitted {
  const old = linesOf(excerpt.text);
  if (written === excerpt.text) return { text: written };
  const given = linesOf(written);
  const isStandIn = (line: string) => isPlaceholder(line) && !old.some((one) => one.trim() === line.trim());
  const lines = aligned(excerpt, withoutBlankEnds(given.filter((line) => !isStandIn(line))), wish);
  const isExact = wish.aboutStyle || isProseFile(excerpt.path);
  const finish = (result: string[]) => ({ text: textOf(isExact ? result : withCopiesRestored(old, result)) });
  const said = new Set(lines.map(essenceOf));
  const content = old.filter((line) => !isBlank(line));
  const copied = content.filter((line) => said.has(essenceOf(line))).length;

  const lost = isProseFile(excerpt.path) ? [] : lostFrom(old, lines, wish);
  const isFragment = given.some(isStandIn) || !repeatsAnyBlock(old, lines);
  const spliced = lost.length && isFragment && lines.length ? splice(old, lines, wish) : undefined;
  if (spliced) return finish(spliced);
  if (!copied && wish.adds && !wish.removes && lines.length && (isProseFile(excerpt.path) || !namesDefinedIn(old).size))
    return finish([...old, ...(isProseFile(excerpt.path) && old.length ? [''] : []), ...lines]);

  const isStump = lines.length < content.length / 3 && copied < content.length / 3 && !wish.removes;
  const loss = lost.length ? someOf(lost) : (isStump || given.some(isStandIn)) && 'lines that should stay';
  return { ...finish(lines), loss: loss || undefined };
}

const withoutBlankEnds = (lines: string[]) =>
  lines.slice(
    Math.max(
      0,
      lines.findIndex((line) => !isBlank(line)),
    ),
    lines.findLastIndex((line) => !isBlank(line)) + 1,
  );

/** The names, and the list of exports, that are gone though the request does not speak of them. */
function lostFrom(old: readonly string[], lines: readonly string[], wish: Wish): string[] {
  const kept = namesDefinedIn(lines);
  const isWanted = (name: string) => wish.removes && mentions(wish, name);
  const names = [...namesDefinedIn(old)].filter((name) => !kept.has(name) && !isWanted(name));
  const keys = new Set(blocksOf(lines).map((block) => keyOf(lines, block)));
  const text = lines.join('\n');
  const statements = blocksOf(old).flatMap((block) => {
    const [key, head = ''] = [keyOf(old, block), old[block.head]];
    if (key === 'export list') return /\bexports?\b|__main__/.test(text) ? [] : ['the exports'];
    const isNeeded = isImport(head) && !lines.some(isImport) && !wish.removes;
    return isNeeded && !keys.has(key) ? ['the imports'] : [];
  });
  return [...new Set([...names, ...statements])];
}

/** A model that copied an unchanged definition meant to write all of the file. */
function repeatsAnyBlock(old: readonly string[], lines: readonly string[]): boolean {
  const bodies = (some: readonly string[]) =>
    blocksOf(some)
      .filter(({ head }) => !isImport(some[head] ?? ''))
      .map(({ head, end }) => some.slice(head, end).map(essenceOf).join('\n'));
  const known = new Set(bodies(old));
  return bodies(lines).some((body) => known.has(body));
}

/** Gives the lines the excerpt's tabs and depth, and takes off what the model added to make a part look complete. */
function aligned({ text, range }: Excerpt, given: string[], wish: Wish): string[] {
  const old = linesOf(text);
  const usesTabs = (some: readonly string[]) => some.some((line) => line.startsWith('\t'));
  const spaces = Math.min(...given.map((line) => (isBlank(line) ? 0 : indentOf(line).length)).filter(Boolean));
  const retabbed = (line: string) => '\t'.repeat(Math.round(indentOf(line).length / spaces)) + line.trimStart();
  let lines = usesTabs(old) && !usesTabs(given) && !wish.aboutStyle ? given.map(retabbed) : given;
  if (!range) return lines;

  if (!old.some(isImport))
    lines = withoutBlankEnds(lines.filter((line) => !isImport(line) || indentOf(line) || range.from === 1));
  while (depthOf(lines) < depthOf(old) && /^[\s)\]};,]*$/.test(lines.at(-1) ?? 'none')) lines = lines.slice(0, -1);
  const [first = '', second = ''] = lines;
  // Often only the first line loses its indentation.
  const keepsDepth = lines.slice(1).some((line) => indentOf(line) && old.includes(line));
  if (keepsDepth && !indentOf(first) && indentOf(second)) return [indentOf(old[0] ?? '') + first, ...lines.slice(1)];
  const indent = outermostIndent(old);
  const shifted = reindented(lines, indent);
  const endsInList = old.at(-1)?.endsWith(',') && shifted.length && !/[,{[(]$/.test(shifted.at(-1) ?? '');
  return endsInList ? [...shifted.slice(0, -1), `${shifted.at(-1)},`] : shifted;
}

function depthOf(lines: readonly string[]): number {
  const text = lines.join('');
  return (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
}

/** A line without what a copy gets wrong and a program does not mind. */
const essenceOf = (line: string) => line.trim().replaceAll('"', "'").replace(/;$/, '');

/** Puts back the lines that differ only in their quotes or their end, and the comments and gaps that were skipped. */
function withCopiesRestored(old: readonly string[], lines: readonly string[]): string[] {
  const comparable = (some: readonly string[]) =>
    some.map((line) => (isBlank(line) ? '' : indentOf(line) + essenceOf(line)));
  const real = diffLines(comparable(old), comparable(lines)).filter(
    ({ beforeStart, beforeEnd, afterStart, afterEnd }) => {
      const isSkipped = old.slice(beforeStart, beforeEnd).every((line) => isBlank(line) || isComment(line));
      return !(isSkipped && lines.slice(afterStart, afterEnd).every(isBlank));
    },
  );
  return applyHunks([...old], [...lines], real);
}
