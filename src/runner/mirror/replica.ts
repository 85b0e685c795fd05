// One tree of a mirror, with a record of what the runner put at each path. Comparing with that record is how both a
// sync and the search for a command's changes touch only what differs.
import fs from 'node:fs';
import type { Path } from '../../core/path';
import { realPath, textOf } from '../places';
import { Listings } from './listings';
import { type Scan, type Scanned, scanned } from './scan';
import { Tree } from './tree';

/**
 * `from` names the version that is there: a file's stamp on the disk, a hash for one from the tab, or `UNKNOWN`.
 * `stamp` is the entry's own, as it was last seen in the mirror.
 */
export type Placed = Pick<Scanned, 'kind' | 'stamp' | 'mode'> & { from: string };

/** No source has this version, so the next sync replaces or removes the entry. */
export const UNKNOWN = '';

const SAVE_DELAY_MS = 2000;

export class Replica {
  readonly tree: Tree;
  readonly listings: Listings;
  readonly placed: Map<Path, Placed>;
  /** Whether a command may have run here, and so may have built something. */
  isUsed: boolean;
  /** The real folder as the last sync found it. */
  diskAtSync: Scan = new Map();
  #saving?: NodeJS.Timeout;

  /** `source` is the real folder that it follows, if it follows one. */
  constructor(
    root: string,
    readonly source?: string,
  ) {
    fs.mkdirSync(root, { recursive: true });
    this.tree = new Tree(realPath(root) ?? root);
    this.listings = new Listings(root);
    this.placed = new Map(JSON.parse(textOf(this.#recordFile) ?? '[]'));
    this.isUsed = this.placed.size > 0;
  }

  get #recordFile(): string {
    return `${this.tree.root}.json`;
  }

  /** Notes that what is now at `path` is the version `from`. */
  record(path: Path, from: string, now: Scanned | undefined = this.#look(path)): void {
    if (now) this.placed.set(path, { kind: now.kind, stamp: now.stamp, mode: now.mode, from });
    else this.placed.delete(path);
    this.#saving ??= setTimeout(() => this.#save(), SAVE_DELAY_MS);
  }

  close(): void {
    clearTimeout(this.#saving);
    this.listings.close();
  }

  #look(path: Path): Scanned | undefined {
    const stats = this.tree.stat(path);
    return stats && scanned(stats);
  }

  /** A record that is out of date only costs time: every entry that does not fit it is put in place again. */
  #save(): void {
    this.#saving = undefined;
    try {
      fs.writeFileSync(`${this.#recordFile}.new`, JSON.stringify([...this.placed]));
      fs.renameSync(`${this.#recordFile}.new`, this.#recordFile);
    } catch {
      fs.rmSync(`${this.#recordFile}.new`, { force: true });
    }
  }
}
