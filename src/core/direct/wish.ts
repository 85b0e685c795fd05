// What can be told from the wording of a request. It knows English verbs only: in another language a request
// is `unclear`, so that both prose and files are taken for an answer, and names and paths are still found.
import { literal } from '../literal';

export type Wish = {
  text: string;
  kind: 'question' | 'change' | 'unclear';
  /** Something is said to be broken, so what the tests expect stands. */
  repairs: boolean;
  /** It asks for failing tests to pass. */
  aboutFailingTests: boolean;
  /** It asks for nothing else, so there is no work if they pass. */
  onlyAboutTests: boolean;
  /** It is about what has changed since the last commit. */
  aboutUncommitted: boolean;
  editsTests: boolean;
  removes: boolean;
  adds: boolean;
  moves: boolean;
  /** It has a second half, which may be about another place. */
  twofold: boolean;
  /** It asks for a command to be run. */
  runs: boolean;
  /** It reaches all that uses a name, and not only its definition. */
  reachesUsers: boolean;
  /** It is about spacing, quotes or comments, which are otherwise kept as they were. */
  aboutStyle: boolean;
  /** It asks for a change and gives an amount, which a setting is likely to hold. */
  setsNumber: boolean;
  renaming?: { from: string; to: string };
};

const CHANGING =
  /\b(add|append|change|convert|correct|create|delete|drop|extract|fix|implement|increase|insert|lower|make|move|raise|reduce|refactor|remove|rename|replace|rewrite|set|should|must|switch|turn|update|use|write)\b/i;
const ASKING =
  /^\W*(what|which|where|why|who|how|is|are|does|did|explain|describe|review|summari[sz]e|tell me|show me|list)\b/i;
const POLITE = /\b(can|could|would|will) you\b|\bplease\b/i;
/** These are orders only where they open a clause. */
const OPENING = /(allow|disable|enable|give|have|let|limit|prevent|put|return|sort|stop|support|throw|wrap)\b/;
const VERB = `(?!should|must)(${CHANGING.source}|${OPENING.source})`;
const ORDER = new RegExp(`(^|[.?!] +|, (and |then )?)${VERB}`, 'i');
const SECOND_ORDER = new RegExp(
  `(, and|;|\\b(also|both|as well|two))\\b|\\band (then )?(in |the )?(?=${VERB})|\\band (in|the) |${VERB}[^]*\\. +${VERB}(?! nothing)`,
  'i',
);
const BROKEN = /\b(fix|bug|wrong(ly)?|broken|fails|failing|crash(es)?|incorrect(ly)?|off by)\b/i;
const FAILING_TESTS =
  /\b(tests?|specs?|pytest)\b.{0,60}\b(fail|pass|red\b|broken|green)|\b(failing|broken|fix the) (\w+ )?tests?\b/i;
const WORDS_FOR_ANY_TESTS =
  /\b(tests?|specs?|pytest|suite|run|fix|find|make|get|(fail|pass)\w*|broken|red|green|bugs?|code|what(ever)?|the[mny]?|an[dy]?|a|all|some|is|are|it|that|to|not|if|again|please)\b/gi;
const UNCOMMITTED = /\b(uncommitted|(un)?staged|(my|the) (recent |latest |local )?(changes|diff)|have I changed)\b/i;
const EDITS_TESTS = /\b(add|write|update|create|extend|adjust|rename|remove|delete)\b[^.]{0,40}\b(tests?|specs?)\b/i;
const AMOUNT =
  /(?<![\w.])\d|\b(an?|one|two|three|five|ten) (second|minute|hour|day|week|month|year|hundred|thousand|million)/i;
