// Lists a tree with a stamp for each entry, which changes whenever the entry does.
import fs from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../core/failure';
import { formatCount } from '../../core/format';
import { childOf, type Path, ROOT } from '../../core/path';
import { lstat, unlessAbsent } from '../places';
import type { Listings } from './listings';

const MOST_ENTRIES = 1_000_000;
const LONGEST_TURN_MS = 50;

/** `other` is a socket, a pipe or a device. */
export type Scanned = {
  kind: 'file' | 'folder' | 'link' | 'other';
  stamp: string;
  size: number;
  mode: number;
  modified: number;
};

/** A folder comes before what it holds. */
export type Scan = Map<Path, Scanned>;

/** One folder's entries. */
export type Listing = [Path, Scanned][];

export const FOLDER: Scanned = { kind: 'folder', stamp: 'folder', size: 0, mode: 0, modified: 0 };

export function scanned(stats: fs.Stats): Scanned {
  if (stats.isDirectory()) return FOLDER;
  const { size, mode, mtimeMs, ctimeMs } = stats;
  const kind = stats.isFile() ? 'file' : stats.isSymbolicLink() ? 'link' : 'other';
  // No program can set the time of the last change of status, so one that restores a file's time is still seen.
  return { kind, stamp: `${size} ${mtimeMs} ${ctimeMs}`, size, mode: mode & 0o777, modified: mtimeMs };
}

/** For long work in blocking calls, which are several times faster: await it at each step, and others get a turn. */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < LONGEST_TURN_MS) return undefined;
    return setImmediate().then(() => {
      signal?.throwIfAborted();
      since = performance.now();
    });
  };
}

type ScanOptions = { skips?(folder: Path): Promise<boolean>; signal?: AbortSignal; listings?: Listings };

export async function scan(root: string, { skips, signal, listings }: ScanOptions = {}): Promise<Scan> {
  await listings?.catchUp();
  const found: Scan = new Map();
  const pace = pacer(signal);
  const folders = [ROOT];
  for (const folder of folders) {
    await pace();
    const place = `${root}/${folder}`;
    const read = () => readListing(place, folder);
    for (const [path, entry] of listings?.of(place, read) ?? read()) {
      if (entry !== FOLDER) found.set(path, entry);
      else if (!(await skips?.(path))) {
        found.set(path, FOLDER);
        folders.push(path);
      }
    }
    if (found.size > MOST_ENTRIES) {
      throw new Failure(
        'too_large',
        `A mirror holds at most ${formatCount(MOST_ENTRIES)} files. Open a smaller folder.`,
      );
    }
  }
  return found;
}

function readListing(place: string, folder: Path): Listing {
  const listing: Listing = [];
  for (const entry of unlessAbsent(() => fs.readdirSync(place, { withFileTypes: true })) ?? []) {
    const stats = entry.isDirectory() || entry.name.endsWith('.crswap') ? undefined : lstat(`${place}/${entry.name}`);
    if (stats || entry.isDirectory()) listing.push([childOf(folder, entry.name), stats ? scanned(stats) : FOLDER]);
  }
  return listing;
}

export const differences = (before: Scan, after: Scan): Path[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path)?.stamp !== after.get(path)?.stamp,
  );
