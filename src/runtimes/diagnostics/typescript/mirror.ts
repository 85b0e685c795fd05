// The folder as TypeScript needs it: readable at once. What is not yet known reads as absent and is noted, so that
// the caller can fetch it and try again.
import type { Listed } from '../../../core/files';
import { ancestorsOf, childOf, MOUNT, nameOf, type Path, parentOf, ROOT } from '../../../core/path';
import { linksIn } from '../../links/table';
import { followLinks, type Layout, type Links, linkedNamesIn } from '../../links/unlinked';
import { isScript, mattersToTypeScript } from '../kinds';
import { LIBRARIES } from './libraries';

/** Null stands for what does not exist. */
export interface Disk {
  list(folders: Path[]): Promise<(Listed[] | null)[]>;
  read(paths: Path[]): Promise<(string | null)[]>;
  /** The scripts and configurations that are not ignored. */
  sources(): Promise<Path[]>;
}

export type Update = {
  /** What has changed on disk since the last update, with all that is below it. */
  changed: Path[];
  /** Changes are not being reported, so everything but packages is to be read again. */
  distrust: boolean;
  /** Where the files to be checked differ from the disk. */
  overrides: Map<Path, string | null>;
};

type Entries = Map<string, Listed['kind']>;

export const fileNameOf = (path: Path): string => (path ? `${MOUNT}/${path}` : MOUNT);

export const pathOf = (fileName: string): Path | undefined =>
  `${fileName}/`.startsWith(`${MOUNT}/`) ? (fileName.slice(MOUNT.length + 1).replace(/\/$/, '') as Path) : undefined;

export const isInPackage = (path: string): boolean => /(^|\/)node_modules\//.test(path);

let serial = 0;

export class Mirror {
  /** Rises when any text may have changed. */
  version = 0;
  /** Rises when imports may lead elsewhere: a file came or went, or a JSON file or a lockfile changed. */
  layout = 0;
  overrides: Update['overrides'] = new Map();
  readonly #folders = new Map<Path, Entries | null>();
  readonly #texts = new Map<Path, string | null>();
  readonly #versions = new Map<string, { text?: string; version: string }>();
  readonly #links = new Map<string, Links>();
  readonly #linked: Layout = {
    linksIn: (home) => this.#linksIn(home),
    exists: (fileName) => Boolean(this.#kindOf(fileName)),
  };
  #drafted = new Map<Path, Entries>();
  #wanted = { folders: new Set<Path>(), files: new Set<Path>() };
  #misses = 0;

  constructor(readonly disk: Disk) {}

