// Collects one piece of work's writes in memory, over the Draft or the disk, and gives them as a ChangeSet.
import { type Bytes, bytesOf, type Hash, hashOf, MB } from '../core/bytes';
import { type ChangeSet, type Entry, tidy } from '../core/change';
import { Failure } from '../core/failure';
import type { Files } from '../core/files';
import { whyHiddenHere, whyUnwritable } from '../core/names';
import { mapParallel } from '../core/parallel';
import { ancestorsOf, nameOf, type Path, parentOf } from '../core/path';
import { serially } from '../core/serial';
import type { Blobs } from '../storage/blobs';
import { notAFile, notAFolder, notFound } from './errors';
import { readWhole } from './folder';
import { checkStepSize } from './limits';
import { nextTime } from './overlay';
import { RespellingOverlay } from './respelling';

const LARGEST_READ_AHEAD = MB;

type Held = Bytes | 'folder' | null;
type Touched = { before: Held; after: Held; movedFrom?: Path };

const sizeOf = (held: Held) => (held && held !== 'folder' ? held.length : 0);

export class Layer extends RespellingOverlay implements Files {
  readonly #touched = new Map<Path, Touched>();
  /** The time of each file when it was read, to catch a save by another program between a read and a write. */
  readonly #readAt = new Map<Path, number>();
  #bytes = 0;
  /** Each change looks before it writes, so changes that were started together take turns. */
  readonly #inTurn = serially();

  override async read(given: Path): Promise<Bytes> {
    const path = await this.spellForReading(given);
    if (this.covers(path)) return super.read(path);
    const { bytes, modified } = await readWhole(this, path);
    this.#readAt.set(path, modified);
    return bytes;
  }

  write = (path: Path, bytes: Bytes): Promise<void> =>
    this.#inTurn(async () => this.#write(await this.spell(path), bytes));

  makeFolder = (path: Path): Promise<void> => this.#inTurn(async () => this.#makeFolder(await this.spell(path)));

  remove = (given: Path): Promise<void> => {
    // Read out of turn, so that removals which are started together do not wait for the disk one by one.
    const ahead = this.#readAhead(given).catch(() => undefined);
    return this.#inTurn(async () => {
      const path = await this.spell(given);
      const original = path === given && !this.covers(path) && !this.coversTwinOf(path) ? await ahead : undefined;
      if (!original) await this.#checkRemovable(path);
      await this.#put(path, null, { original });
    });
  };

  move = (givenFrom: Path, givenTo: Path): Promise<void> =>
    this.#inTurn(async () => {
      const [from, to] = [await this.spell(givenFrom), await this.spell(givenTo)];
      const source = await this.open(from);
      this.#checkRoom(source.size);
      if (await this.stat(to)) throw new Failure('exists', `${to} already exists, and a move never overwrites.`);
      await this.#write(to, await this.read(from), this.#touched.get(from)?.movedFrom ?? from);
      await this.#put(from, null);
    });

  /** Does to `files`, which must show what this layer's base does, what was done here. Moves become copies. */
  async passOn(files: Files): Promise<void> {
    const touched = [...this.#touched].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [path, { before, after }] of touched.toReversed()) {
      if (before && (!after || (before === 'folder') !== (after === 'folder'))) await files.remove(path);
    }
    for (const [path, { after }] of touched) {
      if (after) await (after === 'folder' ? files.makeFolder(path) : files.write(path, after));
    }
  }

  /** What was written, once its bytes and those that it replaces are in `blobs`. */
  changes = (blobs: Blobs): Promise<ChangeSet> =>
    this.#inTurn(async () => {
      const contents = new Map<Hash, Bytes>();
      const toEntry = async (held: Held): Promise<Entry> => {
        if (!held || held === 'folder') return held;
        const hash = await hashOf(held);
        contents.set(hash, held);
        return { hash, size: held.length };
      };
      const changes = await mapParallel([...this.#touched], async ([path, { before, after, movedFrom }]) => ({
        path,
        before: await toEntry(before),
        after: await toEntry(after),
        movedFrom,
      }));
      await blobs.put(contents);
      return tidy(changes);
    });

  async #write(path: Path, bytes: Bytes, movedFrom?: Path): Promise<void> {
    for (const named of [...ancestorsOf(path), path]) await this.#checkName(named);
    const found = await this.stat(path);
    if (found?.kind === 'folder') throw notAFile(path);
    if (!found) await this.#makeFolder(parentOf(path));
    await this.#put(path, bytes, { movedFrom });
  }

  async #makeFolder(path: Path): Promise<void> {
    const found = await this.stat(path);
    if (found?.kind === 'file') throw notAFolder(path);
    if (found) return;
    await this.#checkName(path);
    await this.#makeFolder(parentOf(path));
    await this.#put(path, 'folder');
  }

  async #put(path: Path, after: Held, known: { movedFrom?: Path; original?: Bytes } = {}): Promise<void> {
    const { movedFrom, original } = known;
    const earlier = this.#touched.get(path);
    const before = earlier ? earlier.before : (original ?? (await this.#original(path)));
    const growth = sizeOf(after) + (earlier ? -sizeOf(earlier.after) : sizeOf(before));
    this.#checkRoom(growth, earlier ? 0 : 1);
    this.#bytes += growth;
    this.#touched.set(path, { before, after, movedFrom: after ? (movedFrom ?? earlier?.movedFrom) : undefined });
    if (!after || after === 'folder') this.set(path, after && { kind: 'folder' });
    else this.set(path, { kind: 'file', size: after.length, modified: nextTime(), load: async () => after });
  }

  async #original(path: Path): Promise<Held> {
    const found = await this.statBelow(path);
    if (found?.kind !== 'file') return found && 'folder';
    this.#checkRoom(found.size);
    const { bytes, modified } = await readWhole(this.base, path);
    if ((this.#readAt.get(path) ?? modified) !== modified) {
      throw new Failure('conflict', `${path} was saved by another program after it was read. Read it again.`);
    }
    return bytes;
  }

  /** Undefined for all that is not plainly a small file of the base. */
  async #readAhead(path: Path): Promise<Bytes | undefined> {
    if (this.covers(path) || this.coversTwinOf(path) || this.#readAt.has(path)) return undefined;
    this.#checkRoom(0, 1);
    const file = await this.base.open(path);
    return file.size <= LARGEST_READ_AHEAD ? bytesOf(file) : undefined;
  }

  async #checkRemovable(path: Path): Promise<void> {
    if (!path) throw new Failure('security', 'The opened folder itself cannot be removed.');
    const found = await this.stat(path);
    if (!found) throw notFound(path);
    if (found.kind === 'folder' && (await this.list(path)).length) {
      throw new Failure('invalid', `${path} is a folder that is not empty.`);
    }
  }

  async #checkName(path: Path): Promise<void> {
    const why = whyUnwritable(nameOf(path)) ?? (await whyHiddenHere(nameOf(path), this));
    if (why) throw new Failure('invalid', `The browser cannot write ${path}, because ${why}. Choose another name.`);
  }

  #checkRoom(moreBytes: number, morePaths = 0): void {
    checkStepSize(this.#touched.size + morePaths, this.#bytes + moreBytes);
  }
}
