// Asked for a whole file, a small model often writes only what it changed. This puts each such definition in the
// place of the one with the same name. Nothing is placed by likeness.
import { type Block, blockFrom, blocksOf, definitionOn, indentOf, isBlank, reindented } from '../../core/direct/blocks';
import type { Wish } from '../../core/direct/wish';

const IMPORT = /^\s*(import\b|from \S+ import\b|(const|let|var) [^=]+= *require\()/;
const EXPORT_LIST = /^(export (\{|default \w+;?$)|module\.exports *=|if __name__)/;

export const isImport = (line: string): boolean => IMPORT.test(line);

/** What tells a block from its neighbours, whatever its body. */
export function keyOf(lines: readonly string[], { head, end }: Block): string {
  const line = (lines[head] ?? '').trim();
  const source = /['"][^'"]+['"]/.exec(lines.slice(head, end).join('\n'))?.[0].slice(1, -1);
  if (IMPORT.test(line)) return `import ${source ?? line.split(' ')[1]}`;
  if (EXPORT_LIST.test(line)) return source && line.includes(' from ') ? `export ${source}` : 'export list';
  return definitionOn(line)?.name ?? line;
}

const hasMembers = (line: string) =>
  /\b(class|interface|impl)\b|^\s*\{$|(=|:) *\{$|^\s*[\w.-]+:$/.test(line) && !/^\s*(else|try|finally)\b/.test(line);

/** `old` with the blocks of `written` in their places, or undefined if one of them has none. */
export function splice(old: readonly string[], written: readonly string[], wish: Wish): string[] | undefined {
  let lines = [...old];
  for (const block of blocksOf(written)) {
    const next = place(lines, written, block, wish);
    if (!next) return undefined;
    lines = next;
  }
  return lines;
}

function place(lines: string[], written: readonly string[], block: Block, wish: Wish): string[] | undefined {
  const key = keyOf(written, block);
  const own = written.slice(block.start, block.end);
  const head = written[block.head] ?? '';
  const oldKey = wish.renaming?.to === key ? wish.renaming.from : key;
  const outer = blocksOf(lines);
  const inner = lines.flatMap((line, at) => (definitionOn(line)?.name === oldKey ? [blockFrom(lines, at)] : []));
  const matches = outer.filter((one) => keyOf(lines, one) === oldKey);
  const [target, ambiguous] = matches.length ? matches : inner;
  if (ambiguous) return undefined;
  if (target) return replace(lines, target, written, block, wish);

  const indent = indentOf(lines[outer[0]?.head ?? 0] ?? '');
  if (IMPORT.test(head)) {
    const lastImport = outer.findLast((one) => IMPORT.test(lines[one.head] ?? ''));
    return lastImport ? lines.toSpliced(lastImport.end, 0, ...own) : [...own, '', ...lines];
  }
  if (!definitionOn(head) || !(wish.adds || wish.kind === 'unclear')) return undefined;
  const above = outer.findLast((one) => !EXPORT_LIST.test(lines[one.head] ?? ''));
  const isSpaced = own.length > 1 || lines.some(isBlank);
  return lines.toSpliced(above?.end ?? 0, 0, ...(isSpaced ? [''] : []), ...reindented(own, indent));
}

function replace(lines: string[], target: Block, written: readonly string[], block: Block, wish: Wish) {
  const oldHead = lines[target.head] ?? '';
  const fresh = reindented(written.slice(block.start, block.end), indentOf(oldHead));
  const headAt = block.head - block.start;
  if (oldHead.startsWith('export ') && !fresh[headAt]?.startsWith('export ')) fresh[headAt] = `export ${fresh[headAt]}`;
  const start = headAt ? target.start : target.head;
  if (!hasMembers(oldHead) || fresh.length - headAt < 2)
    return lines.toSpliced(start, target.end - start, ...withComma(fresh, lines[target.end - 1]));

  // A class or an object may itself hold only the members that changed.
  const closing = oldHead.trimEnd().endsWith('{') ? 1 : 0;
  const members = splice(
    lines.slice(target.head + 1, target.end - closing),
    fresh.slice(headAt + 1, fresh.length - closing),
    wish,
  );
  return members && lines.toSpliced(target.head, target.end - closing - target.head, fresh[headAt] ?? '', ...members);
}

/** The last line ends with a comma if the line that it replaces did. */
function withComma(lines: string[], oldLast = ''): string[] {
  const last = (lines.at(-1) ?? '').replace(/,$/, '');
  return [...lines.slice(0, -1), oldLast.endsWith(',') ? `${last},` : last];
}