  async update({ changed, distrust, overrides }: Update): Promise<void> {
    const reported = new Set(changed);
    const parents = new Set(changed.map(parentOf));
    const isStale = (path: Path) =>
      (distrust && !isInPackage(path)) || [ROOT, ...ancestorsOf(path), path].some((one) => reported.has(one));
    const paths = [...new Set([...this.overrides.keys(), ...overrides.keys()])];
    const read = () => paths.map((path) => this.#textOf(fileNameOf(path)));
    const before = await this.settle(read);
    if (distrust || changed.length) {
      const folders = [...this.#folders.keys()].filter((folder) => parents.has(folder) || isStale(folder));
      await this.#fetch(folders, [...this.#texts.keys()].filter(isStale));
    }
    this.overrides = overrides;
    this.#drafted = new Map();
    for (const [path, text] of overrides) {
      for (const one of text === null ? [] : [...ancestorsOf(path), path]) {
        const siblings = this.#drafted.get(parentOf(one)) ?? new Map();
        this.#drafted.set(parentOf(one), siblings.set(nameOf(one), one === path ? 'file' : 'folder'));
      }
    }
    const after = await this.settle(read);
    for (const [at, path] of paths.entries()) this.#compare(path, before[at] ?? null, after[at] ?? null);
  }

  /** Undefined if `work` read something that is not yet known. */
  attempt<T>(work: () => T): { value: T } | undefined {
    const before = this.#misses;
    const value = work();
    return this.#misses === before ? { value } : undefined;
  }

  fetchWanted(): Promise<void> {
    const { folders, files } = this.#wanted;
    this.#wanted = { folders: new Set(), files: new Set() };
    return this.#fetch([...folders], [...files]);
  }

  /** Repeats `work` until it has read nothing unknown. */
  async settle<T>(work: () => T): Promise<T> {
    for (;;) {
      const done = this.attempt(work);
      if (done) return done.value;
      await this.fetchWanted();
    }
  }

  fileExists = (fileName: string): boolean =>
    LIBRARIES.has(fileName) || this.#kindOf(this.realpath(fileName)) === 'file';

  directoryExists = (fileName: string): boolean => {
    const real = this.realpath(fileName);
    return pathOf(real) === ROOT || this.#kindOf(real) === 'folder' || linkedNamesIn(this.#linked, real).length > 0;
  };

  getDirectories = (fileName: string): string[] => this.entries(fileName).directories;

  readFile = (fileName: string): string | undefined => this.#textOf(this.realpath(fileName));

  entries = (fileName: string): { files: string[]; directories: string[] } => {
    const real = this.realpath(fileName);
    const directories = new Set([...this.#namesIn(real, 'folder'), ...linkedNamesIn(this.#linked, real)]);
    return { files: this.#namesIn(real, 'file'), directories: [...directories] };
  };

  realpath = (fileName: string): string => followLinks(this.#linked, fileName);

  /** The same for as long as the text is, so that a drafted file is not parsed again when it reaches the disk. */
  versionOf = (fileName: string): string => {
    const text = this.readFile(fileName);
    const known = this.#versions.get(fileName);
    const version = known && known.text === text ? known.version : String(++serial);
    this.#versions.set(fileName, { text, version });
    return version;
  };

  #linksIn(home: string): Links {
    const known = this.#links.get(home);
    if (known) return known;
    const textOf = (fileName: string) => (this.#kindOf(fileName) ? this.#textOf(fileName) : undefined);
    const links = this.attempt(() => linksIn({ textOf, foldersIn: (folder) => this.#namesIn(folder, 'folder') }, home));
    if (links) this.#links.set(home, links.value);
    return links?.value ?? new Map();
  }

  #textOf(fileName: string): string | undefined {
    const path = pathOf(fileName);
    if (path === undefined) return LIBRARIES.get(fileName);
    const text = this.overrides.has(path) ? this.overrides.get(path) : this.#texts.get(path);
    if (text === undefined) this.#want('files', path);
    return text ?? undefined;
  }

  #namesIn(fileName: string, kind: Listed['kind']): string[] {
    const folder = pathOf(fileName);
    if (folder === undefined) return [];
    const entries = new Map([...(this.#listing(folder) ?? []), ...(this.#drafted.get(folder) ?? [])]);
    return [...entries.keys()].filter(
      (name) => entries.get(name) === kind && this.overrides.get(childOf(folder, name)) !== null,
    );
  }

  #kindOf(fileName: string): Listed['kind'] | undefined {
    const path = pathOf(fileName);
    if (!path || this.overrides.get(path) === null) return undefined;
    return this.#drafted.get(parentOf(path))?.get(nameOf(path)) ?? this.#listing(parentOf(path))?.get(nameOf(path));
  }

  #listing(folder: Path): Entries | null | undefined {
    if (!this.#folders.has(folder)) this.#want('folders', folder);
    return this.#folders.get(folder);
  }

  #want(kind: 'files' | 'folders', path: Path): void {
    this.#wanted[kind].add(path);
    this.#misses++;
  }

  async #fetch(folders: Path[], files: Path[]): Promise<void> {
    const [listings, texts] = await Promise.all([this.disk.list(folders), this.disk.read(files)]);
    for (const [at, folder] of folders.entries()) {
      const listed = listings[at]?.filter(({ name, kind }) => kind === 'folder' || mattersToTypeScript(name));
      const entries = listed ? new Map(listed.map(({ name, kind }) => [name, kind])) : null;
      const known = this.#folders.get(folder);
      if (known !== undefined && String([...(known ?? [])].sort()) !== String([...(entries ?? [])].sort()))
        this.resolveAgain();
      this.#folders.set(folder, entries);
    }
    for (const [at, path] of files.entries()) {
      const [known, text] = [this.#texts.get(path), texts[at] ?? null];
      if (known !== undefined) this.#compare(path, known, text);
      if (known !== text) this.#texts.set(path, text);
    }
  }

  #compare(path: Path, before: string | null, after: string | null): void {
    if (before === after) return;
    if (before === null || after === null || !isScript(path)) this.resolveAgain();
    else this.version++;
  }

  /** Makes programs resolve their imports again. */
  resolveAgain(): void {
    this.#links.clear();
    this.layout++;
    this.version++;
  }
}
