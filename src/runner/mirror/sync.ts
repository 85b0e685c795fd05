// Brings a replica to what is wanted, touching only what differs.
//
// Build tools go by times. The first copy keeps them, so that builds stay warm. From then on a project file that is put
// in place gets the present time, whether it was changed or changed back, and so is newer than all that was built.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Bytes } from '../../core/bytes';
import { isInGit, nameOf, type Path } from '../../core/path';
import { isScript } from '../../core/script';
import { unlessAbsent } from '../places';
import { Outputs } from './outputs';
import { type Replica, UNKNOWN } from './replica';
import { pacer, type Scanned } from './scan';
import { Tree } from './tree';

/** What should be at a path. A file of the tab's has its hash for a stamp, and the mode of the one that it replaces. */
export type Wanted = Scanned & { isFromTab?: boolean };

export type SyncOptions = {
  signal: AbortSignal;
  /** Fetches a file of the tab's. */
  load(file: Path): Promise<Bytes>;
  /** What to put in place of a text file of the disk, where that is not the file itself. */
  rewriterFor(file: Path): ((text: string) => string) | undefined;
  retarget(link: string): string;
  onProgress(done: number, total: number): void;
};

/** Larger files are not read to see whether they are the same. */
const LARGEST_COMPARED = 8_000_000;

/** Resolves to whether the rules of what is ignored may have changed. `wanted` must list a folder before its entries. */
export async function sync(replica: Replica, wanted: Map<Path, Wanted>, options: SyncOptions): Promise<boolean> {
  const { tree, placed, source = tree.root } = replica;
  const pace = pacer(options.signal);
  const unwanted = [...placed.keys()].filter((entry) => !wanted.has(entry));
  const outdated = [...wanted].filter(([entry, { stamp }]) => placed.get(entry)?.from !== stamp);
  const outputs = new Outputs(new Tree(source));
  let hasNewOutput = false;

  for (const entry of unwanted) {
    await pace();
    tree.remove(entry);
    replica.record(entry, UNKNOWN);
  }
  for (const [done, [entry, one]] of outdated.entries()) {
    await pace();
    options.onProgress(done, outdated.length);
    const place = path.join(source, entry);
    // If it is left half written, as on a full disk, the next sync must not trust it.
    replica.record(entry, UNKNOWN, one);
    if (one.kind === 'folder') tree.makeFolder(entry);
    else if (one.isFromTab) await writeAsNew(tree, entry, await options.load(entry), one.mode);
    else if (one.kind === 'link') unlessAbsent(() => tree.link(options.retarget(fs.readlinkSync(place)), entry));
    else {
      const isOutput = replica.isUsed && (await outputs.hasFile(entry));
      hasNewOutput ||= isOutput;
      const keepsTime = !replica.isUsed || isOutput || isInGit(entry);
      await copyFile(tree, place, entry, one, keepsTime, options.rewriterFor(entry));
    }
    replica.record(entry, one.stamp);
  }
  // What the person has just built from the disk knows nothing of the Draft, however new it is.
  for (const [entry, one] of hasNewOutput ? wanted : []) {
    if (!one.isFromTab || placed.get(entry)?.kind !== 'file' || !tree.stat(entry)) continue;
    tree.setTime(entry, Date.now());
    replica.record(entry, one.stamp);
  }
  return [...unwanted, ...outdated.map(([entry]) => entry)].some((entry) => nameOf(entry) === '.gitignore');
}

/** A file that has gone since the scan, or that this user cannot read, is left out. */
async function copyFile(
  tree: Tree,
  place: string,
  file: Path,
  { size, mode, modified }: Wanted,
  keepsTime: boolean,
  rewrite?: (text: string) => string,
): Promise<void> {
  if (!rewrite && (keepsTime || size > LARGEST_COMPARED)) {
    unlessAbsent(() => {
      tree.copy(place, file);
      tree.setTime(file, keepsTime ? modified : Date.now());
    });
    return;
  }
  const bytes = unlessAbsent(() => fs.readFileSync(place));
  if (!bytes) return tree.remove(file);
  await writeAsNew(tree, file, rewrite ? Buffer.from(rewrite(bytes.toString('latin1')), 'latin1') : bytes, mode);
}

/** Leaves a file alone that already holds these bytes, as a drafted one does after its approval. */
async function writeAsNew(tree: Tree, file: Path, bytes: Uint8Array, givenMode: number): Promise<void> {
  const found = tree.stat(file);
  const mode = givenMode || (isScript(bytes) ? 0o755 : 0o644);
  if (found?.isFile() && found.size === bytes.length) {
    const isModeRight = !givenMode || (found.mode & 0o100) === (mode & 0o100);
    if (isModeRight && Buffer.compare(tree.read(file) ?? Buffer.alloc(0), bytes) === 0) return;
    // Python knows a compiled module's source by its size and its time in whole seconds.
    const untilNextSecond = 1000 - (Date.now() % 1000);
    const isSameSecond = Math.floor(found.mtimeMs / 1000) === Math.floor(Date.now() / 1000);
    if (isSameSecond && file.endsWith('.py')) await setTimeout(untilNextSecond + 2);
  }
  tree.write(file, bytes, mode);
  // The kernel's own stamp lags by some milliseconds, and could equal that of what was last built.
  tree.setTime(file, Date.now());
}
