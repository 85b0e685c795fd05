// Chooses parts for a request that names neither a file nor a definition.
import { isTestFile, type Wish } from '../../core/direct/wish';
import { nameOf, type Path } from '../../core/path';
import { codeUnder, definitionOf, definitionsUsedBy } from './leads';
import { headOf, linesIn, type Part, SHORT_FILE } from './parts';
import type { Project } from './project';
import { type Query, type Scored, scoreParts, sum } from './relevance';
import type { Selection } from './selection';

/** In characters. */
export const ROOM_FOR_GUESSES = 2400;
const MOST_GUESSES = 3;
const MOST_LEADS = 2;
/** A folder with no more files than this is shown whole when no word of the request is in it. */
const FEW_FILES = 8;
const MOST_LISTED = { sure: 3, vague: 20 };

/** A further part is shown if it scores this share of the best, or gains that share from words not yet covered. */
const NEARLY_AS_GOOD = 0.88;
const NEW_GROUND = 0.35;
/** Below this share of what the request's words could score, the best part says little. */
const VAGUE = 0.25;
const RECENT_BOOST = 1.5;

export async function showGuesses(project: Project, selection: Selection, query: Query, recent: readonly Path[]) {
  const room = selection.size + ROOM_FOR_GUESSES;
  const sources = await project.readAll([...new Set([...query.paths, ...recent])]);
  const scored = sources.flatMap((source) => {
    const boost = recent.includes(source.path) ? RECENT_BOOST : 1;
    return scoreParts(source, query).map((one) => ({ ...one, score: one.score * boost }));
  });
  scored.sort((a, b) => b.score - a.score);
  const picked = pick(scored, query.wish);
  for (const { part } of picked) selection.add(part, room);
  const [best] = picked;
  for (const part of best ? await leadsFrom(project, best.part, query) : []) selection.add(part, room);

  const isVague = !best || best.score < VAGUE * sum(query.weights);
  if (isVague) {
    const readme = project.searchable.filter((path) => /^readme/i.test(path));
    const fallback = project.searchable.length <= FEW_FILES ? project.searchable : readme;
    for (const source of await project.readAll(recent.length ? recent : fallback))
      selection.add(headOf(source, recent.length ? ROOM_FOR_GUESSES : SHORT_FILE), room);
  }
  const candidates = [...scored.map(({ part }) => part.source.path), ...(isVague ? topFiles(project) : [])];
  const others = [...new Set(candidates)].filter((path) => !selection.has(path) && !isTestFile(path));
  const listed = others.slice(0, isVague ? MOST_LISTED.vague : MOST_LISTED.sure);
  if (listed.length) selection.remarks.add(`Other files: ${listed.join(', ')}`);
}

/** What is to change often lies in what the best part uses: a setting named after the request, or a faulty helper. */
async function leadsFrom(project: Project, best: Part, { wish, count, weights }: Query): Promise<Part[]> {
  if (isTestFile(best.source.path)) return codeUnder(project, best);
  const names = new Set(
    linesIn(best)
      .join('\n')
      .match(/[\p{L}_][\p{L}\d_]*(\p{Ll}\p{Lu}|_)[\p{L}\d_]*(?![\p{L}\d_(])/gu),
  );
  const weightOf = (name: string) => sum(count(name).map((uses, at) => (uses ? (weights[at] ?? 0) : 0)));
  const telling = [...names].filter(weightOf).sort((a, b) => weightOf(b) - weightOf(a));
  const settings = await Promise.all(telling.slice(0, MOST_LEADS).map((name) => definitionOf(project, name)));
  const helpers = wish.repairs ? await definitionsUsedBy(project, best) : [];
  return [...settings.filter((part) => part !== undefined), ...helpers.slice(0, MOST_GUESSES)];
}

const topFiles = ({ searchable }: Project) =>
  searchable.filter((path) => nameOf(path)[0] !== '.').sort((a, b) => a.split('/').length - b.split('/').length);

/** The best part, those nearly as good, and those for a request's other half. `scored` must have the best first. */
export function pick(scored: readonly Scored[], { twofold }: Wish): Scored[] {
  const picked = scored.slice(0, 1);
  const bestScore = picked[0]?.score ?? 0;
  const newGround = ({ gains }: Scored) => sum(gains.filter((_, at) => !picked.some((one) => one.gains[at])));
  const worth = (one: Scored) => newGround(one) + one.score / 4;
  while (picked.length < MOST_GUESSES) {
    const rest = scored.filter((one) => !picked.includes(one));
    const [widest] = twofold ? rest.toSorted((a, b) => worth(b) - worth(a)) : [];
    const coversMore = widest && newGround(widest) >= NEW_GROUND * bestScore;
    const next = coversMore ? widest : rest.find(({ score }) => score >= NEARLY_AS_GOOD * bestScore);
    if (!next) break;
    picked.push(next);
  }
  return picked;
}
