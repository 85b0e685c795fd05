// Reads a tree through the links of package managers: pnpm's, and those of workspaces.
import { Failure } from '../../core/failure';
import type { Files, Listed, Reader } from '../../core/files';
import { nameOf, type Path, parentOf } from '../../core/path';
import { followLinks, type Layout, type Links, linkedNamesIn, type Unlinked } from './unlinked';

export interface Linked {
  /** Where `path` really is. As in Node, a package's own imports are resolved from there. */
  realPath(path: Path): Promise<Path>;
  /** `list` leaves links out, so that a walk meets each file once. This has them too, as folders. */
  listWithLinks(folder: Path): Promise<Listed[]>;
}

/** The links are worked out once, so make a new one for each run or build. `reader` must not ask the person. */
export function readerWithLinks(reader: Reader): Reader & Linked {
  const settle = settling(reader);
  async function realPath(path: Path): Promise<Path> {
    if (!path.includes('node_modules/')) return path;
    const real = await settle((layout) => followLinks(layout, `/${path}`));
    return real.slice(1) as Path;
  }
  return {
    realPath,
    stat: async (path) => reader.stat(await realPath(path)),
    list: async (folder) => reader.list(await realPath(folder)),
    open: async (path) => reader.open(await realPath(path)),
    read: async (path) => reader.read(await realPath(path)),
    async listWithLinks(folder) {
      const real = await realPath(folder);
      const seen = await reader.list(real);
      if (!real.includes('node_modules')) return seen;
      const linked = await settle((layout) => linkedNamesIn(layout, `/${real}`));
      const hidden = linked.filter((name) => !seen.some((entry) => entry.name === name));
      return [...seen, ...hidden.map((name) => ({ name, kind: 'folder' as const }))];
    },
  };
}

/** Nothing is changed through a link: removing one must not empty the package that it leads to. */
export function filesWithLinks(files: Files): Files & Linked {
  const linked = readerWithLinks(files);
  async function direct(path: Path): Promise<Path> {
    const real = await linked.realPath(path);
    if (real === path) return path;
    throw new Failure('permission', `/${path} is behind a link, which the browser cannot change. It is at /${real}.`);
  }
  return {
    ...linked,
    write: async (path, bytes) => files.write(await direct(path), bytes),
    makeFolder: async (path) => files.makeFolder(await direct(path)),
    remove: async (path) => files.remove(await direct(path)),
    move: async (from, to) => files.move(await direct(from), await direct(to)),
  };
}

/** The rules for links read at once. So `work` is run again whenever it met something that had to be fetched first. */
function settling(reader: Reader) {
  const tables = new Map<string, Links>();
  let pending: Promise<unknown>[] = [];

  function fetching<T>(fetch: (path: Path) => Promise<T>) {
    const started = new Map<string, Promise<unknown>>();
    const values = new Map<string, T | undefined>();
    return (fileName: string) => {
      if (values.has(fileName)) return values.get(fileName);
      const start = () => fetch(fileName.slice(1) as Path).catch(() => undefined);
      const fetched = started.get(fileName) ?? start().then((value) => values.set(fileName, value));
      started.set(fileName, fetched);
      pending.push(fetched);
      return undefined;
    };
  }
  const listingOf = fetching((folder) => reader.list(folder));
  const files: Unlinked = {
    textOf: fetching(async (path) => new TextDecoder().decode(await reader.read(path))),
    foldersIn: (folder) => (listingOf(folder) ?? []).flatMap(({ name, kind }) => (kind === 'folder' ? name : [])),
  };

  return async <T>(work: (layout: Layout) => T): Promise<T> => {
    const { linksIn } = await import('./table');
    const layout: Layout = {
      exists: (fileName) => files.foldersIn(parentOf(fileName as Path)).includes(nameOf(fileName)),
      linksIn(home) {
        const links = tables.get(home) ?? linksIn(files, home);
        if (!pending.length) tables.set(home, links);
        return links;
      },
    };
    for (;;) {
      pending = [];
      const value = work(layout);
      if (!pending.length) return value;
      await Promise.all(pending);
    }
  };
}
