// What the search tools share: where to look, and what to say about the files that were left out.
import { formatCount, formatSize, plural, someOf } from '../../core/format';
import { type Path, ROOT } from '../../core/path';
import type { Skipped } from '../../workspace/cache/candidates';
import { type Place, shownAt } from '../../workspace/cache/shown';
import { MEMORY_CAP } from '../../workspace/cache/texts';
import { globMatcher, hasWildcards } from '../../workspace/ignore/glob';
import { mustExist, resolvePath } from '../paths';
import type { ToolContext } from '../tool';

const PROGRESS_EVERY_MS = 2000;

export type NamedPlace = Place & { path: Path };

/** `path` may be a glob. Naming a secret file asks the person for it. */
export async function placeAt(path: string | undefined, context: ToolContext): Promise<NamedPlace> {
  const given = await resolvePath(path ?? '', context.files);
  const isGlob = hasWildcards(given) && !(await context.files.stat(given));
  const start = isGlob ? await literalStart(given, context) : await mustExist(given, context.files);
  const place = { ...(await shownAt(context, start, context.signal)), path: start };
  if (place.files[0] === start) await context.files.open(start);
  return isGlob ? narrowed(place, given) : place;
}

/** The longest run of folders at the start of `glob` that exists as it is written. */
export async function literalStart(glob: string, { files }: ToolContext, from = ROOT): Promise<Path> {
  let found = from;
  for (const part of glob.split('/').slice(0, -1)) {
    const deeper = await resolvePath(found ? `./${found}/${part}` : `./${part}`, files);
    if ((await files.stat(deeper))?.kind !== 'folder') break;
    found = deeper;
  }
  return found;
}

/** As a filter, a name with no `*` or `?` in it may be a folder's, and then stands for all that is below it. */
export const withFolders = (globs: string): string =>
  splitGlobs(globs)
    .flatMap((one) =>
      /^!|[*?]/.test(one) ? one : [one, `${one.replace(/\/$/, '').includes('/') ? '' : '**/'}${one}/**`],
    )
    .join(',');

const splitGlobs = (globs: string) => globs.split(/,(?![^{]*\})/).flatMap((one) => one.trim() || []);

/** Several globs may be joined by commas; a `!` glob takes files away. Each counts from the place or from the root. */
export function narrowed(place: NamedPlace, globs: string): NamedPlace {
  const all = splitGlobs(globs);
  const testsOf = (some: string[]) => some.map(globMatcher);
  const wanted = testsOf(all.filter((one) => one[0] !== '!'));
  const unwanted = testsOf(
    all.filter((one) => one[0] === '!').flatMap((one) => [one.slice(1), `**/${one.slice(1)}/**`]),
  );
  const keep = (path: Path) => {
    const matches = (test: (path: string) => boolean) =>
      test(path) || (place.path !== ROOT && test(path.slice(place.path.length + 1)));
    return (!wanted.length || wanted.some(matches)) && !unwanted.some(matches);
  };
  return { ...place, files: place.files.filter(keep), folders: place.folders.filter(keep) };
}

export function progressIn({ output }: ToolContext): (done: number, total: number) => void {
  let toldAt = Date.now();
  return (done, total) => {
    if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = Date.now();
    output(`Reading from disk: ${formatCount(done)} of ${plural(total, 'file')}\n`);
  };
}

/** For a result's header, which no cut removes. */
export function skipNotes({ secret, large, unreadable, unread, binary, slow }: Skipped, place: Place): string[] {
  const note = (paths: Path[], what: string) => (paths.length ? [`[Skipped ${what}: ${someOf(paths.sort())}]`] : []);
  return [
    ...note(secret, 'as secret'),
    ...note(large, 'as too large'),
    ...note(unreadable, 'as unreadable'),
    ...note(unread, 'as documents that are not read yet (give one as path)'),
    ...note(binary.length === place.files.length ? binary : [], 'as binary'),
    ...(slow ? [`[Slower: the folder is over the ${formatSize(MEMORY_CAP)} cache. Give a path to speed it up.]`] : []),
  ];
}

export const headerOf = (notes: readonly string[]): string | undefined => notes.join('\n') || undefined;
