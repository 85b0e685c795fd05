// Streams the text of the files that may hold what a search needs, in order and in batches of bounded size.
import { type Bytes, MB } from '../../core/bytes';
import { toFailure } from '../../core/failure';
import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';
import { cacheOf } from './cache';
import type { Place, View } from './shown';
import { readText, searchable, type Text } from './text';
import { filterTest, type Need } from './trigrams';

export const LARGEST_SEARCHED_FILE = 256 * MB;

const BATCH_BYTES = 2 * MB;
const READ_TOGETHER = 128;

export type Candidate = { path: Path; bytes: Bytes };

/** The files that were left out, by reason, and whether the cache's cap slowed the search. `unread` are documents. */
export type Skipped = Record<'secret' | 'binary' | 'large' | 'unreadable' | 'unread', Path[]> & { slow: boolean };

export const nothingSkipped = (): Skipped => ({
  secret: [],
  binary: [],
  large: [],
  unreadable: [],
  unread: [],
  slow: false,
});

export type Reading = {
  need: Need;
  /** Filled in as the search goes. */
  skipped: Skipped;
  signal?: AbortSignal;
  /** Called while files have to be read from disk. */
  onProgress?(done: number, total: number): void;
};

export async function* candidates(
  view: View,
  { files, cached }: Pick<Place, 'files' | 'cached'>,
  { need, skipped, signal, onProgress }: Reading,
): AsyncGenerator<Candidate[]> {
  const { secrets } = view.workspace;
  const isHidden = view.secrets?.isHidden ?? secrets.isSecret;
  const { texts } = cacheOf(view.workspace);
  const touched = new Set(view.touched());
  const mayHold = filterTest(need);
  const isCached = (path: Path) => cached && !touched.has(path);
  const peek = (path: Path) => (isCached(path) ? texts.peek(path) : undefined);
  const noteFailure = (path: Path) => (error: unknown) => {
    if (toFailure(error).type !== 'not_found') skipped.unreadable.push(path);
    return undefined;
  };
  const load = async (path: Path): Promise<Text | undefined> => {
    signal?.throwIfAborted();
    if (isHidden(path)) return void skipped.secret.push(path);
    const keepable = isCached(path) && !secrets.isSecret(path);
    skipped.slow ||= keepable && texts.full;
    const read = async () => readText(await view.raw.open(path), view.raw.encodingOf?.(path));
    return (keepable ? texts.load(path) : read()).catch(noteFailure(path));
  };
  const readLarge = async (path: Path, { size }: Text) => {
    if (size > LARGEST_SEARCHED_FILE) return void skipped.large.push(path);
    return view.raw.read(path).then((bytes) => searchable(bytes, view.raw.encodingOf?.(path)), noteFailure(path));
  };

  let batch: Candidate[] = [];
  let size = 0;
  for (let from = 0; from < files.length; from += READ_TOGETHER) {
    const group = files.slice(from, from + READ_TOGETHER);
    let found = group.map(peek);
    if (found.includes(undefined)) {
      onProgress?.(from, files.length);
      found = await mapParallel(group, async (path) => peek(path) ?? load(path));
    }
    for (let at = 0; at < group.length; at++) {
      const [path, text] = [group[at] as Path, found[at]];
      if (text?.kind === 'binary') skipped.binary.push(path);
      if (!text || text.kind === 'binary' || (text.kind === 'text' && !mayHold(text.data, text.length))) continue;
      const bytes = text.kind === 'text' ? text.data.subarray(0, text.length) : await readLarge(path, text);
      if (!bytes) continue;
      batch.push({ path, bytes });
      size += bytes.length;
      if (size < BATCH_BYTES) continue;
      yield batch;
      batch = [];
      size = 0;
    }
  }
  if (batch.length) yield batch;
}
