// Paths as models write them. An exact name wins; a name that only looks like it is suggested, and not used.
import { Failure } from '../core/failure';
import type { Reader, Stat } from '../core/files';
import { someOf } from '../core/format';
import { whyHiddenHere } from '../core/names';
import { childOf, isAbsolute, nameOf, type Path, parsePath, ROOT } from '../core/path';
import { walk } from '../workspace/tree';

const MOST_SEARCHED = 2000;
const CJK = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]';
const SPACE_BESIDE_CJK = new RegExp(`(?<=${CJK}) | (?=${CJK})`, 'gu');

/** Fails with `security` for a path outside the folder, and suggests the one inside that matches its end. */
export async function resolvePath(input: string, files: Reader): Promise<Path> {
  try {
    return await withoutAddedSpaces(parsePath(input), files);
  } catch (error) {
    const inside = isAbsolute(input) && (await matchingEnd(input, files));
    if (!inside) throw error;
    throw new Failure('security', `${input} is outside the folder: paths are relative to it. Did you mean ${inside}?`);
  }
}

/** Some models cannot write a digit or a Latin letter beside such a character without a space, whatever they are told. */
async function withoutAddedSpaces(path: Path, files: Reader): Promise<Path> {
  if (path.search(SPACE_BESIDE_CJK) < 0) return path;
  const unspaced = (name: string) => name.replace(SPACE_BESIDE_CJK, '');
  let found = ROOT;
  for (const part of path.split('/')) {
    const entries = (await files.stat(found))?.kind === 'folder' ? await files.list(found) : [];
    const [only, another] = entries.filter(({ name }) => unspaced(name) === unspaced(part));
    found = childOf(found, only && !another ? only.name : part);
  }
  return found;
}

/** Resolves `input`, and fails with `not_found` and look-alikes, or with `invalid` if it is not of this `kind`. */
export async function mustExist(input: string, files: Reader, kind?: Stat['kind']): Promise<Path> {
  const path = await resolvePath(input, files);
  const found = await files.stat(path);
  if (!found) throw await missing(path, files);
  if (!kind || found.kind === kind) return path;
  const advice = kind === 'file' ? 'Use list_files to see what it holds.' : 'Use read_file to read it.';
  throw new Failure('invalid', `${path || '.'} is a ${found.kind}, not a ${kind}. ${advice}`);
}

async function missing(path: Path, files: Reader): Promise<Failure> {
  for (const name of path.split('/')) {
    const why = await whyHiddenHere(name, files);
    const fact = `${path} cannot be opened: the browser hides the name "${name}", because ${why}.`;
    if (why) return new Failure('not_found', `${fact} It may exist: if you need it, ask the user for its text.`);
  }
  const alike = await lookAlikes(path, files);
  const advice = alike.length ? `Did you mean ${someOf(alike, 3)}?` : 'Use list_files to see what is there.';
  return new Failure('not_found', `${path} does not exist. ${advice}`);
}

/** The longest end of an outside path that exists here, or else the longest whose folder does. */
async function matchingEnd(input: string, files: Reader): Promise<string | undefined> {
  const parts = input.split(/[/\\]+/).filter((part) => part && !/^\.\.?$/.test(part));
  for (const dropped of [0, 1]) {
    for (let from = Math.max(0, parts.length - 32); from < parts.length - dropped; from++) {
      const end = parts.slice(from, parts.length - dropped).join('/');
      if (await files.stat(end as Path)) return parts.slice(from).join('/');
    }
  }
  return undefined;
}

/** Without case, accents, the kind of space or quote, or the quotes and line number around a name. */
const plain = (name: string) =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/:\d+(:\d+)?$/, '')
    .replace(/[\p{M}\p{Cf}\p{Pd}\s_'"`‘’“”@]/gu, '');

const stem = (name: string) => name.replace(/(?<=.)\.[^.]*$/, '');

/** One letter added, dropped or changed, or two swapped. */
export function isTypo(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const restIsEqual = (skipA: number, skipB: number) => a.slice(same + skipA) === b.slice(same + skipB);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same] && restIsEqual(2, 2);
  return a.length > 3 && (restIsEqual(1, 0) || restIsEqual(0, 1) || restIsEqual(1, 1) || swapped);
}

const LIKENESSES: readonly ((a: string, b: string) => boolean)[] = [
  (a, b) => a === b,
  (a, b) => plain(a) === plain(b),
  (a, b) => stem(plain(a)) === stem(plain(b)) || isTypo(plain(a), plain(b)),
];

/** Paths that are spelled nearly so, or else files of that name in other folders. */
async function lookAlikes(path: Path, files: Reader): Promise<Path[]> {
  let reached = [ROOT];
  for (const part of path.split('/')) {
    const [folder] = reached;
    const isFolder = folder !== undefined && (await files.stat(folder))?.kind === 'folder';
    const names = isFolder ? (await files.list(folder)).map(({ name }) => name).sort() : [];
    const alike = LIKENESSES.map((isLike) => names.filter((name) => isLike(name, part))).find((some) => some.length);
    reached = (alike ?? []).map((name) => childOf(folder ?? ROOT, name));
  }
  if (reached.length) return reached;
  const keep = (entry: { path: Path }) => !/^(\.git|node_modules|\.?venv)$/.test(nameOf(entry.path));
  const wanted = plain(nameOf(path));
  const all = await walk(files, ROOT, { keep, most: MOST_SEARCHED });
  return all.map((entry) => entry.path).filter((other) => plain(nameOf(other)) === wanted);
}
