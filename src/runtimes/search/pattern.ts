// Turns a search pattern into JavaScript regular expressions, and into the text that every match must hold.
import { Failure, messageOf } from '../../core/failure';
import { formatCount } from '../../core/format';
import { toLf } from '../../core/text/lines';
import { ANYTHING, type Need } from '../../workspace/cache/trigrams';
import { escapeCharacter, type Member, parsePattern, type Term } from './pattern-parser';

const LONGEST_PATTERN = 10_000;
const MOST_COPIES = 64;

export type PatternOptions = { literal?: boolean; ignoreCase?: boolean; wholeWord?: boolean; multiline?: boolean };

/** `\w`, `\d` and `\b` know all scripts, as ripgrep's do. That is slow, so ASCII text has an expression of its own. */
type Expressions = { ascii: RegExp; unicode: RegExp };

export type Pattern = Expressions & {
  need: Need;
  /** Quick tests that every file with a match passes. */
  gates: Expressions[];
};

/** `copiesLeft` counts down as repeats are written out. */
type Target = { ascii: boolean; spansLines: boolean; mixedCase: boolean; copiesLeft: number };

type Repeat = Term & { type: 'repeat' };

const WORD = '[\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}]';

/** Throws a `SyntaxError` for a broken pattern. Compiling is cheap; running it may never end. */
export function compilePattern(pattern: string, options: PatternOptions = {}): Pattern {
  if (pattern.length > LONGEST_PATTERN) {
    throw new Failure('too_large', `A pattern may have at most ${formatCount(LONGEST_PATTERN)} characters.`);
  }
  const source = options.literal ? toLf(pattern).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : pattern;
  const { term, spansLines } = parsePattern(source, (options.ignoreCase ? 'i' : '') + (options.multiline ? 's' : ''));
  const folds = new Set(foldsIn(term));
  const build = (whole: Term, ascii: boolean, wholeWord = false) => {
    const body = sourceOf(whole, { ascii, spansLines, mixedCase: folds.size > 1, copiesLeft: MOST_COPIES });
    const word = ascii ? '\\w' : WORD;
    const flags = `gv${ascii ? 'm' : ''}${folds.has(false) ? '' : 'i'}`;
    try {
      return new RegExp(wholeWord ? `(?<!${word})${body}(?!${word})` : body, flags);
    } catch (error) {
      throw new SyntaxError(messageOf(error).split(': ').at(-1)?.toLowerCase());
    }
  };
  const need = needOf(term);
  const gate = new RegExp([...longestText(need)].map(escapeCharacter).join(''), folds.has(true) ? 'iv' : 'v');
  const gates = [{ ascii: gate, unicode: gate }];
  const trimmed = withShortestStart(term);
  if (trimmed) gates.push({ ascii: build(trimmed, true), unicode: build(trimmed, false) });
  return { ascii: build(term, true, options.wholeWord), unicode: build(term, false, options.wholeWord), need, gates };
}

const isSingle = ({ type }: Term) => type === 'class' || type === 'character';

/** A text holds `\w+X` just when it holds `\wX`, which is found without reading each word again from each letter. */
function withShortestStart(term: Term): Term | undefined {
  if (term.type !== 'group') return undefined;
  const isLoose = (first?: Term): first is Repeat =>
    first?.type === 'repeat' && isSingle(first.term) && first.most > first.least;
  if (!term.branches.some(([first]) => isLoose(first))) return undefined;
  const branches = term.branches.map((terms) => {
    const [first] = terms;
    return isLoose(first) ? terms.with(0, { ...first, most: first.least }) : terms;
  });
  return { ...term, branches };
}

function foldsIn(term: Term): boolean[] {
  if (term.type === 'group') return term.branches.flat().flatMap(foldsIn);
  if (term.type === 'repeat') return foldsIn(term.term);
  return 'foldCase' in term ? [term.foldCase] : [];
}

function sourceOf(term: Term, target: Target): string {
  const cased = (source: string, foldCase: boolean) => (target.mixedCase && foldCase ? `(?i:${source})` : source);
  switch (term.type) {
    case 'character':
      return cased(escapeCharacter(term.value), term.foldCase);
    case 'class': {
      const members = term.members.map((member) => memberSource(member, target)).join('');
      const set = `[${term.negated ? '^' : ''}${members}]`;
      return cased(target.spansLines ? set : `[${set}--\\n]`, term.foldCase);
    }
    case 'anchor':
      return anchorSource(term.value, target);
    case 'reference':
      return `(?:${term.source})`;
    case 'group':
      return `${term.opening}${term.branches.map((terms) => terms.map((one) => sourceOf(one, target)).join('')).join('|')})`;
    case 'repeat':
      return repeatSource(term, target);
  }
}

/** V8 skips ahead only over what is written out: it finds `\d\d\d\d` ten times sooner than `\d{4}`. */
function repeatSource({ term, least, most, lazy }: Repeat, target: Target): string {
  const one = `(?:${sourceOf(term, target)})`;
  const copies = isSingle(term) && least <= target.copiesLeft ? least : 0;
  target.copiesLeft -= copies;
  const rest = `${one}{${least - copies},${Number.isFinite(most) ? most - copies : ''}}${lazy ? '?' : ''}`;
  return one.repeat(copies) + (copies && most === copies ? '' : rest);
}

function memberSource(member: Member, { ascii }: Target): string {
  if ('source' in member) return member.source;
  const wide: Record<string, string> = ascii ? {} : { w: WORD, W: `[^${WORD}]`, d: '\\p{Nd}', D: '\\P{Nd}' };
  return { ...wide, h: '[\\t ]', H: '[^\\t ]' }[member.shorthand] ?? `\\${member.shorthand}`;
}

function anchorSource(anchor: string, { ascii }: Target): string {
  const word = ascii ? '\\w' : WORD;
  const [start, end] = [`(?<!${word})(?=${word})`, `(?<=${word})(?!${word})`];
  if (anchor === '\\<' || anchor === '\\>') return anchor === '\\<' ? start : end;
  if (anchor === '\\b' || anchor === '\\B') return ascii ? anchor : `(?${anchor === '\\b' ? ':' : '!'}${start}|${end})`;
  // JavaScript's own anchors would also stop at U+2028.
  if (anchor === '^' || anchor === '\\A') return ascii ? '^' : '(?<=^|\\n)';
  return ascii ? '$' : '(?=$|\\n)';
}

/** The longest text that is needed whichever way the pattern matches. */
function longestText(need: Need): string {
  if (typeof need === 'string') return need;
  const parts = 'all' in need ? need.all : need.any.length === 1 ? need.any : [];
  return parts.map(longestText).reduce((longest, text) => (text.length > longest.length ? text : longest), '');
}

function needOf(term: Term): Need {
  if (term.type === 'repeat') return term.least > 0 ? needOf(term.term) : ANYTHING;
  if (term.type !== 'group' || term.opening.endsWith('!')) return ANYTHING;
  return { any: term.branches.map(needOfSequence) };
}

function needOfSequence(terms: readonly Term[]): Need {
  const all: Need[] = [];
  let run = '';
  for (const term of terms) {
    // The filter folds the case of ASCII only.
    const isPlain = term.type === 'character' && !(term.foldCase && /(?![a-zA-Z])\p{Cased}/u.test(term.value));
    if (isPlain) run += term.value;
    else {
      all.push(run, needOf(term));
      run = '';
    }
  }
  return { all: [...all, run].filter((need) => need !== ANYTHING && need !== '') };
}
