// Turns a model's files and orders into ordinary calls, and says what it could not take.
import { namesDefinedIn } from '../../core/direct/blocks';
import { type Excerpt, linesOf } from '../../core/direct/excerpt';
import { isTestFile, mentions, pathsIn, type Wish } from '../../core/direct/wish';
import { extensionOf, nameOf, type Path } from '../../core/path';
import { fit } from './fit';
import { isFromExample } from './prompt';
import type { Order, Reading, Written } from './reply';

export type Planned = { name: string; input: Record<string, unknown> };

export type Plan = {
  calls: Planned[];
  /** The files that the model asks to see. */
  wanted: string[];
  /** The files that it wrote without having seen them. They are not taken. */
  unseen: string[];
  /** For the model: why something that it wrote was not taken. */
  objections: string[];
};

export type Situation = {
  wish: Wish;
  shown: readonly Excerpt[];
  /** The excerpts as they were first shown. A retry may not simply put one back. */
  originals: readonly Excerpt[];
  /** The losses that have been objected to. Where the request may mean one, it is taken the second time. */
  warned: Set<string>;
};

export function planFor({ files, orders }: Reading, situation: Situation): Plan {
  const plan: Plan = { calls: [], wanted: [], unseen: [], objections: [] };
  const { wish } = situation;
  const moves = new Map<string, string>();
  const done = new Set<Excerpt | string>();
  for (const order of orders) if (order.kind === 'move') planMove(order, situation, moves);

  for (const file of wish.kind === 'question' ? [] : meantAsFiles(files)) {
    const excerpt = excerptFor(file, situation, moves, done);
    const path = excerpt ? undefined : newPathFor(file, situation, plan, files.length);
    // A second fence for the same place is an alternative that the model offers.
    const place = excerpt ?? path;
    if (!place || done.has(place)) continue;
    const planned = plan.calls.length;
    if (excerpt) planRewrite(excerpt, file.text, situation, plan);
    else plan.calls.push({ name: 'create_file', input: { path, content: file.text } });
    if (plan.calls.length > planned) done.add(place);
  }
  for (const [from, to] of moves) plan.calls.push({ name: 'move_file', input: { from, to } });
  const isWritten = (path: string) =>
    plan.calls.some(({ input }) => input.path === path || input.from === path || input.to === path);
  for (const order of orders) {
    if (order.kind === 'run' && wish.runs) plan.calls.push({ name: 'run_terminal', input: { command: order.command } });
    if (order.kind !== 'read' && order.kind !== 'delete') continue;
    const path = shownPathFor(order.path, situation) ?? order.path;
    if (order.kind === 'read') {
      if (!situation.shown.some((one) => one.path === path && !one.range)) plan.wanted.push(path);
    } else if (!isWritten(path) && mayTouch(wish, wish.removes))
      plan.calls.push({ name: 'delete_file', input: { path } });
  }
  return plan;
}

/** Beside fences with a path above them, one without is a quotation. */
function meantAsFiles(files: readonly Written[]): Written[] {
  const own = files.filter(({ path }) => !isFromExample(path));
  if (own.some(({ certain }) => certain))
    return own.filter(({ path }) => path).sort((a, b) => Number(b.certain) - Number(a.certain));
  return own;
}

/** A small model gives orders just because it was taught them. */
const mayTouch = (wish: Wish, isAsked: boolean) => wish.kind === 'unclear' || (wish.kind === 'change' && isAsked);

