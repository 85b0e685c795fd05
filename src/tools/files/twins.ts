// Notices a new path that is nearly one which exists, and so is more likely a slip than a second file.
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { ancestorsOf, childOf, extensionOf, nameOf, type Path, parentOf } from '../../core/path';
import { isTypo } from '../paths';

/** Without case, accents and the marks between words. `_app` and `app` differ, and so do `1-2` and `12`. */
const spellingOf = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\p{Cf}/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\p{L})[\s_\p{Pd}]+(?=[\p{L}\d])|(?<=\d)[\s_\p{Pd}]+(?=\p{L})|\s+(?=\.)/gu, '');

/** One slip apart, but not in a digit, a short name or the kind of file: those are how real files differ. */
function isMisspelling(a: string, b: string): boolean {
  const [one = '', other = ''] = [a, b].map((name) => spellingOf(name).replace(/\.yml$/, '.yaml'));
  if (one === other) return true;
  const stemOf = (name: string) => name.replace(/(?<=.)\.[^.]*$/, '');
  const isComparable = extensionOf(one) === extensionOf(other) && ![one, other].some((name) => /\d|^[_.]/.test(name));
  return isComparable && stemOf(one).length > 3 && stemOf(other).length > 3 && isTypo(stemOf(one), stemOf(other));
}

/** The entry beside the first new part of `path` that `isLike` it. Undefined if `path` exists. */
async function siblingLike(path: Path, files: Reader, isLike: (a: string, b: string) => boolean) {
  for (const part of [...ancestorsOf(path), path]) {
    const found = await files.stat(part);
    if (found?.kind === 'file') return undefined;
    if (found) continue;
    const kind = part === path ? 'file' : 'folder';
    const siblings = await files.list(parentOf(part));
    const twin = siblings.find((entry) => entry.kind === kind && isLike(entry.name, nameOf(part)));
    return twin && childOf(parentOf(part), twin.name);
  }
  return undefined;
}

/** Fails with `exists` if the two differ only in spelling, unless the same call `alsoNames` the other. */
export async function refuseTwin(path: Path, files: Reader, alsoNames: readonly unknown[] = []): Promise<void> {
  const twin = await siblingLike(path, files, (a, b) => spellingOf(a) === spellingOf(b));
  if (!twin || alsoNames.includes(twin)) return;
  throw new Failure(
    'exists',
    `${path} does not exist, but ${twin} does. Use that spelling, or call create_file if you want both.`,
  );
}

/** A sentence for the model, or nothing. Call it before `path` is written. */
export async function warnOfTwin(path: Path, files: Reader): Promise<string> {
  const [top = '', ...rest] = path.split('/');
  const inner = rest.join('/') as Path;
  // As in `my-project/src/app.js`, from a model that takes the folder's name for a part of the path.
  const hasNewTop = rest.length > 1 && !(await files.stat(top as Path)) && (await files.stat(inner));
  const twin = hasNewTop ? inner : await siblingLike(path, files, isMisspelling);
  return twin ? `There is also ${twin}. If you meant that, delete the new file and write there.` : '';
}
