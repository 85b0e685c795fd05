// A map of the project for the prompt: its files, with the definitions that other files use most.
import { formatCount, someOf } from '../../core/format';
import { whyHiddenHere } from '../../core/names';
import { nameOf, type Path, parentOf, ROOT } from '../../core/path';
import { cacheOf } from '../../workspace/cache/cache';
import type { Text } from '../../workspace/cache/text';
import { trackedPaths } from '../../workspace/ignore/tracked';
import type { Workspace } from '../../workspace/workspace';
import { pack } from '../search/parcel';
import { grammarOf } from './grammars';
import type { Outline } from './outline';
import { withGrammar } from './syntax';

const MOST_OUTLINED = 2000;
const LARGEST_OUTLINED = 200_000;
const OUTLINED_TOGETHER = 25;
const NAMES_PER_FILE = 6;

/** The prompt waits this long for outlines, and then goes with what there is. */
const PATIENCE_MS = 1000;

const SIDE_SHOW =
  /(^|\/)(tests?|__tests__|e2e|vendor|third_party|fixtures|examples?)\/|[._](test|spec|min)\.|(^|\/)test_/;

/** By the cache's entry, so that a file that changes loses its outline. */
const outlines = new WeakMap<Text, Outline>();
let outlining: Promise<void> | undefined;

const depthOf = (path: Path) => path.split('/').length + (SIDE_SHOW.test(path) ? 10 : 0);

const topFirst = (paths: readonly Path[]) =>
  paths
    .map((path) => ({ path, depth: depthOf(path) }))
    .sort((a, b) => a.depth - b.depth)
    .map(({ path }) => path);

export async function projectMap(workspace: Workspace, characters: number): Promise<string> {
  const cache = cacheOf(workspace);
  await cache.catchUp();
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const shown = await Promise.race([cache.shown(ROOT), late]);
  await Promise.race([outlineProject(workspace), late]);
  const top = async () =>
    (await cache.listings.list(ROOT)).map(({ name, kind }) => (kind === 'file' ? name : `${name}/`));
  const files = topFirst(shown?.files ?? ((await top()) as Path[]));
  const known = files.flatMap((path) => {
    const text = cache.texts.peek(path);
    const outline = text && outlines.get(text);
    return outline ? [{ path, ...outline }] : [];
  });
  const hidden = await hiddenFilesNote(workspace);
  return drawMap(files, known, characters - hidden.length) + hidden;
}

/** Git knows of the files that the browser hides, such as pytest.ini on Windows. The model would take them for absent. */
async function hiddenFilesNote({ disk }: Workspace): Promise<string> {
  const index = await disk.read('.git/index' as Path).catch(() => new Uint8Array());
  const hidden: string[] = [];
  for (const path of trackedPaths(index, 20)) if (await whyHiddenHere(nameOf(path), disk)) hidden.push(path);
  return hidden.length ? `\n(These exist too, but the browser hides them from all tools: ${someOf(hidden)})` : '';
}

/** Outlines the files that have no outline yet. It never fails: offline, the map has paths only. */
export function outlineProject(workspace: Workspace): Promise<void> {
  outlining ??= outlineMissing(workspace)
    .catch(() => {})
    .finally(() => (outlining = undefined));
  return outlining;
}

async function outlineMissing(workspace: Workspace): Promise<void> {
  const cache = cacheOf(workspace);
  const isSource = (path: Path) => !['css', 'bash', undefined].includes(grammarOf(path));
  const paths = topFirst((await cache.shown(ROOT)).files.filter(isSource)).slice(0, MOST_OUTLINED);
  for (const grammar of new Set(paths.flatMap((path) => grammarOf(path) ?? []))) {
    const own = paths.filter((path) => grammarOf(path) === grammar && !workspace.secrets.isSecret(path));
    while (own.length) {
      const load = async (path: Path) => {
        const text = await cache.texts.load(path).catch(() => undefined);
        if (text?.kind !== 'text' || text.length > LARGEST_OUTLINED || outlines.has(text)) return [];
        return [{ path, text, bytes: text.data.subarray(0, text.length) }];
      };
      const files = (await Promise.all(own.splice(0, OUTLINED_TOGETHER).map(load))).flat();
      const found = files.length ? await withGrammar(grammar, (engine) => engine.outline(grammar, pack(files))) : [];
      for (const [at, { text }] of files.entries()) outlines.set(text, found[at] as Outline);
    }
  }
}

/** `files` has those that matter most first. */
export function drawMap(files: readonly Path[], known: readonly (Outline & { path: Path })[], characters: number) {
  const names = rankNames(known);
  const lineOf = (path: Path) => {
    const listed = names.get(path)?.listed;
    return `${parentOf(path) && path.at(-1) !== '/' ? ` ${nameOf(path)}` : path}${listed ? `: ${listed}` : ''}`;
  };
  const rest = (count: number) => (count ? [`(and ${formatCount(count)} more files)`] : []);
  const scoreOf = (path: Path) => names.get(path)?.score ?? 0;
  // The top level says what kind of project it is, so it has a quarter of the room before the most used files do.
  let topRoom = characters / 4;
  const top = files.filter((path) => {
    if (depthOf(path) > 1 || path[0] === '.') return false;
    topRoom -= lineOf(path).length;
    return topRoom > 0;
  });
  const chosen = new Map<Path, Path[]>();
  let room = characters - String(rest(files.length)).length;
  let count = 0;
  for (const path of new Set([...top, ...[...files].sort((a, b) => scoreOf(b) - scoreOf(a))])) {
    const folder = path.at(-1) === '/' ? ROOT : parentOf(path);
    room -= lineOf(path).length + 1 + (folder && !chosen.has(folder) ? folder.length + 2 : 0);
    if (room < 0) break;
    chosen.set(folder, [...(chosen.get(folder) ?? []), path]);
    count++;
  }
  const lines = [...chosen.keys()]
    .sort()
    .flatMap((folder) => [...(folder ? [`${folder}/`] : []), ...(chosen.get(folder) ?? []).sort().map(lineOf)]);
  return count ? [...lines, ...rest(files.length - count)].join('\n') : '';
}

/** Names are matched by spelling. So one that many files define, or a plain word like `value`, counts for less. */
function rankNames(known: readonly (Outline & { path: Path })[]): Map<Path, { listed: string; score: number }> {
  const tally = (names: readonly string[], counts = new Map<string, number>()) => {
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts;
  };
  const definers = tally(known.flatMap(({ defines }) => defines));
  const users = tally(known.flatMap(({ uses }) => uses.split(' ').filter((name) => definers.has(name))));
  const scoreOf = (name: string) => {
    const defined = definers.get(name) ?? 1;
    return (Math.sqrt((users.get(name) ?? defined) - defined) / defined) * (/^[a-z]+$|^_/.test(name) ? 0.2 : 1);
  };
  return new Map(
    known.map(({ path, defines }) => {
      const best = [...defines].sort((a, b) => scoreOf(b) - scoreOf(a)).slice(0, NAMES_PER_FILE);
      const score = best.reduce((sum, name) => sum + scoreOf(name), 0) * (SIDE_SHOW.test(path) ? 0.1 : 1);
      return [path, { listed: best.join(', '), score }];
    }),
  );
}
