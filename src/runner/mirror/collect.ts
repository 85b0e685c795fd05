// Finds what commands have changed in a replica, outside its output.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { type Bytes, MB } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { formatCount, formatSize } from '../../core/format';
import { ancestorsOf, isInGit, type Path, parentOf } from '../../core/path';
import { lstat } from '../places';
import { Outputs } from './outputs';
import { type Placed, type Replica, UNKNOWN } from './replica';
import { type Scanned, scan, scanned } from './scan';
import { Tree } from './tree';

/** The limits of one step in the tab. */
const MOST_PATHS = 20_000;
const MOST_BYTES = 512 * MB;

export type Difference = { path: Path; before?: Placed; after?: Scanned };

/** Why a change does not come back. */
export type Dropped = 'git' | 'link' | 'mode' | 'secret' | 'overtaken';

export type Carried = { path: Path; after: Bytes | 'folder' | null };

/**
 * Each difference is found once, and unless `carry` takes it to the tab, the next sync undoes it. `onOutput` gets each
 * outermost folder of output.
 */
export async function findDifferences(replica: Replica, onOutput?: (folder: Path) => void): Promise<Difference[]> {
  const { tree, placed } = replica;
  const outputs = new Outputs(tree, (marker) => placed.has(marker) || !placed.has(parentOf(marker)));
  const skips = async (folder: Path) => {
    const isOutput = await outputs.hasFolder(folder);
    if (isOutput) onOutput?.(folder);
    return isOutput;
  };
  const now = await scan(tree.root, { skips, listings: replica.listings });
  const found: Difference[] = [];
  for (const [path, before] of placed) {
    if (now.has(path) || (await outputs.hasFolder(parentOf(path)))) continue;
    if (!(await (before.kind === 'folder' ? outputs.hasFolder(path) : outputs.hasFile(path))))
      found.push({ path, before });
  }
  for (const [path, after] of now) {
    const before = placed.get(path);
    if (before?.stamp === after.stamp) continue;
    if (after.kind === 'folder' || !(await outputs.hasFile(path))) found.push({ path, before, after });
  }
  const filled = new Set(found.flatMap(({ path, after }) => (after?.kind === 'folder' ? [] : ancestorsOf(path))));
  const holdsOnlyOutput = ({ path, before, after }: Difference) =>
    !before && after?.kind === 'folder' && !filled.has(path) && tree.list(path).length > 0;
  const differences = found.filter((one) => !holdsOnlyOutput(one));
  for (const { path, after } of differences) replica.record(path, UNKNOWN, after);
  return differences;
}

/** Reads the differences that the tab can take: removals first, each before its folder, and then what was made. */
export function carry(replica: Replica, differences: readonly Difference[], withheld: readonly Path[]) {
  const dropped: Record<Dropped, Path[]> = { git: [], link: [], mode: [], secret: [], overtaken: [] };
  const [removed, made]: [Carried[], Carried[]] = [[], []];
  let bytesLeft = MOST_BYTES;
  for (const difference of differences) {
    const { path, before, after } = difference;
    const reason = whyDropped(replica, difference, withheld);
    if (reason) {
      dropped[reason].push(path);
      continue;
    }
    if (before && before.kind !== after?.kind) removed.push({ path, after: null });
    if (after?.kind === 'folder') {
      made.push({ path, after: 'folder' });
      replica.record(path, after.stamp, after);
    }
    if (after?.kind !== 'file') continue;
    if (after.size > bytesLeft || made.length >= MOST_PATHS) throw tooMuch(path);
    const bytes = replica.tree.read(path);
    if (!bytes) continue;
    if (before?.kind === 'file' && (before.mode ^ after.mode) & 0o100) dropped.mode.push(path);
    const hash = createHash('sha256').update(bytes).digest('hex');
    const isSame = before && (before.from === hash || isAsOnDisk(replica, difference, bytes));
    replica.record(path, isSame ? before.from : hash, after);
    if (isSame) continue;
    made.push({ path, after: bytes });
    bytesLeft -= bytes.length;
  }
  return { changes: [...removed.sort((a, b) => b.path.length - a.path.length), ...made], dropped };
}

function whyDropped(
  replica: Replica,
  { path, before, after }: Difference,
  withheld: readonly Path[],
): Dropped | undefined {
  if (isInGit(path)) return 'git';
  if ([before, after].some((entry) => entry?.kind === 'link' || entry?.kind === 'other')) return 'link';
  if (withheld.includes(path)) return 'secret';
  // A change to a version that the person has since replaced would take their work back.
  if (!replica.source || (after ?? before)?.kind === 'folder') return undefined;
  return stampOnDisk(replica.source, path) === replica.diskAtSync.get(path)?.stamp ? undefined : 'overtaken';
}

function stampOnDisk(source: string, file: Path): string | undefined {
  const stats = lstat(path.join(source, file));
  return stats && scanned(stats).stamp;
}

function isAsOnDisk({ source }: Replica, { path, before }: Difference, bytes: Bytes): boolean {
  if (!source || stampOnDisk(source, path) !== before?.from) return false;
  const onDisk = new Tree(source).read(path);
  return onDisk !== undefined && Buffer.compare(onDisk, bytes) === 0;
}

const tooMuch = (path: Path) =>
  new Failure(
    'too_large',
    `It changed more than the ${formatCount(MOST_PATHS)} paths or ${formatSize(MOST_BYTES)} that one step may, as in ${ancestorsOf(path)[0] ?? path}. Add its output to .gitignore and run it again.`,
  );