function planMove(
  { from: source, to }: Order & { kind: 'move' },
  situation: Situation,
  moves: Map<string, string>,
): void {
  const { wish } = situation;
  const from = shownPathFor(source, situation) ?? source;
  const isFolder = to.endsWith('/') || (extensionOf(from) && !extensionOf(to));
  const target = (isFolder ? `${to.replace(/\/$/, '')}/${nameOf(from)}` : to).replace(/^\.\//, '');
  const isAsked = wish.moves && mentions(wish, nameOf(from).replace(/\.\w+$/, ''));
  if (from !== target && mayTouch(wish, isAsked)) moves.set(from, target);
}

/** Models shorten a path to its name, or make up folders for it. */
function shownPathFor(written: string, { shown }: Situation): Path | undefined {
  const paths = [...new Set(shown.map(({ path }) => path))];
  const path = written.replace(/^\.?\//, '');
  const alike = paths.filter((one) => one.endsWith(`/${path}`) || path.endsWith(`/${one}`));
  const named = paths.filter((one) => nameOf(one) === nameOf(path));
  return paths.find((one) => one === path) ?? [alike, named].find((some) => some.length === 1)?.[0];
}

/** Of several parts, or without a path, it is the one whose lines and names the text repeats. */
function excerptFor(file: Written, situation: Situation, moves: Map<string, string>, done: ReadonlySet<unknown>) {
  const { wish, shown } = situation;
  const source = [...moves].find(([, to]) => to === file.path)?.[0];
  const path = source ?? (file.path && shownPathFor(file.path, situation));
  if (file.path && path && path !== file.path && !source && file.path.includes('/')) {
    const isMoved = wish.moves && !wish.renaming && mentions(wish, file.path.split('/').at(-2) ?? '');
    if (isMoved) moves.set(path, file.path);
    else if (pathsIn(wish.text).includes(file.path)) return undefined;
  }
  if (file.path && !path) return undefined;
  if (!file.path && (done.size > 0 || wish.kind !== 'change')) return undefined;

  const choices = shown.filter((one) => (path ? one.path === path : !one.readOnly));
  const lines = linesOf(file.text);
  const said = new Set(lines.map((line) => line.trim()).filter((line) => line.length > 3));
  const names = namesDefinedIn(lines);
  const sharedWith = ({ text }: Excerpt) =>
    linesOf(text).filter((line) => said.has(line.trim())).length +
    [...namesDefinedIn(linesOf(text))].filter((name) => names.has(name)).length;
  const [best] = choices.toSorted((a, b) => sharedWith(b) - sharedWith(a) || Number(done.has(a)) - Number(done.has(b)));
  const isOnlyChoice = choices.length === 1 && !unmadeFiles(situation).length;
  return best && (path || isOnlyChoice || sharedWith(best)) ? best : undefined;
}

/** The files that the request names and that were not found. */
const unmadeFiles = (situation: Situation) =>
  situation.wish.adds
    ? pathsIn(situation.wish.text).filter((path) => !situation.shown.some((one) => `/${one.path}`.endsWith(`/${path}`)))
    : [];

function newPathFor({ path, certain }: Written, situation: Situation, plan: Plan, fences: number): string | undefined {
  const { wish, shown } = situation;
  const unmade = unmadeFiles(situation);
  if (!path) return fences === 1 && unmade.length === 1 ? unmade[0] : undefined;
  const bare = path.replace(/^\/?(path\/to|your[\w-]*|project)\/|^\//, '');
  const asked = pathsIn(wish.text).find((one) => nameOf(one) === nameOf(path));
  const isInNamedFolder = asked && !asked.includes('/') && mentions(wish, bare.split('/').at(-2) ?? '');
  if (asked) return isInNamedFolder ? bare : asked;
  if (!certain || (isTestFile(path) && !wish.editsTests)) return undefined;
  const named = shown.filter((one) => wish.text.includes(nameOf(one.path)));
  if (wish.kind === 'unclear' || !shown.length || (wish.adds && (!named.length || wish.editsTests || fences > 1)))
    return bare;
  plan.unseen.push(bare);
  return undefined;
}

function planRewrite(excerpt: Excerpt, written: string, { wish, originals, warned }: Situation, plan: Plan): void {
  const { path, range } = excerpt;
  const { text, loss } = fit(excerpt, written, wish);
  if (excerpt.readOnly || text === excerpt.text || originals.some((one) => one.path === path && one.text === text))
    return;
  const isMeant = warned.has(`${path} ${loss}`) && (wish.removes || wish.kind === 'unclear');
  if (loss && !isMeant) {
    warned.add(`${path} ${loss}`);
    plan.objections.push(`In ${path}, keep ${loss}: write every line that is shown.`);
    return;
  }
  // A file's last line may have no ending, which an excerpt cannot show.
  const unended = (lines: string) => lines.replace(/\n$/, '');
  const call = range
    ? {
        name: 'edit_file',
        input: { path, old_content: text ? unended(excerpt.text) : excerpt.text, new_content: unended(text) },
      }
    : { name: 'write_file', input: { path, content: text } };
  plan.calls.push(call);
}
