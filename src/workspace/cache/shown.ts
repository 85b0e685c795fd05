// The files that a piece of work should search: the cache's, with the Draft and the work's own changes over them.
import { untilAborted } from '../../core/abort';
import type { Reader } from '../../core/files';
import { mapParallel } from '../../core/parallel';
import { isWithin, nameOf, type Path, parentOf } from '../../core/path';
import { type IgnoreSource, Ignores, isAlwaysSkipped } from '../ignore/ignores';
import { type Found, walk } from '../tree';
import type { Work } from '../workspace';
import { cacheOf, type Shown, sortFound } from './cache';

/** `cached` is false for an ignored place, whose files are read from disk and not kept. */
export type Place = Shown & { cached: boolean };

/** The raw files as some work sees them. Without `secrets`, no secret file has been allowed. */
export type View = Pick<Work, 'workspace' | 'touched'> & Partial<Pick<Work, 'secrets'>> & { raw: Reader };

/** What is at or below `path`. Naming a file or an ignored folder overrides the ignore rules. */
export async function shownAt(view: View, path: Path, signal?: AbortSignal): Promise<Place> {
  const cache = cacheOf(view.workspace);
  await cache.catchUp(path);
  if (path && (await view.raw.stat(path))?.kind === 'file') return { files: [path], folders: [], cached: false };
  const touched = new Set(view.touched());
  const ignores = new Ignores(sourceOf(view, cache.listings, touched));
  if (await ignores.isShown(path, 'folder')) {
    const shown = [...touched].some((one) => nameOf(one) === '.gitignore')
      ? sortFound(await walk(ignores, path, { signal }))
      : await withTouched(await untilAborted(cache.shown(path, signal), signal));
    // A folder whose whole content is ignored, as by `dist/*`, is an ignored place too.
    if (!path || shown.files.some((file) => !/^\.(gitignore|gitkeep|keep)$/.test(nameOf(file)))) {
      return { ...shown, cached: true };
    }
  }
  const keep = (entry: Found) => !isAlwaysSkipped(nameOf(entry.path));
  return { ...sortFound(await walk(view.raw, path, { keep, signal })), cached: false };

  async function withTouched(onDisk: Shown): Promise<Shown> {
    const below = [...touched].filter((one) => one !== path && isWithin(one, path));
    if (!below.length) return onDisk;
    const found = await mapParallel(below, async (one): Promise<Found[]> => {
      const kind = (await view.raw.stat(one))?.kind;
      return kind && (await ignores.isShown(one, kind)) ? [{ path: one, kind }] : [];
    });
    const own = sortFound(found.flat());
    const merge = (kind: keyof Shown) => [...onDisk[kind].filter((one) => !touched.has(one)), ...own[kind]].sort();
    return { files: merge('files'), folders: merge('folders') };
  }
}

function sourceOf({ raw }: View, listings: IgnoreSource, touched: ReadonlySet<Path>): IgnoreSource {
  const changedFolders = new Set([...touched].map(parentOf));
  return {
    list: (folder) => (changedFolders.has(folder) ? raw : listings).list(folder),
    read: (path) => (touched.has(path) ? raw : listings).read(path),
  };
}
