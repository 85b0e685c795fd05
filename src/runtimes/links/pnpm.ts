// pnpm's links, from its lockfile and the names of the folders in its store.
import { parseDocument } from 'yaml';
import { dependenciesIn, joined, type Links, type Lists, type Table, type Unlinked } from './unlinked';

export const PNPM_STORE = '/node_modules/.pnpm';

type Project = Lists<{ version?: string }>;

/** Before version 9, `packages` holds the dependencies, and a single project's are at the top. */
type Lockfile = Project & {
  importers?: Table<Project>;
  snapshots?: Table<Lists<string>>;
  packages?: Table<Lists<string>>;
};

/** From node_modules/.modules.yaml: for each package's id, the names under which it is hoisted, and to where. */
type Hoisted = Table<Table<'public' | 'private'>>;

export interface Store {
  /** Undefined if the lockfile does not know the project. */
  linksOfProject(home: string): Links | undefined;
  /** For no folder, those at the top of the store, through which every package in it can import any other. */
  linksOfPackage(folder: string): Links;
}

/** By the lockfile's folder. Parsing one can take a second. */
const stores = new Map<string, { sources: string[]; store: Store }>();

const parseYaml = (text: string) => parseDocument(text, { schema: 'failsafe', uniqueKeys: false }).toJS() ?? {};

export function storeAt(files: Unlinked, root: string): Store | undefined {
  const lockfile = files.textOf(`${root}${PNPM_STORE}/lock.yaml`) ?? files.textOf(`${root}/pnpm-lock.yaml`);
  if (lockfile === undefined) return undefined;
  const folders = files.foldersIn(root + PNPM_STORE);
  const modules = files.textOf(`${root}/node_modules/.modules.yaml`) ?? '';
  if (!folders.length && !modules) return undefined;
  const sources = [lockfile, modules, folders.join('/')];
  const known = stores.get(root);
  if (known?.sources.every((source, at) => source === sources[at])) return known.store;
  const store = readStore(root, parseYaml(lockfile), folders, parseYaml(modules).hoistedDependencies ?? {});
  stores.set(root, { sources, store });
  return store;
}

const nameIn = (id: string) => /^\/?(@?[^@]+)@/.exec(id)?.[1] ?? '';

const folderNameOf = (id: string) =>
  id
    .replace(/^\//, '')
    .replace(/[/:#]/g, '+')
    .replace(/\)$/, '')
    .replace(/\)\(|[()]/g, '_');

function readStore(root: string, lock: Lockfile, folders: string[], hoisted: Hoisted): Store {
  const whole = new Set(folders);
  // A long name is cut short, and ends in a hash.
  const shortened = folders.flatMap((folder) => {
    const start = /^(.*)_[a-z\d]{26,32}$/.exec(folder)?.[1];
    return start ? { start, folder } : [];
  });
  const folderOf = (id: string) => {
    const name = folderNameOf(id);
    return whole.has(name) ? name : shortened.find(({ start }) => name.startsWith(start))?.folder;
  };
  const realFolder = (folder: string, name: string) => `${root}${PNPM_STORE}/${folder}/node_modules/${name}`;
  const linkTo = (name: string, id: string): [string, string][] => {
    const folder = folderOf(id);
    return folder ? [[name, realFolder(folder, nameIn(id))]] : [];
  };
  const link = (from: string, name: string, version = ''): [string, string][] => {
    if (version.startsWith('link:')) return [[name, joined(from, version.slice('link:'.length))]];
    // An alias names another package in place of a version.
    return linkTo(name, /^[^(:]+@/.test(version) ? version : `${name}@${version}`);
  };
  const hoistedTo = (place: 'public' | 'private') =>
    Object.entries(hoisted).flatMap(([id, names = {}]) =>
      Object.keys(names).flatMap((name) => (names[name] === place ? linkTo(name, id) : [])),
    );
  const snapshots = Object.entries(lock.snapshots ?? lock.packages ?? {});
  const needsOf = new Map(snapshots.map(([id, lists]) => [folderOf(id), lists]));

  return {
    linksOfProject(home) {
      const lists = (lock.importers ?? { '.': lock })[home.slice(root.length + 1) || '.'];
      if (!lists) return undefined;
      const declared = dependenciesIn(lists).flatMap(([name, wanted]) => link(home, name, wanted?.version));
      return new Map([...(home === root ? hoistedTo('public') : []), ...declared]);
    },
    linksOfPackage(folder) {
      if (folder) return new Map(dependenciesIn(needsOf.get(folder)).flatMap(([name, id]) => link(root, name, id)));
      const anyVersion = folders.flatMap((one): [string, string][] => {
        const name = nameIn(one).replace('+', '/');
        return name ? [[name, realFolder(one, name)]] : [];
      });
      return new Map([...anyVersion, ...hoistedTo('private')]);
    },
  };
}
