// Installed packages are output, which no sync touches. Those of a rejected install must go all the same, or tests
// would pass with a package, or a version, that the project does not have.
import { isWithin, nameOf, type Path, parentOf } from '../../core/path';
import type { Carried, Difference } from './collect';
import { type Replica, UNKNOWN } from './replica';
import { scan } from './scan';

/** By lockfile: the folder that holds what it lists. */
const PACKAGES = new Map([
  ['package-lock.json', 'node_modules'],
  ['pnpm-lock.yaml', 'node_modules'],
  ['yarn.lock', 'node_modules'],
  ['bun.lock', 'node_modules'],
  ['uv.lock', '.venv'],
  ['poetry.lock', '.venv'],
]);

export class Installs {
  /** By lockfile: the versions that commands have replaced. Undefined stands for none. */
  readonly #replaced = new Map<Path, Set<string | undefined>>();

  constructor(private readonly replica: Replica) {}

  /** `changes` must be what was carried of `differences`. */
  note(differences: readonly Difference[], changes: readonly Carried[]): void {
    for (const { path, before } of differences) {
      if (!PACKAGES.has(nameOf(path)) || !changes.some((change) => change.path === path && change.after)) continue;
      const versions = this.#replaced.get(path) ?? new Set();
      this.#replaced.set(path, versions.add(before?.from));
    }
  }

  /** Call it after a sync. Removes the packages of each lockfile that is back at such a version, and names them. */
  async removeRejected(): Promise<Path[]> {
    const { tree, placed } = this.replica;
    const removed: Path[] = [];
    for (const [lockfile, versions] of this.#replaced) {
      if (!versions.has(placed.get(lockfile)?.from)) continue;
      this.#replaced.delete(lockfile);
      for (const folder of await this.#packagesOf(lockfile)) {
        for (const entry of placed.keys()) if (isWithin(entry, folder)) placed.delete(entry);
        tree.remove(folder);
        this.replica.record(folder, UNKNOWN);
        removed.push(folder);
      }
    }
    return removed;
  }

  /** A workspace has several such folders. */
  async #packagesOf(lockfile: Path): Promise<Path[]> {
    const found: Path[] = [];
    const skips = async (folder: Path) => {
      const isPackages = nameOf(folder) === PACKAGES.get(nameOf(lockfile));
      if (isPackages && isWithin(folder, parentOf(lockfile))) found.push(folder);
      return isPackages;
    };
    await scan(this.replica.tree.root, { skips });
    return found;
  }
}
