// The text of the folder's files, in memory up to a cap. It never holds a secret file.
import { MB } from '../../core/bytes';
import { ancestorsOf, type Path, ROOT } from '../../core/path';
import { isNamed } from '../errors';
import type { Workspace } from '../workspace';
import { hasRoomFor, loadShard, SHARDS, saveShard, shardOf } from './saved';
import { readText, type Text } from './text';

export const MEMORY_CAP = 256 * MB;

/** About what the engine spends on a file's objects and path. */
const ENTRY_BYTES = 400;

const weightOf = (text?: Text) => (text ? text.data.length + ENTRY_BYTES : 0);

export class Texts {
  bytes = 0;
  /** Whether a file was left out for lack of room. */
  full = false;
  readonly #fresh = new Map<Path, Text>();
  /** Saved on an earlier visit, or below a folder that changed: used only once size and time are found the same. */
  readonly #doubted = new Map<Path, Text>();
  readonly #loading = new Map<Path, Promise<Text>>();
  readonly #unsaved = new Set<number>();
  #secretsVersion = -1;

  constructor(
    private readonly workspace: Workspace,
    private readonly cap = MEMORY_CAP,
  ) {}

  peek = (path: Path): Text | undefined => this.#fresh.get(path);

  /** From memory, or else from disk. Do not ask for a secret. */
  load(path: Path): Promise<Text> {
    const known = this.#fresh.get(path) ?? this.#loading.get(path);
    if (known) return Promise.resolve(known);
    // If the file changes meanwhile, `invalidate` takes it out of #loading, and what was read is not kept.
    const isCurrent = () => this.#loading.get(path) === loading && this.#loading.delete(path);
    const loading: Promise<Text> = this.#read(path).then(
      (text) => {
        if (isCurrent()) this.#keep(path, text);
        return text;
      },
      (error) => {
        isCurrent();
        throw error;
      },
    );
    this.#loading.set(path, loading);
    return loading;
  }

  /** Forgets the files at `paths`, and doubts all that is below `folders`. */
  invalidate(paths: Iterable<Path>, folders: ReadonlySet<Path>): void {
    for (const path of paths) this.#drop(path);
    if (!folders.size) return;
    const isBelow = (path: Path) => folders.has(ROOT) || ancestorsOf(path).some((above) => folders.has(above));
    for (const path of this.#loading.keys()) if (isBelow(path)) this.#loading.delete(path);
    for (const [path, text] of this.#fresh) {
      if (isBelow(path) && this.#fresh.delete(path)) this.#doubted.set(path, text);
    }
  }

  keepOnly(wanted: (path: Path) => boolean): void {
    for (const path of [...this.#fresh.keys(), ...this.#doubted.keys()]) if (!wanted(path)) this.#drop(path);
  }

  /** Drops the files that have become secret. */
  dropSecrets(): void {
    const { secrets } = this.workspace;
    if (secrets.version === this.#secretsVersion) return;
    this.#secretsVersion = secrets.version;
    this.keepOnly((path) => !secrets.isSecret(path));
  }

  async restore(): Promise<void> {
    const shards = await Promise.all(SHARDS.map((shard) => loadShard(this.workspace.id, shard)));
    for (const [path, text] of shards.flat()) {
      this.#doubted.set(path, text);
      this.bytes += weightOf(text);
    }
  }

  async save(): Promise<void> {
    this.dropSecrets();
    const shards = new Map([...this.#unsaved].map((shard): [number, [Path, Text][]] => [shard, []]));
    this.#unsaved.clear();
    if (!shards.size) return;
    for (const entry of [...this.#fresh, ...this.#doubted]) shards.get(shardOf(entry[0]))?.push(entry);
    const hasRoom = await hasRoomFor((this.bytes * shards.size) / SHARDS.length);
    for (const [shard, texts] of shards) await saveShard(this.workspace.id, shard, hasRoom ? texts : []);
  }

  async #read(path: Path, tries = 3): Promise<Text> {
    const file = await this.workspace.disk.open(path);
    const doubted = this.#doubted.get(path);
    if (doubted?.settled && doubted.size === file.size && doubted.modified === file.lastModified) return doubted;
    try {
      return await readText(file, this.workspace.disk.encodingOf?.(path));
    } catch (error) {
      // Chrome refuses a file that was saved after it was opened.
      if (tries > 1 && isNamed(error, 'NotReadableError', 'NotFoundError')) return this.#read(path, tries - 1);
      throw error;
    }
  }

  #keep(path: Path, text: Text): void {
    if (this.#doubted.get(path) === text) this.#doubted.delete(path);
    else {
      this.#drop(path);
      this.full ||= this.bytes + weightOf(text) > this.cap;
      if (this.bytes + weightOf(text) > this.cap || this.workspace.secrets.isSecret(path)) return;
      this.bytes += weightOf(text);
      this.#unsaved.add(shardOf(path));
    }
    this.#fresh.set(path, text);
  }

  #drop(path: Path): void {
    const weight = weightOf(this.#fresh.get(path) ?? this.#doubted.get(path));
    if (weight) this.#unsaved.add(shardOf(path));
    this.bytes -= weight;
    for (const held of [this.#fresh, this.#doubted, this.#loading]) held.delete(path);
  }
}
