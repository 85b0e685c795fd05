// Reads a regular expression in ripgrep's syntax, which also takes JavaScript's lookarounds and back references.
import { POSIX_CLASSES } from '../../workspace/ignore/wildcard';

/** `\d`, `\w` and `\s` stay as letters, because what they stand for depends on the text that is searched. */
export type Member = { source: string } | { shorthand: string };

export type Term =
  | { type: 'character'; value: string; foldCase: boolean }
  | { type: 'class'; members: Member[]; negated: boolean; foldCase: boolean }
  | { type: 'anchor'; value: string }
  | { type: 'reference'; source: string }
  | { type: 'group'; opening: string; branches: Term[][] }
  | { type: 'repeat'; term: Term; least: number; most: number; lazy: boolean };

const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', f: '\f', v: '\v', a: '\x07', e: '\x1b', 0: '\0' };

export const escapeCharacter = (character: string): string =>
  /\w/.test(character) ? character : `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Throws a `SyntaxError` that says what is wrong. `flags` holds some of `i`, `s` and `x`. */
export function parsePattern(pattern: string, flags: string): { term: Term; spansLines: boolean } {
  let rest = pattern;
  let spansLines = flags.includes('s');
  const take = (expected: RegExp) => {
    const found = expected.exec(rest);
    if (found) rest = rest.slice(found[0].length);
    return found;
  };

  function group(opening: string, inherited: string): Term {
    let own = inherited;
    const branches: Term[][] = [[]];
    while (rest && rest[0] !== ')') {
      if (own.includes('x') && take(/^(\s+|#.*)/)) continue;
      const setting = take(/^\(\?(?=[a-zA-Z-])([imsxuUR]*)-?([imsxuUR]*)([:)])/);
      const changed = setting ? [...(own + setting[1])].filter((flag) => !setting[2]?.includes(flag)).join('') : own;
      spansLines ||= changed.includes('s');
      if (setting?.[3] === ')') own = changed;
      else if (!setting && take(/^\|/)) branches.push([]);
      else branches.at(-1)?.push(repeated(setting ? closed('(?:', changed) : atom(own)));
    }
    return { type: 'group', opening, branches };
  }

  function closed(opening: string, active: string): Term {
    const inner = group(opening, active);
    if (!take(/^\)/)) throw new SyntaxError('a ( is not closed');
    return inner;
  }

  function repeated(term: Term): Term {
    const found = take(/^(?:([*+?])|\{(?=,?\d)(\d*)(, ?\d*)?\})(\??)/);
    if (!found) return term;
    const [, sign, from, to, lazy] = found;
    const least = sign ? Number(sign === '+') : Number(from);
    const bound = sign ? (sign === '?' ? '1' : '') : (to?.slice(1).trim() ?? from);
    const most = bound ? Number(bound) : Number.POSITIVE_INFINITY;
    if (most < least) throw new SyntaxError(`the numbers in ${found[0]} are out of order`);
    return repeated({ type: 'repeat', term, least, most, lazy: Boolean(lazy) });
  }

  function atom(active: string): Term {
    const foldCase = active.includes('i');
    const opening = take(/^\((?:\?(?::|<?[=!]|P?<\w+>))?/)?.[0];
    if (opening) return closed(opening.replace('?P', '?'), active);
    if (/^[*+?]/.test(rest)) throw new SyntaxError(`${rest[0]} has nothing to repeat`);
    const anchor = take(/^(?:[$^]|\\[bBAzZ<>])/)?.[0];
    if (anchor) return { type: 'anchor', value: anchor };
    const reference = take(/^\\(?:[1-9]|k<\w+>)/)?.[0];
    if (reference) return { type: 'reference', source: reference };
    if (take(/^\./)) return { type: 'class', members: [active.includes('s') ? ALL : NOT_LF], negated: false, foldCase };
    if (take(/^\[/)) return { type: 'class', negated: Boolean(take(/^\^/)), members: classMembers(), foldCase };
    const named = namedClass();
    if (named) return { type: 'class', members: [named], negated: false, foldCase };
    // Every line is searched with an LF ending, whatever it has on disk.
    take(/^\\r\??(?=\\n)/);
    const value = character();
    spansLines ||= value === '\n';
    return { type: 'character', value, foldCase };
  }

  function classMembers(): Member[] {
    const members: Member[] = [];
    while (!members.length || !take(/^\]/)) {
      if (!rest) throw new SyntaxError('a [ is not closed');
      members.push(posixClass() ?? namedClass() ?? range());
    }
    return members;
  }

  function range(): Member {
    const from = escapeCharacter(character());
    return { source: take(/^-(?!\]|\\[dws]|$)/i) ? `${from}-${escapeCharacter(character())}` : from };
  }

  function posixClass(): Member | undefined {
    const [, not, name = ''] = take(/^\[:(\^?)(\w+):\]/) ?? [];
    const source = POSIX_CLASSES.get(name);
    if (name && !source) throw new SyntaxError(`[:${name}:] is not a class`);
    return source ? { source: `[${not}${source}]` } : undefined;
  }

  function namedClass(): Member | undefined {
    const [, shorthand, letter, short, long] = take(/^\\(?:([dwsh])|(p)(?:(\w)|\{([\w=]+)\}))/i) ?? [];
    if (shorthand) return { shorthand };
    if (!letter) return undefined;
    const source = `\\${letter}{${short ?? long}}`;
    return { source: isValid(source) ? source : `\\${letter}{Script=${long}}` };
  }

  function character(): string {
    const hex = take(/^\\(?:[xuU]\{([\da-fA-F]{1,5})\}|x([\da-fA-F]{2})|u([\da-fA-F]{4}))/);
    if (hex) return String.fromCodePoint(Number.parseInt(hex[1] ?? hex[2] ?? hex[3] ?? '', 16));
    const [, escaped, plain] = take(/^(?:\\(.)|([^\\]))/su) ?? [];
    const value = plain ?? CONTROLS[escaped ?? ''] ?? (/[a-z\d]/i.test(escaped ?? '') ? undefined : escaped);
    if (value === undefined) throw new SyntaxError(`\\${escaped ?? ''} is not an escape`);
    return value;
  }

  const term = group('(?:', flags);
  if (rest) throw new SyntaxError('a ) has no (');
  return { term, spansLines };
}

const ALL: Member = { source: '\\0-\\u{10ffff}' };
const NOT_LF: Member = { source: '\\0-\\t\\v-\\u{10ffff}' };

function isValid(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'v'));
  } catch {
    return false;
  }
}
