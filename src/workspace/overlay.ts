// A reader that shows another reader with some paths replaced. The Draft and each call's layer are built on it.
import type { Bytes } from '../core/bytes';
import { type ChangeSet, type Entry, isContent } from '../core/change';
import type { Listed, Naming, Reader, Stat } from '../core/files';
import { ancestorsOf, nameOf, type Path, parentOf } from '../core/path';
import type { Blobs } from '../storage/blobs';
import { notAFile, notAFolder, notFound } from './errors';
import { ListedSpellings, Twins } from './spellings';

export type Node = { kind: 'file'; size: number; modified: number; load(): Promise<Bytes> } | { kind: 'folder' } | null;

let lastTime = 0;

/** Never the same twice, so that whatever compares times sees every drafted write. */
export function nextTime(): number {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}

export class Overlay implements Reader {
  readonly #nodes = new Map<Path, Node>();
  readonly #children = new Map<Path, Map<string, Node>>();
  protected readonly twins = new Twins();

  constructor(readonly base: Reader) {}

  get naming(): Naming | undefined {
    return this.base.naming;
  }

  encodingOf = (path: Path): string | undefined => this.base.encodingOf?.(path);

  get paths(): Path[] {
    return [...this.#nodes.keys()];
  }

  covers = (path: Path): boolean => this.#nodes.has(path);

  /** Whether this overlay, or one below it, covers another spelling of `path`. */
  coversTwinOf(path: Path): boolean {
    return this.twins.of(path).length > 0 || (this.base instanceof Overlay && this.base.coversTwinOf(path));
  }

  set(path: Path, node: Node): void {
    this.twins.add(path);
    this.#nodes.set(path, node);
    const siblings = this.#children.get(parentOf(path)) ?? new Map<string, Node>();
    this.#children.set(parentOf(path), siblings.set(nameOf(path), node));
  }

  copy(): Overlay {
    const copy = new Overlay(this.base);
    for (const [path, node] of this.#nodes) copy.set(path, node);
    return copy;
  }

  /** Lets the base show through again. */
  unset(path: Path): void {
    this.twins.delete(path);
    this.#nodes.delete(path);
    this.#children.get(parentOf(path))?.delete(nameOf(path));
  }

  async stat(path: Path): Promise<Stat | null> {
    const node = this.#find(path);
    if (node === undefined) return this.statBelow(path);
    return node?.kind === 'file' ? { kind: 'file', size: node.size, modified: node.modified } : node;
  }

  async list(folder: Path): Promise<Listed[]> {
    const node = this.#find(folder);
    if (node === null || (await this.#isOnlyTwin(folder))) throw notFound(folder);
    if (node?.kind === 'file') throw notAFolder(folder);
    const isNew = node && (await this.statBelow(folder))?.kind !== 'folder';
    const below = isNew ? [] : await this.base.list(folder);
    const own = this.#children.get(folder);
    if (!own) return below;
    const added = [...own].flatMap(([name, child]) => (child ? [{ name, kind: child.kind }] : []));
    return [...below.filter(({ name }) => !own.has(name)), ...added];
  }

  async open(path: Path): Promise<File> {
    const file = await this.#file(path);
    return file ? new File([await file.load()], nameOf(path), { lastModified: file.modified }) : this.base.open(path);
  }

  async read(path: Path): Promise<Bytes> {
    return (await this.#file(path))?.load() ?? this.base.read(path);
  }

  /** A disk that takes two spellings for one name must not show a covered file through under the other. */
  protected async statBelow(path: Path, listed?: ListedSpellings): Promise<Stat | null> {
    const found = await this.base.stat(path);
    if (!found || !this.twins.of(path).length) return found;
    return (await (listed ?? new ListedSpellings(this.base)).has(path)) ? found : null;
  }

  async #isOnlyTwin(path: Path): Promise<boolean> {
    return !this.covers(path) && this.twins.of(path).length > 0 && !(await this.statBelow(path));
  }

  async #file(path: Path) {
    const node = this.#find(path);
    if (node === null || (await this.#isOnlyTwin(path))) throw notFound(path);
    if (node?.kind === 'folder') throw notAFile(path);
    return node;
  }

  /** Undefined where the base decides. */
  #find(path: Path): Node | undefined {
    if (!this.#nodes.size || this.#nodes.has(path)) return this.#nodes.get(path);
    const buried = ancestorsOf(path).some((above) => this.covers(above) && this.#nodes.get(above)?.kind !== 'folder');
    return buried ? null : undefined;
  }
}

export const nodeOf = (entry: Entry, blobs: Blobs): Node =>
  isContent(entry)
    ? { kind: 'file', size: entry.size, modified: nextTime(), load: () => blobs.get(entry.hash) }
    : entry && { kind: 'folder' };

/** `base` as it would be after `changes`. */
export function withChanges(base: Reader, changes: ChangeSet, blobs: Blobs): Overlay {
  const overlay = new Overlay(base);
  for (const { path, after } of changes) overlay.set(path, nodeOf(after, blobs));
  return overlay;
}
