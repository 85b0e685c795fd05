// Finds the file that a specifier names.
import { exports as exportsOf, imports as importsOf } from 'resolve.exports';
import { builtinId } from '../builtins';
import { path } from '../builtins/path';
import { process } from '../builtins/process';
import { fileURLToPath } from '../builtins/url';
import { coded } from '../errors';
import { host } from '../host';
import { compilerOptionsIn, kindOf, type Manifest, manifestIn, realPathOf, scopeOf, upFrom } from './packages';
import { hasBundlerRules, isInstalled, rules } from './rules';

export type How = 'import' | 'require';

export const PROVIDED = 'provided:';

const EXTENSIONS = ['.js', '.json', '.node', '.ts', '.tsx', '.jsx', '.mjs', '.mts', '.cjs', '.cts'];

const isFile = (file: string) => kindOf(file) === 'file';

function asFile(file: string, importer: string): string | undefined {
  // TypeScript imports a source file by the name of its output.
  const sources = /\.[cm]?jsx?$/.test(file) ? [file.replace(/js(x?)$/, 'ts$1'), file.replace(/jsx?$/, 'tsx')] : [];
  const extensions = /\.tsx?$/.test(importer) ? ['.ts', ...EXTENSIONS] : EXTENSIONS;
  return [file, ...sources, ...extensions.map((extension) => file + extension)].find(isFile);
}

function asFolder(folder: string, importer: string): string | undefined {
  if (kindOf(folder) !== 'folder') return undefined;
  const main = manifestIn(folder)?.main;
  const entry = typeof main === 'string' && path.resolve(folder, main);
  return (
    (entry && (asFile(entry, importer) ?? asFile(`${entry}/index`, importer))) || asFile(`${folder}/index`, importer)
  );
}

function atPath(file: string, importer: string, how: How): string | undefined {
  const full = path.resolve(file);
  if (how === 'import' && !hasBundlerRules(importer)) return isFile(full) ? full : undefined;
  return (file.endsWith('/') ? undefined : asFile(full, importer)) ?? asFolder(full, importer);
}

function mapped(
  lookUp: typeof exportsOf | typeof importsOf,
  folder: string,
  manifest: Manifest,
  entry: string,
  how: How,
): string[] {
  try {
    return lookUp({ name: '', ...manifest }, entry, { require: how === 'require' }) ?? [];
  } catch {
    if (entry.startsWith('#')) {
      throw coded(
        'ERR_PACKAGE_IMPORT_NOT_DEFINED',
        `Package import specifier "${entry}" is not defined in ${folder}/package.json`,
      );
    }
    if (how === 'require') return mapped(lookUp, folder, manifest, entry, 'import');
    throw coded(
      'ERR_PACKAGE_PATH_NOT_EXPORTED',
      `Package subpath '${entry}' is not defined by "exports" in ${folder}/package.json`,
    );
  }
}

function inPackage(folder: string, entry: string, importer: string, how: How): string | undefined {
  const manifest = kindOf(folder) === 'folder' ? manifestIn(folder) : undefined;
  if (manifest?.exports == null) return atPath(path.join(folder, entry), importer, entry === '.' ? 'require' : how);
  return mapped(exportsOf, folder, manifest, entry, how)
    .map((target) => path.join(folder, target))
    .find(isFile);
}

export const packageFolders = (from: string): string[] =>
  upFrom(from)
    .filter((folder) => !folder.endsWith('/node_modules'))
    .map((folder) => path.join(folder, 'node_modules'));

const extraFolders = () =>
  (process.env.NODE_PATH ?? '')
    .split(':')
    .filter(Boolean)
    .map((folder) => path.resolve(folder));

const packageName = (specifier: string) => /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;

