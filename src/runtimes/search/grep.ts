// Searches files for a pattern: the cache picks the files that may match, and the scan worker reads only those.
import { Failure } from '../../core/failure';
import type { Path } from '../../core/path';
import { cacheOf } from '../../workspace/cache/cache';
import { nothingSkipped, type Reading, type Skipped } from '../../workspace/cache/candidates';
import type { Place, View } from '../../workspace/cache/shown';
import type { Line } from './lines';
import { pack } from './parcel';
import type { Pattern } from './pattern';
import { scanWorker } from './scan';
import { textsAt } from './texts';

const PATIENCE_MS = 10_000;

const TOO_SLOW =
  `The pattern ran for ${PATIENCE_MS / 1000} s and was stopped. ` +
  'Avoid nested repeats such as (a+)+, add some plain text to it, or search a smaller path.';

export type FileMatches = { path: Path; lines: Line[]; count: number };

/** `failure` is set if the pattern was given up on; `files` then holds what was found before. */
export type Matches = { files: FileMatches[]; count: number; skipped: Skipped; failure?: Failure };

type Options = Pick<Reading, 'signal' | 'onProgress'> & {
  context?: number;
  /** How many matches come with their lines. The rest are only counted. */
  most: number;
};

export async function grep(view: View, place: Place, pattern: Pattern, options: Options): Promise<Matches> {
  const matches = await scan(view, place, pattern, options);
  const isCurrent = matches.failure || (await cacheOf(view.workspace).confirm(matches.files.map(({ path }) => path)));
  return isCurrent ? matches : scan(view, place, pattern, options);
}

async function scan(view: View, place: Place, pattern: Pattern, options: Options): Promise<Matches> {
  const { need, ...expressions } = pattern;
  const { context = 0, most, signal, onProgress } = options;
  const matches: Matches = { files: [], count: 0, skipped: nothingSkipped() };
  let spent = 0;
  try {
    for await (const batch of textsAt(view, place, { need, skipped: matches.skipped, signal, onProgress })) {
      // Only the pattern's own time counts: not reading the disk, nor waiting for another search.
      const found = await scanWorker.run(
        async (scanner) => {
          const start = performance.now();
          const result = await scanner.grep(pack(batch), expressions, context, most - matches.count);
          spent += performance.now() - start;
          return result;
        },
        { signal, deadline: { ms: PATIENCE_MS - spent, message: TOO_SLOW } },
      );
      for (const file of found) {
        matches.files.push(file);
        matches.count += file.count;
      }
    }
  } catch (error) {
    if (!(error instanceof Failure && error.type === 'timeout')) throw error;
    matches.failure = error;
  }
  return matches;
}
