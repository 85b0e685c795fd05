// All the mirrors on this machine: where they are, how many are kept, and their removal.
//
//   ROOT/PORT-HASH/folder.txt          the folder's path
//   ROOT/PORT-HASH/kept/               caches that its commands have written
//   ROOT/PORT-HASH/drafts/DRAFT/       one mirror
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { MB } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { Path } from '../../core/path';
import type { MirrorList } from '../../core/runner';
import { lstat, namesIn, textOf } from '../places';
import { Listings } from './listings';
import { Mirror } from './mirror';
import { Repositories } from './repositories';
import { scan } from './scan';
import { Tree } from './tree';

export const USUAL_MOST_BYTES = 20 * 1024 * MB;
const MOST_PER_FOLDER = 4;
const KEPT_UNUSED_MS = 30 * 86_400_000;

/** `id` is its path below the root. */
type Stored = { id: Path; shelf: string; folder: string; draft: string; usedAt: number };

export class Mirrors {
  readonly root: string;
  readonly #open = new Map<string, Mirror>();
  /** What the mirrors of one folder know in common. */
  readonly #shared = new Map<string, [Repositories, Listings]>();

  /** Removes the mirrors of folders that are gone, and those that have long been unused. */
  constructor(
    root: string,
    private readonly port: string,
    private readonly mostBytes: number,
  ) {
    fs.mkdirSync(root, { recursive: true, mode: 0o700 });
    this.root = fs.realpathSync(root);
    for (const stored of this.#stored()) {
      if (!lstat(stored.folder) || Date.now() - stored.usedAt > KEPT_UNUSED_MS) this.#erase(stored);
    }
  }

  /** Lends a Draft's mirror, which is made on first use. It cannot be removed meanwhile. */
  async using<T>(folder: string, draft: string, work: (mirror: Mirror) => Promise<T>): Promise<T> {
    const shelf = `${this.port}-${createHash('sha256').update(folder).digest('hex').slice(0, 12)}`;
    const id = `${shelf}/drafts/${draft}`;
    const mirror = this.#open.get(id) ?? this.#openMirror(id, shelf, folder);
    fs.utimesSync(mirror.home, new Date(), new Date());
    mirror.users++;
    try {
      return await work(mirror);
    } finally {
      mirror.users--;
    }
  }

  openOn = (folder: string): Mirror[] => [...this.#open.values()].filter((mirror) => mirror.folder === folder);

  async list(): Promise<MirrorList> {
    const summaries = this.#own().map(async ({ id, folder, draft, usedAt }) => {
      const entries = await scan(path.join(this.root, id));
      const bytes = [...entries.values()].reduce((sum, { size }) => sum + size, 0);
      return { id, folder, draft, usedAt, bytes, busy: this.#isBusy(id) };
    });
    return { mirrors: await Promise.all(summaries), mostBytes: this.mostBytes, mostPerFolder: MOST_PER_FOLDER };
  }

  remove(id: string): void {
    if (this.#isBusy(id)) throw new Failure('conflict', 'A command is running in this mirror. End it first.');
    for (const stored of this.#own()) if (stored.id === id) this.#erase(stored);
  }

  #openMirror(id: string, shelf: string, folder: string): Mirror {
    const others = this.#own().filter((stored) => stored.shelf === shelf && stored.id !== id);
    for (const old of others.slice(MOST_PER_FOLDER - 1)) if (!this.#isBusy(old.id)) this.#erase(old);
    const kept = path.join(this.root, shelf, 'kept');
    fs.mkdirSync(kept, { recursive: true });
    fs.writeFileSync(path.join(this.root, shelf, 'folder.txt'), folder);
    const shared = this.#shared.get(folder) ?? [new Repositories(folder), new Listings(folder)];
    this.#shared.set(folder, shared);
    const mirror = new Mirror(path.join(this.root, id), folder, kept, ...shared, this.mostBytes);
    this.#open.set(id, mirror);
    return mirror;
  }

  #isBusy = (id: string): boolean => Boolean(this.#open.get(id)?.users);

  #own = (): Stored[] => this.#stored().filter(({ shelf }) => shelf.startsWith(`${this.port}-`));

  /** The latest to be used comes first. */
  #stored(): Stored[] {
    const all = namesIn(this.root).flatMap((shelf) => {
      const folder = textOf(path.join(this.root, shelf, 'folder.txt')) ?? '';
      return namesIn(path.join(this.root, shelf, 'drafts')).map((draft) => {
        const id = `${shelf}/drafts/${draft}` as Path;
        return { id, shelf, folder, draft, usedAt: lstat(path.join(this.root, id))?.mtimeMs ?? 0 };
      });
    });
    return all.sort((a, b) => b.usedAt - a.usedAt);
  }

  /** A folder's caches go with its last mirror. */
  #erase({ id, shelf }: Stored): void {
    const mirror = this.#open.get(id);
    mirror?.project.close();
    mirror?.tmp.close();
    this.#open.delete(id);
    const isLast = namesIn(path.join(this.root, shelf, 'drafts')).length <= 1;
    new Tree(this.root).remove(isLast ? (shelf as Path) : id);
  }
}