function byCompilerPaths(specifier: string, importer: string): string | undefined {
  if (!hasBundlerRules(importer) || isInstalled(importer)) return undefined;
  const { paths = {}, baseUrl } = compilerOptionsIn(path.dirname(importer));
  const candidates = Object.entries(paths).flatMap(([pattern, targets]) => {
    const [start = '', end] = pattern.split('*');
    if (end === undefined) return specifier === start ? targets : [];
    const middle = specifier.slice(start.length, specifier.length - end.length);
    return start + middle + end === specifier ? targets.map((target) => target.replace('*', () => middle)) : [];
  });
  if (baseUrl) candidates.push(path.join(baseUrl, specifier));
  return first(candidates, (candidate) => atPath(candidate, importer, 'require'));
}

function first<T>(items: T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

function find(specifier: string, importer: string, how: How): string | undefined {
  const from = path.dirname(importer);
  if (specifier.startsWith('file:')) return atPath(fileURLToPath(specifier), importer, how);
  if (/^(\.\.?(\/|$)|\/)/.test(specifier)) {
    const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
    return atPath(path.resolve(from, specifier) + (isFolder ? '/' : ''), importer, how);
  }
  const known = builtinId(specifier) ?? byCompilerPaths(specifier, importer);
  if (known) return known;
  const scope = scopeOf(importer);
  if (specifier.startsWith('#') && scope) {
    const targets = mapped(importsOf, scope.folder, scope.manifest, specifier, how);
    return first(targets, (target) => find(target, `${scope.folder}/${path.basename(importer)}`, how));
  }
  const name = packageName(specifier);
  const entry = `.${specifier.slice(name.length)}`;
  if (scope?.manifest.name === name && scope.manifest.exports) return inPackage(scope.folder, entry, importer, how);
  const folders = [...packageFolders(from), ...(how === 'require' || rules.bundler ? extraFolders() : [])];
  return first(folders, (folder) => kindOf(folder) && inPackage(`${folder}/${name}`, entry, importer, how));
}

/** A file's path with any query after it, a built-in's name with `node:`, or a `data:` address. */
export function resolve(specifier: string, importer: string, how: How): string {
  if (rules.provided(specifier)) return PROVIDED + specifier;
  if (specifier.startsWith('data:')) return specifier;
  const [, name = '', query = ''] = how === 'import' ? (/^([^?]*)(.*)$/s.exec(specifier) ?? []) : ['', specifier];
  const found = first([...rules.aliases(name), name], (one) => find(one, importer, how));
  if (found) return realPathOf(found) + query;
  const decoded = how === 'import' && /%[\da-f]{2}/i.test(name) && find(decodeURI(name), importer, how);
  if (decoded) return realPathOf(decoded) + query;
  throw notFound(specifier, importer, how);
}

function notFound(specifier: string, importer: string, how: How): Error {
  if (specifier.startsWith('node:'))
    return coded('ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${specifier}`);
  const isPackage = !/^([./]|file:)/.test(specifier);
  const hint = isPackage ? whyMissing(packageName(specifier), importer) : extensionHint(specifier, importer);
  if (how === 'import') {
    const what = isPackage ? `package '${specifier}'` : `module '${specifier}'`;
    return coded('ERR_MODULE_NOT_FOUND', `Cannot find ${what} imported from ${importer}${hint}`);
  }
  return coded('MODULE_NOT_FOUND', `Cannot find module '${specifier}'\nRequire stack:\n- ${importer}${hint}`);
}

function extensionHint(specifier: string, importer: string): string {
  const meant = find(specifier, importer, 'require');
  return meant ? `\nAn import needs the whole file name, as in ${path.basename(meant)}.` : '';
}

/** A package that the project declares but that cannot be found is no fault of its code. */
function whyMissing(name: string, importer: string): string {
  const folders = upFrom(path.dirname(importer));
  if (isInstalled(importer) || folders.some((folder) => kindOf(path.join(folder, 'node_modules', name)))) return '';
  const declared = folders.map(manifestIn).flatMap((one) => [one?.dependencies, one?.devDependencies]);
  if (!declared.some((all) => Object.hasOwn(Object(all), name))) return `\n${name} is not in package.json.`;
  const text = `${name} is not installed, or is behind a link that the browser cannot see`;
  host.post.gap({ kind: 'refusal', text });
  return `\n${text}.`;
}