const RENAMING = /\b(?:rename|change the name of) (.{1,120}?) (?:to|as) [`'"]?([\w$]+)(?![\w/]|\.\w)/i;
const AROUND_A_NAME =
  /\b(?:in|from|across|throughout) (?:the |all )?\S+|\b(?:the|exported|function|method|variable|constant|class|type|helper|field|everywhere)\b/gi;

/** A request can hold a pasted log, and its orders stand at either end. */
const ENDS = 1500;

export function wishOf(request: string): Wish {
  const text = request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
  const has = (pattern: RegExp) => pattern.test(text);
  const asks = has(ASKING) || has(/[?？](\s|$)/);
  const orders = has(ORDER) || (has(CHANGING) && (!asks || (has(POLITE) && !has(ASKING))));
  return {
    text,
    kind: orders ? 'change' : has(ASKING) || (asks && has(/^[ -~\s]*$/) && !has(POLITE)) ? 'question' : 'unclear',
    repairs: has(BROKEN) || has(FAILING_TESTS),
    aboutFailingTests: has(FAILING_TESTS),
    onlyAboutTests: has(FAILING_TESTS) && !/\p{L}/u.test(text.replace(WORDS_FOR_ANY_TESTS, '')),
    aboutUncommitted: !orders && has(UNCOMMITTED),
    editsTests: has(EDITS_TESTS),
    removes: has(
      /\b(remove|delete|drop|strip|get rid of|erase|inline|unused|no longer|rename|replace|move|extract|refactor|rewrite|simplify|merge|convert)\b/i,
    ),
    adds: has(
      /\b(add|append|create|write|new|insert|extract|split|generate|scaffold|build|implement|give|support|export)\b/i,
    ),
    moves: has(/\b(move|rename|relocate|change the name)\b/i),
    twofold: has(SECOND_ORDER),
    runs: !has(FAILING_TESTS) && has(/(^|[.!?] +|\b(and|then|please|you) )(run|execute|commit|install|git|npm|npx) /i),
    reachesUsers: has(/\b(everywhere|callers?|call sites?|(all|every|its) (uses?|usages?|calls?|users))\b/i),
    aboutStyle: has(
      /\b(comments?|jsdoc|docstrings?|quotes|semicolons?|(re)?format(ting)? th|trailing \w*spaces?|tabs|indent\w*|blank lines?)\b/i,
    ),
    setsNumber: orders && has(AMOUNT),
    renaming: renamingIn(text),
  };
}

/** Of a name in the code, and not of a file. */
function renamingIn(text: string): Wish['renaming'] {
  const [, subject = '', to] = RENAMING.exec(text) ?? [];
  const words = subject.replace(AROUND_A_NAME, ' ').match(/[\w$./]+/g) ?? [];
  const from = words.find((word) => /[a-z][A-Z]|_/.test(word)) ?? words.at(-1);
  return from && to && !/[./]/.test(from) ? { from, to } : undefined;
}

/** Matches `name` where it is not a part of a longer name. */
export const wholeWord = (name: string, flags = ''): RegExp =>
  new RegExp(`(?<![\\p{L}\\d_$])${literal(name)}(?![\\p{L}\\d_$])`, `u${flags}`);

/** Whether the request says `name`, as it is spelled or as separate words. */
export function mentions({ text }: Wish, name: string): boolean {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').split(/[\s_-]+/);
  return wholeWord(name, 'i').test(text) || words.every((word) => word && wholeWord(word, 'i').test(text));
}

/** The words that have the form of a file's path or name, without `./` and a mention's marks. */
export function pathsIn(text: string): string[] {
  const quoted = [...text.matchAll(/["`]([^"`\n]+ [^"`\n]+\.\w{1,8})["`]/g)].map(([, path = '']) => path);
  const words = text.replaceAll('\\', '/').match(/[\p{L}\p{M}\d_.\-/[\]+$]+/gu) ?? [];
  const bare = words.map((word) => word.replace(/^\.\/|[.\]]+$/g, ''));
  const isPath = (word: string) => /\w\/|\.\p{L}\w*$|^[A-Z]\w+file$|^(readme|licen[cs]e|changelog)$/iu.test(word);
  return [...new Set([...quoted, ...bare.filter(isPath)])];
}

export const isTestFile = (path: string): boolean =>
  /(^|\/)(tests?|__tests__|spec|e2e)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*$|(^|\/)tests?\.\w+$/.test(path);

export const isProseFile = (path: string): boolean => /\.(mdx?|markdown|txt|rst|adoc)$/i.test(path);
