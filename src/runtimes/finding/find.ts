// Chooses what a model is shown for a request. It shows little: a small model rewrites whatever it sees, slowly.
import { definitionOn, namesDefinedIn } from '../../core/direct/blocks';
import { isTestFile, pathsIn, type Wish } from '../../core/direct/wish';
import { type Path, parsePath } from '../../core/path';
import { pick, ROOM_FOR_GUESSES, showGuesses } from './guesses';
import { aboutBrokenImport, importersOf, importsOf } from './imports';
import { codeUnder, definitionOf, partsSaying, placesIn } from './leads';
import { headOf, linesIn, type Part, partAround, SHORT_FILE, wholeOf } from './parts';
import type { Project, Source } from './project';
import { type Query, queryFor, scoreParts } from './relevance';
import { Selection } from './selection';

/** In characters: a named file in which no one place stands out. */
const ROOM_FOR_NAMED = 6000;
const MOST_BROKEN = 3;
const MOST_NAMED = 8;
const MOST_USES = 12;
const MOST_LISTED = 20;

export type Search = {
  wish: Wish;
  /** Files that the model asked for. */
  paths: readonly string[];
  /** Output that names places. Where it does, they are shown in place of a search for the request. */
  log: string;
  /** The files of the chat's last turn, which a follow-up such as "now make it red" is about. */
  recent: readonly Path[];
};

export async function find(project: Project, search: Search, room: number): Promise<Selection> {
  const { wish, log } = search;
  const selection = new Selection(room);
  await showPlaces(project, selection, log || wish.text);
  if (!log || !selection.parts.some(({ source }) => !isTestFile(source.path))) {
    const written = pathsIn(wish.text);
    const asked = await resolveAll(project, search.paths, true, selection);
    const named = await resolveAll(project, written, false, selection);
    const words = named.reduce((rest, { word }) => rest.replaceAll(word, ' '), wish.text);
    const query = await queryFor(project, wish, words);
    for (const { path } of [...asked, ...named]) await showNamed(project, selection, path, query);
    const makesFile = wish.adds && written.some((word) => !/^\w+\.\w+$/.test(word) || isKnownKind(word, project));
    const isSpelled = await showSpelled(project, selection, query);
    const isPlaced = makesFile || named.length > 0 || (isSpelled && !wish.twofold);
    if (!isPlaced) await showGuesses(project, selection, query, search.recent);
    if (wish.editsTests && !makesFile) await showTests(project, selection);
  }
  for (const source of new Set(selection.parts.map((part) => part.source))) {
    const broken = wish.repairs ? importsOf(source, project.paths).filter(({ target }) => !target) : [];
    for (const { specifier, index } of broken.slice(0, MOST_BROKEN)) {
      selection.add(partAround(source, index));
      selection.remarks.add(`${source.path} ${aboutBrokenImport(source.path, specifier, project.paths)}`);
    }
  }
  return selection;
}

/** Tells `notes.md`, a file to make, from `console.log`. */
const isKnownKind = (word: string, { searchable }: Project) =>
  /\.(md|txt|json|ya?ml|toml|[jt]sx?|py|html|css|sh)$/.test(word) ||
  searchable.some((path) => path.endsWith(word.slice(word.lastIndexOf('.'))));

async function showPlaces(project: Project, selection: Selection, log: string): Promise<void> {
  const places = await placesIn(project, log);
  for (const place of places) selection.add(place, selection.size ? ROOM_FOR_NAMED / 2 : ROOM_FOR_NAMED);
  const room = selection.size + ROOM_FOR_GUESSES;
  for (const test of places.filter(({ source }) => isTestFile(source.path))) {
    for (const part of await codeUnder(project, test)) selection.add(part, room);
  }
}

