// The project as the finder reads it: its paths, the lines of its files, and who says a word.
import { type Bytes, MB } from '../../core/bytes';
import { linesOf } from '../../core/direct/excerpt';
import type { Reader } from '../../core/files';
import { mapParallel } from '../../core/parallel';
import { type Path, ROOT } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { toLf } from '../../core/text/lines';
import { shownAt, type View } from '../../workspace/cache/shown';
import { grep } from '../search/grep';
import { compilePattern } from '../search/pattern';
import { isGenerated, rank } from '../search/rank';

const LARGEST_READ = 8 * MB;

export type Source = { path: Path; lines: string[]; bytes: Bytes; characters: number };

export type Project = Awaited<ReturnType<typeof openProject>>;

/** `files` is guarded, so a secret asks when it is read. Searches never lead to one. */
export async function openProject(view: View & { files: Reader }, signal: AbortSignal) {
  const place = await shownAt(view, ROOT, signal);
  const searched = {
    ...place,
    files: place.files.filter((path) => !isGenerated(path) && !view.workspace.secrets.isSecret(path)),
  };
  const sources = new Map<Path, Promise<Source | undefined>>();

  async function load(path: Path): Promise<Source | undefined> {
    const stat = await view.files.stat(path);
    if (stat?.kind !== 'file' || stat.size > LARGEST_READ) return undefined;
    const bytes = await view.files.read(path);
    const text = decode(bytes)?.text;
    return text === undefined ? undefined : { path, bytes, lines: linesOf(toLf(text)), characters: text.length };
  }

  /** Undefined for what is missing, binary, too large or withheld. */
  function read(path: Path): Promise<Source | undefined> {
    const source = sources.get(path) ?? load(path).catch(() => undefined);
    sources.set(path, source);
    return source;
  }

  return {
    paths: new Set(place.files),
    searchable: searched.files,
    stat: (path: Path) => view.files.stat(path).catch(() => null),
    read,
    readAll: async (paths: readonly Path[]) => (await mapParallel(paths, read)).filter((one) => one !== undefined),

    /** The files that have `text` as a whole word. */
    async holders(text: string): Promise<Path[]> {
      const pattern = compilePattern(text, { literal: true, wholeWord: /^\w.*\w$/.test(text) });
      const { files } = await grep(view, searched, pattern, { most: 0, signal });
      return files.map(({ path }) => path);
    },

    /** The best files for some stems, and how telling each stem is. */
    async rank(stems: string[], most: number, standing: (path: Path) => number) {
      if (!stems.length) return { paths: [], weights: [] };
      const { results, weights } = await rank(view, searched, stems, { most, signal, standing });
      return { paths: [...results.keys()], weights };
    },
  };
}
