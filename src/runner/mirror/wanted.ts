// What a mirror should hold: the disk, with the tab's files over it, less the secret files.
import { Failure } from '../../core/failure';
import { formatSize } from '../../core/format';
import { ancestorsOf, type Path } from '../../core/path';
import type { Overlaid } from '../../core/runner';
import { FOLDER, type Scan } from './scan';
import type { HiddenAmong } from './secrecy';
import type { Wanted } from './sync';

/** A folder comes before what it holds. */
export function overlaid(disk: Scan, overlay: Overlaid): Map<Path, Wanted> {
  const wanted = new Map<Path, Wanted>(disk);
  const buried = new Set<Path>();
  for (const [path, entry] of overlay.toSorted(([a], [b]) => a.length - b.length)) {
    const below = disk.get(path);
    if (below?.kind === 'folder' && entry !== 'folder') buried.add(path);
    if (entry === null) wanted.delete(path);
    else if (entry === 'folder') wanted.set(path, FOLDER);
    else {
      const mode = below?.kind === 'file' ? below.mode : 0;
      wanted.set(path, { kind: 'file', stamp: entry, size: 0, mode, modified: 0, isFromTab: true });
    }
  }
  for (const [path, { kind }] of wanted) {
    const isBuried = buried.size > 0 && ancestorsOf(path).some((above) => buried.has(above));
    if (isBuried || kind === 'other') wanted.delete(path);
  }
  return wanted;
}

/** Packages bring certificates and test keys that they need, and that are nobody's secret. Git has rules of its own. */
const NOT_JUDGED = /(^|\/)(node_modules|site-packages|\.git)\//;

/** Takes the files that are hidden out of `wanted`, and returns their paths. */
export async function withholdSecrets(wanted: Map<Path, Wanted>, hiddenAmong: HiddenAmong): Promise<Path[]> {
  const files: Path[] = [];
  for (const [path, { kind }] of wanted) if (kind !== 'folder' && !NOT_JUDGED.test(path)) files.push(path);
  const withheld = await hiddenAmong(files);
  for (const path of withheld) wanted.delete(path);
  return withheld;
}

export function checkSize(wanted: Map<Path, Wanted>, mostBytes: number): void {
  let total = 0;
  for (const { size } of wanted.values()) total += size;
  if (total <= mostBytes) return;
  const sizes = new Map<string, number>();
  for (const [path, { size }] of wanted) {
    const top = ancestorsOf(path)[0] ?? path;
    sizes.set(top, (sizes.get(top) ?? 0) + size);
  }
  const [name, size] = [...sizes].reduce((largest, one) => (one[1] > largest[1] ? one : largest));
  throw new Failure(
    'too_large',
    `The folder holds ${formatSize(total)}, and a mirror's limit is ${formatSize(mostBytes)}. Its largest part is ${name}, with ${formatSize(size)}. Clean that up or move it out.`,
  );
}
