// The folder as the browser shows it, and how a path is led through the links that it hides.

/** The folder without its links. Names are absolute, and the root is `''`. */
export interface Unlinked {
  textOf(fileName: string): string | undefined;
  foldersIn(folder: string): string[];
}

/** From a package's name to its real folder. */
export type Links = ReadonlyMap<string, string>;

export type Table<Value> = Record<string, Value | undefined>;

/** A package.json, or an entry of a lockfile: each kind of dependency, by name. */
export type Lists<Value> = Table<Table<Value>>;

const LISTS = ['dependencies', 'devDependencies', 'optionalDependencies'];
const MOST_LINKS_IN_A_PATH = 8;

export const dependenciesIn = <Value>(lists?: Lists<Value>) =>
  LISTS.flatMap((list) => Object.entries(lists?.[list] ?? {}));

export const joined = (folder: string, relative: string): string =>
  decodeURIComponent(new URL(encodeURI(`${folder}/${relative}/`), 'file://').pathname).replace(/\/+$/, '');

export interface Layout {
  /** The links in `home`/node_modules. */
  linksIn(home: string): Links;
  /** Whether the browser can see something of this name. */
  exists(fileName: string): boolean;
}

/** Where `fileName` really is. A real folder wins over a link of its name. */
export function followLinks(layout: Layout, fileName: string, depth = 0): string {
  for (const { 0: step, 1: name = '', index } of fileName.matchAll(/\/node_modules\/((?:@[^/]+\/)?[^/]+)/g)) {
    const end = index + step.length;
    const target = layout.linksIn(fileName.slice(0, index)).get(name);
    if (target === undefined || depth >= MOST_LINKS_IN_A_PATH || layout.exists(fileName.slice(0, end))) continue;
    return followLinks(layout, target + fileName.slice(end), depth + 1);
  }
  return fileName;
}

/** The names that links add to a node_modules folder, or to a scope in one. `folder` must be a real path. */
export function linkedNamesIn(layout: Layout, folder: string): string[] {
  const [, home, scope] = /^(.*)\/node_modules(?:\/(@[^/]+))?\/?$/.exec(folder) ?? [];
  if (home === undefined) return [];
  const names = Array.from(layout.linksIn(home).keys(), (name) => name.split('/'));
  const inFolder = names.flatMap(([first = '', second = '']) => (scope ? (first === scope ? second : []) : first));
  return [...new Set(inFolder)];
}
