// Ranks the parts of files against a request: by its rarer words, and above all by the names that it spells out.
import { definitionOn, indentOf, isComment } from '../../core/direct/blocks';
import { type Wish, wholeWord } from '../../core/direct/wish';
import { nameOf, type Path } from '../../core/path';
import { stemsOf, wordCounter } from '../search/words';
import { linesIn, type Part, partAround, sizeOf } from './parts';
import type { Project, Source } from './project';
import { standingOf } from './standing';

const RANKED_FILES = 40;
const MOST_TERMS = 8;
const MOST_HOLDERS = 30;
const LINES_TRIED = 12;
const LONGEST_LINE = 1000;

/** The factors for a word in a name that is being defined, and for a file whose whole name the request says. */
const IN_NAME = 1.3;
const FILE_SAID = 1.25;
/** The factor for a line that gives an amount where the request does too. It counts twice for the name that it sets. */
const BESIDE_AMOUNT = 1.35;
const AMOUNT = /([=:,(]|\|\||\?\?|[<>]) *["']?-?(?![01]\b(?!\.| \*))\d[\d_.]*(?![\w%])/;

/** Words that say what to do, and not where. */
const ORDERS =
  /\b(add|also|always|answer|any|been|bug|but|change|code|correct|currently|digits|else|every|everywhere|file|find|fix|function|give|gives|has|have|instead|into|its|just|keep|make|many|must|need|not|nothing|now|only|please|project|raise|rather|remove|rename|right|set|so|still|tests?|than|them|then|they|too|update|used?|want|working|written|wrong|would)\b|\bto \d[\d.,]*/gi;

/** A request says these of the code that it wants, and they stand in every file. */
const KEYWORDS = /^(throw|error|typ|type|return|valu|class|method|export|import|const|string|number|plain|new)$/;

const NAME_LIKE = /[\p{L}_$][\p{L}\d_$]*(?:\.[\p{L}_$][\p{L}\d_$]*)*\(?/gu;
const QUOTED = /(?<!\w)(?:"([^"\n]{2,120})"|`([^`\n]{2,120})`|'([^'\n]{2,120})'|“([^”\n]{2,120})”)(?!\w)/g;

/** Text that the request spells exactly, with the files that have it. */
export type Term = { text: string; pattern: RegExp; holders: Path[] };

/** `gains` has one number for each stem and then each term, so that two parts can be told to cover different words. */
export type Scored = { part: Part; gains: number[]; score: number };

export type Query = Awaited<ReturnType<typeof queryFor>>;

/** `text` is the request without the paths that it names. */
export async function queryFor(project: Project, wish: Wish, text: string) {
  const quoted = [...text.matchAll(QUOTED)].map((match) => match.slice(1).find(Boolean) ?? '');
  const names = (text.match(NAME_LIKE) ?? []).filter(
    (word) => /\p{Ll}\p{Lu}|_|\p{L}\d|\w\w\.\w|\($/u.test(word) && !/^(Type|Range|Value|Key|Runtime)Error/.test(word),
  );
  const spelled = [wish.renaming?.from ?? [], quoted, names].flat().map((term) => term.replace(/\(\)?$/, ''));
  const terms: Term[] = [];
  for (const term of [...new Set(spelled)].slice(0, MOST_TERMS)) {
    const holders = await project.holders(term);
    if (holders.length) terms.push({ text: term, pattern: wholeWord(term), holders });
  }
  const stems = stemsOf(text.replace(ORDERS, ' '));
  const standing = (path: Path) => standingOf(path, wish);
  const { paths, weights: rarities } = await project.rank(stems, RANKED_FILES, standing);
  const weights = rarities.map((rarity, at) => (KEYWORDS.test(stems[at] ?? '') ? rarity / 2 : rarity));
  const rare = terms.flatMap(({ holders }) => {
    const weighed = holders.map((path) => ({ path, weight: standing(path) }));
    const best = weighed.sort((a, b) => b.weight - a.weight).slice(0, MOST_HOLDERS);
    return best.map(({ path }) => path);
  });
  const termWeights = terms.map(({ holders }) => Math.log(1 + project.paths.size / holders.length));
  return {
    wish,
    terms,
    termWeights,
    stems,
    weights,
    count: wordCounter(stems),
    paths: [...new Set([...paths, ...rare])],
  };
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0);

/** The parts of a file that have any word of the query, the best first. */
export function scoreParts(source: Source, query: Query): Scored[] {
  const lineScores = source.lines.map((line, index) => ({ index, score: sum(gainsOfLine(line, query)) }));
  const best = lineScores.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const anchors = best.length ? best.slice(0, LINES_TRIED) : [{ index: 0 }];
  const parts = anchors.map(({ index }) => partAround(source, index));
  const distinct = new Map(parts.map((part) => [`${part.start}-${part.end}`, part]));
  const scored = [...distinct.values()].map((part) => scorePart(part, query));
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** A word counts for less in an import, and for more in a name being defined: most if the request says all of it. */
function gainsOfLine(line: string, { wish, count, weights, terms, termWeights }: Query): number[] {
  if (line.length > LONGEST_LINE) return [];
  const uses = count(line);
  const spelled = terms.map(({ pattern }) => pattern.test(line));
  if (!uses.some(Boolean) && !spelled.some(Boolean)) return [];
  const defined = definitionOn(line)?.name ?? '';
  const inName = count(defined);
  const isImport = /^\s*(import|from|export (\{|\*))|\brequire\(/.test(line);
  const together = 1 + 0.15 * Math.min(3, uses.filter(Boolean).length - 1);
  const factor = isImport ? 0.4 : isComment(line) ? 0.9 * together : together;
  const forAmount = wish.setsNumber && !isComment(line) && AMOUNT.test(line) ? BESIDE_AMOUNT : 1;
  const forName = forAmount * IN_NAME + (indentOf(line) ? 0 : shareSaid(defined, inName) ** 2);
  return [
    ...weights.map((weight, at) => (uses[at] ? weight * factor * forAmount * (inName[at] ? forName : 1) : 0)),
    ...terms.map(({ text }, at) => (spelled[at] ? (termWeights[at] ?? 0) * (defined === text ? 4 : 2 * factor) : 0)),
  ];
}

/** The share of a name's words that the request has. `uses` counts each of the request's words in the name. */
const shareSaid = (name: string, uses: readonly number[]) =>
  name ? Math.min(1, uses.filter(Boolean).length / (stemsOf(name).length || 1)) : 0;

function scorePart(part: Part, query: Query): Scored {
  const { path } = part.source;
  const { wish, weights, terms } = query;
  const byLine = linesIn(part).map((line) => gainsOfLine(line, query));
  const inPath = query.count(path);
  const bareName = nameOf(path).replace(/\..*/, '');
  const forFile = shareSaid(bareName, query.count(bareName)) === 1 ? FILE_SAID : 1;
  const factor = (standingOf(path, wish) * forFile) / (1 + sizeOf(part) / 6000);
  const gains = Array.from({ length: weights.length + terms.length }, (_, at) => {
    const inText = byLine.reduce((most, line) => Math.max(most, line[at] ?? 0), 0);
    const ofPath = inPath[at] ? (weights[at] ?? 0) * (inText ? 0.6 : 0.8) : 0;
    return (inText + ofPath) * factor;
  });
  return { part, gains, score: sum(gains) };
}
