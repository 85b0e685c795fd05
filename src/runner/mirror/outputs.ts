// Tells a project's own files from output, which stays in the mirror: what git ignores, and caches that say so.
import { childOf, isInGit, nameOf, type Path, parentOf } from '../../core/path';
import { notFound } from '../../workspace/errors';
import { Ignores } from '../../workspace/ignore/ignores';
import type { Tree } from './tree';

/** These are output also in a project that has no .gitignore yet. */
const OUTPUT_NAMES = new Set(['node_modules', '__pycache__', '.pnpm-store']);
const OUTPUT_MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** It remembers what it has read, so make a new one for each job. `.git` is no output. */
export class Outputs {
  readonly #ignores: Ignores;
  readonly #folders = new Map<Path, Promise<boolean>>();
  readonly #listings = new Map<Path, { name: string; kind: 'file' | 'folder' }[]>();

  /** A marker counts only if `trusts` its path, so that a command cannot hide its changes by leaving one in `src`. */
  constructor(
    private readonly tree: Tree,
    private readonly trusts: (marker: Path) => boolean = () => true,
  ) {
    this.#ignores = new Ignores({
      list: async (folder) => this.#list(folder),
      read: async (file) => tree.read(file) ?? Promise.reject(notFound(file)),
    });
  }

  hasFolder = (folder: Path): Promise<boolean> => {
    const known = this.#folders.get(folder) ?? this.#judge(folder);
    this.#folders.set(folder, known);
    return known;
  };

  async hasFile(file: Path): Promise<boolean> {
    if (await this.hasFolder(parentOf(file))) return true;
    return !isInGit(file) && !(await this.#ignores.isShown(file, 'file'));
  }

  async #judge(folder: Path): Promise<boolean> {
    if (!folder) return false;
    if (OUTPUT_NAMES.has(nameOf(folder)) || (await this.hasFolder(parentOf(folder)))) return true;
    if (isInGit(folder)) return false;
    if (!(await this.#ignores.isShown(folder, 'folder'))) return true;
    return this.#list(folder).some(({ name }) => OUTPUT_MARKERS.includes(name) && this.trusts(childOf(folder, name)));
  }

  #list(folder: Path) {
    const listing =
      this.#listings.get(folder) ??
      this.tree
        .list(folder)
        .map((entry) => ({ name: entry.name, kind: entry.isDirectory() ? 'folder' : 'file' }) as const);
    this.#listings.set(folder, listing);
    return listing;
  }
}