/** A bare name stands for the file nearest the top. Ignored files count when their whole path is given. */
async function resolveAll(project: Project, words: readonly string[], asked: boolean, { remarks }: Selection) {
  const named: { word: string; path: Path }[] = [];
  for (const word of words.slice(0, 4 * MOST_NAMED)) {
    const exact = await (async () => parsePath(word))().catch(() => undefined);
    const kind = exact && (await project.stat(exact))?.kind;
    const ending = `/${word.toLowerCase()}`;
    const endsSo = (path: string) => `/${path.toLowerCase()}`.endsWith(ending);
    const like = [...project.paths].filter(
      (path) => endsSo(path) || (!word.includes('.') && endsSo(path.replace(/\.\w+$/, ''))),
    );
    const path = kind === 'file' ? exact : like.sort((a, b) => a.split('/').length - b.split('/').length)[0];
    if (path) named.push({ word, path });
    else if (kind === 'folder') {
      const inside = project.searchable.filter((one) => one.startsWith(`${exact}/`)).slice(0, MOST_LISTED);
      remarks.add(`${exact}/ holds: ${inside.map((one) => one.slice(`${exact}/`.length)).join(', ')}`);
    } else if (asked) remarks.add(`There is no file ${word}.`);
  }
  return named.slice(0, MOST_NAMED);
}

async function showNamed(project: Project, selection: Selection, path: Path, query: Query): Promise<void> {
  const source = await project.read(path);
  const parts = source && !selection.has(path) ? partsOfNamed(source, query) : [];
  const shown = parts.filter((part) => selection.add(part));
  if (source && !selection.has(path)) selection.add(headOf(source, SHORT_FILE));
  if (!selection.has(path)) selection.remarks.add(`${path} exists, but its text cannot be shown.`);
  const room = selection.size + ROOM_FOR_GUESSES;
  for (const test of isTestFile(path) ? shown : []) {
    for (const part of await codeUnder(project, test)) selection.add(part, room);
  }
}

function partsOfNamed(source: Source, query: Query): Part[] {
  if (source.characters <= SHORT_FILE) return [wholeOf(source)];
  const terms = query.terms.filter(({ holders }) => holders.includes(source.path));
  const scored = scoreParts(source, query);
  const [best, second] = scored;
  const isDefined = (name: string) => source.lines.some((line) => definitionOn(line)?.name === name);
  const everyUse = terms.filter(({ text }) => (query.wish.reachesUsers && !query.wish.renaming) || !isDefined(text));
  if (everyUse.length) return everyUse.flatMap(({ text }) => partsSaying(source, text, MOST_USES));
  const standsOut =
    best && (terms.length > 0 || (query.wish.kind === 'change' && best.score > 1.3 * (second?.score ?? 0)));
  if (!standsOut && source.characters <= ROOM_FOR_NAMED) return [wholeOf(source)];
  if (best) return pick(scored, query.wish).map(({ part }) => part);
  return [query.wish.adds ? partAround(source, source.lines.length - 1) : headOf(source, ROOM_FOR_NAMED)];
}

/** Shows where the names that the request spells out are defined, and says whether there were any. */
async function showSpelled(project: Project, selection: Selection, { wish, terms }: Query): Promise<boolean> {
  const room = selection.size + ROOM_FOR_GUESSES;
  let found = false;
  for (const { text, holders } of terms.filter((term) => term.text !== wish.renaming?.to)) {
    const isShown = selection.parts.some((part) => linesIn(part).some((line) => definitionOn(line)?.name === text));
    const definition = isShown ? undefined : await definitionOf(project, text);
    if (!isShown && !(definition && selection.add(definition, room))) continue;
    found = true;
    // The uses of a name that is only renamed are brought up to date without the model.
    if (!wish.reachesUsers || wish.renaming) continue;
    const users = await project.readAll(holders.slice(0, MOST_USES));
    for (const part of users.flatMap((source) => partsSaying(source, text, MOST_USES)))
      selection.add(part, ROOM_FOR_NAMED);
  }
  return found;
}

/** The tests of the first file shown, unless one is there already. */
async function showTests(project: Project, selection: Selection): Promise<void> {
  const [first] = selection.parts;
  if (!first || selection.parts.some(({ source }) => isTestFile(source.path))) return;
  const test = (await importersOf(project, first.source.path)).find(({ source }) => isTestFile(source.path))?.source;
  const names = [...namesDefinedIn(linesIn(first))];
  const index = test?.lines.findLastIndex((line) => names.some((name) => line.includes(name))) ?? -1;
  if (test) selection.add(partAround(test, index < 0 ? test.lines.length - 1 : index));
}
