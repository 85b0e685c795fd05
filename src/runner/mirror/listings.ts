// Remembers folders' entries between scans, for as long as the kernel has told of no change to them.
//
// Linux queues its report before a write returns, so one turn of the event loop brings all that have happened. Other
// systems report late and remote file systems not at all, so there nothing is remembered.
import fs from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { lstat, unlessAbsent } from '../places';
import type { Listing } from './scan';

/** ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs, as statfs names them. */
const LOCAL = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** Watches are a limited resource, which the person's editor needs too. */
const MOST_WATCHED = 3000;

/** The kernel drops reports without a word once its queue is full, so a flood makes all of them doubtful. */
const MOST_REPORTS = 2000;

/** A write through a memory map, or through a hard link elsewhere, is never reported. */
const TRUSTED_MS = 300_000;

type Remembered = { watcher: fs.FSWatcher; identity: string; listing?: Listing };

/** All watches share one queue. */
let reports = 0;

export class Listings {
  readonly #known = new Map<string, Remembered>();
  readonly #isLocal: boolean;
  #since = Date.now();
  #reportsAtScan = reports;

  constructor(root: string) {
    this.#isLocal = process.platform === 'linux' && LOCAL.includes(unlessAbsent(() => fs.statfsSync(root).type) ?? 0);
  }

  /** Await it before each scan. */
  async catchUp(): Promise<void> {
    await setImmediate();
    await setImmediate();
    if (reports - this.#reportsAtScan > MOST_REPORTS || Date.now() - this.#since > TRUSTED_MS) this.close();
    this.#reportsAtScan = reports;
  }

  /** What `read` gives for the folder at `place`, or gave when it was last the same. */
  of(place: string, read: () => Listing): Listing {
    const stats = this.#isLocal ? lstat(place) : undefined;
    if (!stats) return read();
    // A watch stays with its folder, and another may have taken that one's place.
    const identity = `${stats.dev} ${stats.ino} ${stats.ctimeMs}`;
    const known = this.#known.get(place);
    if (known?.listing && known.identity === identity) return known.listing;
    known?.watcher.close();
    this.#known.delete(place);
    const watched = this.#watch(place, identity);
    const listing = read();
    if (watched) watched.listing = listing;
    return listing;
  }

  close(): void {
    for (const { watcher } of this.#known.values()) watcher.close();
    this.#known.clear();
    this.#since = Date.now();
  }

  #watch(place: string, identity: string): Remembered | undefined {
    if (this.#known.size >= MOST_WATCHED) return undefined;
    const forget = () => {
      reports++;
      const known = this.#known.get(place);
      if (known) known.listing = undefined;
    };
    try {
      const watcher = fs.watch(place, { persistent: false }, forget).on('error', forget);
      const remembered = { watcher, identity };
      this.#known.set(place, remembered);
      return remembered;
    } catch {
      // Without a watch, the folder is read each time.
      return undefined;
    }
  }
}
