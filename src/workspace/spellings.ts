// One file can answer to several spellings: Windows and macOS ignore case, and an accent has two Unicode forms.
import type { Reader } from '../core/files';
import { ancestorsOf, childOf, nameOf, type Path, parentOf, ROOT } from '../core/path';

/** The same for all spellings that some disk takes for one name. Spellings that share it are called twins. */
export const spellingKey = (path: string): string => path.normalize().toLowerCase();

export const hasOtherForm = (path: string): boolean => path.normalize('NFC') !== path.normalize('NFD');

/** Paths by their `spellingKey`. */
export class Twins {
  readonly #byKey = new Map<string, Set<Path>>();

  constructor(paths: Iterable<Path> = []) {
    for (const path of paths) this.add(path);
  }

  add(path: Path): void {
    const key = spellingKey(path);
    this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<Path>()).add(path));
  }

  delete(path: Path): void {
    const key = spellingKey(path);
    const spellings = this.#byKey.get(key);
    if (spellings?.delete(path) && !spellings.size) this.#byKey.delete(key);
  }

  /** `path` itself is among them if it was added. */
  spellingsOf = (path: Path): Path[] => (this.#byKey.size ? [...(this.#byKey.get(spellingKey(path)) ?? [])] : []);

  of = (path: Path): Path[] => this.spellingsOf(path).filter((other) => other !== path);
}

/** How a reader's listings spell things. It lists each folder once, so make a new one for each job. */
export class ListedSpellings {
  readonly #folders = new Map<Path, Promise<Twins>>();

  constructor(private readonly reader: Reader) {}

  /** The entries of the folder above `path` that have its name, in any spelling. */
  async like(path: Path): Promise<Path[]> {
    const folder = parentOf(path);
    const listing = this.#folders.get(folder) ?? this.#list(folder);
    this.#folders.set(folder, listing);
    return (await listing).spellingsOf(path);
  }

  /** Whether every part of `path` is listed exactly so. */
  async has(path: Path): Promise<boolean> {
    for (const part of [...ancestorsOf(path), path]) if (!(await this.like(part)).includes(part)) return false;
    return true;
  }

  /** `path`, with each part that the reader finds under another spelling in that spelling. */
  async resolve(path: Path): Promise<Path> {
    let resolved = ROOT;
    for (const part of [...ancestorsOf(path), path]) {
      const given = childOf(resolved, nameOf(part));
      const listed = await this.like(given);
      const isOther = listed.length > 0 && !listed.includes(given) && (await this.reader.stat(given));
      resolved = (isOther && listed[0]) || given;
    }
    return resolved;
  }

  async #list(folder: Path): Promise<Twins> {
    const isFolder = (await this.reader.stat(folder))?.kind === 'folder';
    const entries = isFolder ? await this.reader.list(folder) : [];
    return new Twins(entries.map(({ name }) => childOf(folder, name)));
  }
}

/** `reader`, but where `paths` holds twins, as a rename that changes only case does, just the listed one exists. */
export function exactAmong(paths: readonly Path[], reader: Reader): Reader {
  const twins = new Twins(paths);
  const listed = new ListedSpellings(reader);
  return {
    async stat(path) {
      const found = await reader.stat(path);
      return found && twins.of(path).length && !(await listed.has(path)) ? null : found;
    },
    list: (folder) => reader.list(folder),
    open: (path) => reader.open(path),
    read: (path) => reader.read(path),
  };
}
