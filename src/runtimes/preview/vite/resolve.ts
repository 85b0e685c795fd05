// Finds the file that an import names, by Vite's rules for a browser.
import { exports as exportsOf, imports as importsOf } from 'resolve.exports';
import { childOf, nameOf, type Path, parentOf } from '../../../core/path';
import { upFrom } from '../project';
import type { Alias } from './config';
import { joinPath, type Tree } from './tree';

export type How = 'import' | 'require' | 'style';

/** `false` is a module that its package leaves out in a browser. */
export type Resolve = (specifier: string, importer: Path, how: How) => Promise<Path | false | undefined>;

type Manifest = {
  name?: string;
  exports?: string;
  browser?: string | Record<string, string | false>;
} & Partial<Record<'main' | 'module' | 'style', string>>;

const EXTENSIONS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json', '.cjs'];

export const isInstalled = (path: string): boolean => /(^|\/)node_modules\//.test(path);

export const packageNameIn = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;

function targetsOf({ find, to }: Alias, specifier: string): string[] {
  const [start = '', end] = find.split('*');
  if (end === undefined) return specifier === find ? to : [];
  const middle = specifier.slice(start.length, specifier.length - end.length);
  return start + middle + end === specifier ? to.map((target) => target.replace('*', () => middle)) : [];
}

async function first<T, Found>(items: T[], find: (item: T) => Promise<Found | undefined>): Promise<Found | undefined> {
  for (const item of items) {
    const found = await find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function resolver(tree: Tree, root: Path, aliases: Alias[]): Resolve {
  const manifestIn = (folder: Path) => tree.json<Manifest>(childOf(folder, 'package.json'));
  const scopeOf = (file: Path) =>
    first(upFrom(parentOf(file)), async (folder) => {
      const manifest = await manifestIn(folder);
      return manifest?.name ? { folder, manifest } : undefined;
    });

  function asFile(path: Path, how: How): Promise<Path | undefined> {
    // TypeScript imports a source file by the name of its output.
    const sources = /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, 'ts$1'), path.replace(/jsx?$/, 'tsx')] : [];
    const extended = (how === 'style' ? ['.css'] : EXTENSIONS).map((extension) => path + extension);
    return tree.firstFile([path, ...sources, ...extended] as Path[]);
  }

  async function asFolder(folder: Path, how: How): Promise<Path | undefined> {
    const { style, browser, module, main } = (await manifestIn(folder)) ?? {};
    const fields: unknown[] = {
      style: [style, main],
      import: [browser, module, main],
      require: [browser, main, module],
    }[how];
    const entries = fields.filter((field) => typeof field === 'string').flatMap((entry) => [entry, `${entry}/index`]);
    return first([...entries, 'index'], (entry) => asFile(joinPath(folder, entry), how));
  }

  const atPath = async (path: Path, how: How) => (await asFile(path, how)) ?? asFolder(path, how);

  function mapped(lookUp: typeof exportsOf | typeof importsOf, manifest: Manifest, entry: string, how: How): string[] {
    const conditions = how === 'style' ? ['style', 'development'] : ['module', 'development'];
    try {
      return lookUp({ name: '', ...manifest }, entry, { browser: true, require: how === 'require', conditions }) ?? [];
    } catch {
      return how === 'require' ? mapped(lookUp, manifest, entry, 'import') : [];
    }
  }

  async function inPackage(specifier: string, importer: Path, how: How): Promise<Path | undefined> {
    const name = packageNameIn(specifier);
    const entry = `.${specifier.slice(name.length)}`;
    const homes = upFrom(parentOf(importer)).filter((folder) => nameOf(folder) !== 'node_modules');
    return first(homes, async (home) => {
      const folder = await tree.host.realPath(joinPath(home, `node_modules/${name}`));
      const manifest = await manifestIn(folder);
      if (!manifest) return undefined;
      if (manifest.exports == null) return entry === '.' ? asFolder(folder, how) : atPath(joinPath(folder, entry), how);
      return tree.firstFile(mapped(exportsOf, manifest, entry, how).map((target) => joinPath(folder, target)));
    });
  }

  async function find(specifier: string, importer: Path, how: How): Promise<Path | undefined> {
    if (/^\.\.?(\/|$)/.test(specifier)) return atPath(joinPath(parentOf(importer), specifier), how);
    if (specifier.startsWith('/')) return atPath(joinPath(root, specifier), how);
    if (specifier.startsWith('#')) {
      const scope = await scopeOf(importer);
      const targets = scope ? mapped(importsOf, scope.manifest, specifier, how) : [];
      return scope && first(targets, (target) => find(target, childOf(scope.folder, 'package.json'), how));
    }
    const beside = how === 'style' ? await asFile(joinPath(parentOf(importer), specifier), how) : undefined;
    return beside ?? inPackage(specifier, importer, how);
  }

  /** What the `browser` field of the package around `file` puts in place of a name or of a file. */
  async function forBrowser(
    file: Path,
    namesIn: (folder: Path) => string[],
    how: How,
  ): Promise<Path | false | undefined> {
    const scope = isInstalled(file) ? await scopeOf(file) : undefined;
    const table = scope?.manifest.browser;
    if (!scope || typeof table !== 'object' || !table) return undefined;
    const target = namesIn(scope.folder)
      .map((name) => table[name])
      .find((one) => one === false || typeof one === 'string');
    return target ? find(target, childOf(scope.folder, 'package.json'), how) : (target as false | undefined);
  }

  return async (specifier, importer, how) => {
    const isBare = !specifier.startsWith('.');
    const usable = isInstalled(importer) ? aliases.filter(({ to }) => !to[0]?.startsWith('/')) : aliases;
    const targets = isBare ? usable.flatMap((alias) => targetsOf(alias, specifier)) : [];
    const byAlias = (target: string) =>
      target.startsWith('/') ? atPath(joinPath('', target), how) : find(target, importer, how);
    const found =
      (await first(targets, byAlias)) ??
      (isBare ? await forBrowser(importer, () => [specifier], how) : undefined) ??
      (await find(specifier, importer, how));
    if (!found) return found;
    const spellings = (folder: Path) =>
      [`.${found.slice(folder.length)}`].flatMap((name) => [name, name.replace(/\.js$/, '')]);
    return (await forBrowser(found, spellings, how)) ?? found;
  };
}
