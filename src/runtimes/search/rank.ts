// Ranks files against a question with BM25. It keeps no index of its own: the cache's filters pick the files to count.
import type { Path } from '../../core/path';
import { nothingSkipped, type Reading } from '../../workspace/cache/candidates';
import type { Place, View } from '../../workspace/cache/shown';
import { ANYTHING } from '../../workspace/cache/trigrams';
import { pack } from './parcel';
import { compilePattern } from './pattern';
import { scanWorker } from './scan';
import { textsAt } from './texts';
import { wordCounter } from './words';

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** A word in a file's path counts as much as this many uses in its text. */
const PATH_USES = 3;

const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|map|min\.js|min\.css|svg)$/;

export const isGenerated = (path: string): boolean => GENERATED.test(path);

type Counted = { length: number; uses: number[] };

/** `standing` gives the factor for a file's score. */
type Options = Pick<Reading, 'signal' | 'onProgress'> & { most: number; standing?: (path: Path) => number };

export async function rank(
  view: View,
  place: Place,
  stems: string[],
  { most, signal, onProgress, standing = () => 1 }: Options,
) {
  const files = place.files.filter((path) => !isGenerated(path));
  const need = { any: stems.map((stem) => compilePattern(stem, { literal: true, ignoreCase: true }).need) };
  const skipped = nothingSkipped();
  const counted = new Map<Path, Counted>();
  for await (const batch of textsAt(view, { ...place, files }, { need, skipped, signal, onProgress })) {
    const found = await scanWorker.run((scanner) => scanner.countWords(pack(batch), stems), { signal });
    for (const file of found) if (file.uses.some(Boolean)) counted.set(file.path, file);
  }
  const usualLength = [...counted.values()].reduce((sum, { length }) => sum + length, 0) / counted.size || 1;
  const countInPath = wordCounter(stems);
  const secret = new Set(skipped.secret);
  for (const path of files) {
    const inPath = countInPath(path);
    if (!inPath.some(Boolean) || secret.has(path)) continue;
    const { length = usualLength, uses = [] } = counted.get(path) ?? {};
    counted.set(path, { length, uses: inPath.map((count, at) => (uses[at] ?? 0) + (count ? PATH_USES : 0)) });
  }

  const weights = stems.map((_, at) => {
    const holders = [...counted.values()].filter(({ uses }) => uses[at]).length;
    return Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5));
  });
  const scored = [...counted].map(([path, file]) => ({
    path,
    score: standing(path) * scoreOf(file, weights, usualLength),
  }));
  const best = scored.sort((a, b) => b.score - a.score).slice(0, most);
  const results = new Map(best.map(({ path }) => [path, [] as { number: number; text: string }[]]));
  const reading = { need: ANYTHING, skipped: nothingSkipped(), signal };
  const read = [...results.keys()].filter((path) => ![...skipped.unreadable, ...skipped.unread].includes(path));
  for await (const batch of textsAt(view, { ...place, files: read }, reading)) {
    const found = await scanWorker.run((scanner) => scanner.bestLines(pack(batch), stems, weights), { signal });
    for (const { path, lines } of found) results.set(path, lines);
  }
  return { results, count: counted.size, skipped, weights };
}

/** Scaled by the share of the words that the file has, so that many uses of one do not beat one use of each. */
function scoreOf({ length, uses }: Counted, weights: readonly number[], usualLength: number): number {
  const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / usualLength);
  const sum = uses.reduce((total, count, at) => total + ((weights[at] ?? 0) * count) / (count + damping), 0);
  return (sum * uses.filter(Boolean).length) / uses.length;
}
