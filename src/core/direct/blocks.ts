// The shape of a text in any language, told from its indentation: blocks, and the names that they define.
// It reads pieces of files and a model's broken code, which a parser would refuse.

/** Line indices from 0, without `end`. `head` is the line that opens it, below its comments and decorators. */
export type Block = { start: number; head: number; end: number };

const LONGEST_HEAD = 300;

const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|static|public|private|protected|final|override|pub(?:\\(\\w+\\))?|get|set) )*';
const NAME = '([\\p{L}_$#][\\p{L}\\d_$]*)';

const KEYWORD = new RegExp(
  `^${MODIFIERS}(?:function\\*?|class|interface|enum|struct|trait|type|def|fn|fun|func(?: \\([^)]*\\))?) +${NAME}`,
  'u',
);
const VARIABLE = new RegExp(`^(?:${MODIFIERS}(?:const|let|var|val) +|(?:module\\.)?exports\\.)${NAME}`, 'u');
const METHOD = new RegExp(`^${MODIFIERS}(?:[\\w<>\\[\\]]+ )?${NAME}\\([^()]*\\)[^;=()]*\\{$`, 'u');
const ASSIGNMENT = /^([\p{L}_][\p{L}\d_.-]*)(?:: *[\w[\], |]+)? *=(?!=)/u;
const KEY = /^["']?([\p{L}_@][\p{L}\d_@./-]*)["']?:(?:\s|$)/u;
const CONTROL = /^(if|else|for|while|switch|catch|try|finally|except|default|with|return|function)$/;

/** Goes on with the block above it, though it is not indented. */
const CONTINUATION = /^([)\]}.?]|\{$|<\/|(else|elif|except|finally|catch|end|fi|done|esac)\b)/;

export const isBlank = (line: string): boolean => !line.trim();

export const isComment = (line: string): boolean => /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|<!--)/.test(line);

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** A `local` name is a variable, which inside a function may come and go. */
export function definitionOn(line: string): { name: string; local: boolean } | undefined {
  const head = line.trim().slice(0, LONGEST_HEAD);
  for (const pattern of [KEYWORD, VARIABLE, METHOD, ASSIGNMENT, KEY]) {
    const name = pattern.exec(head)?.[1];
    if (name && !CONTROL.test(name)) return { name, local: pattern === VARIABLE || pattern === ASSIGNMENT };
  }
  return undefined;
}

/** Functions, classes, methods and keys at any depth, and variables at the outermost. */
export function namesDefinedIn(lines: readonly string[]): Set<string> {
  const outermost = outermostIndent(lines).length;
  const names = new Set<string>();
  for (const line of lines) {
    const defined = definitionOn(line);
    if (defined && (!defined.local || indentOf(line).length === outermost)) names.add(defined.name);
  }
  return names;
}

export function outermostIndent(lines: readonly string[]): string {
  const indents = lines.filter((line) => !isBlank(line)).map(indentOf);
  return indents.reduce((least, indent) => (indent.length < least.length ? indent : least), indents[0] ?? '');
}

/** The block that `head` opens: the lines indented below it, and those that close it. */
export function blockFrom(lines: readonly string[], head: number): Block {
  const depth = indentOf(lines[head] ?? '').length;
  let end = head + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isBlank(line)) continue;
    const own = indentOf(line).length;
    if (own < depth || (own === depth && !CONTINUATION.test(line.trim()))) break;
    end = at + 1;
  }
  let start = head;
  const belongsAbove = (line: string) => isComment(line) || /^\s*(@\w|#\[)/.test(line);
  while (start > 0 && belongsAbove(lines[start - 1] ?? '')) start--;
  return { start, head, end };
}

/** The outermost blocks, in order. Blank lines and comments that stand alone are in none. */
export function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isBlank(line) || isComment(line) || /^\s*(@\w[^{;]*|#\[.*)$/.test(line)) continue;
    const block = blockFrom(lines, at);
    blocks.push({ ...block, start: Math.max(block.start, blocks.at(-1)?.end ?? 0) });
    at = block.end - 1;
  }
  return blocks;
}

/** The blocks that hold a line, the innermost first. A comment belongs to the block below it. */
export function blocksAround(lines: readonly string[], index: number): Block[] {
  let first = index;
  while (isComment(lines[first] ?? '') && !isBlank(lines[first + 1] ?? '')) first++;
  const found: Block[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (let at = first; at >= 0 && depth > 0; at--) {
    const line = lines[at] ?? '';
    const own = indentOf(line).length;
    if (isBlank(line) || own >= depth || CONTINUATION.test(line.trim()) || (at < first && isComment(line))) continue;
    const block = blockFrom(lines, at);
    if (block.end > index) found.push(block);
    depth = own;
  }
  return found;
}

/** Moves the lines left or right, so that the outermost have this indentation. */
export function reindented(lines: readonly string[], indent: string): string[] {
  const old = outermostIndent(lines);
  return lines.map((line) => (isBlank(line) ? line : indent + line.slice(old.length)));
}
