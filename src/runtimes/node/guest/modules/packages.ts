// What the loader knows of the tree: which files exist, and what each package.json and tsconfig.json says.
import { parse as parseWithComments } from 'jsonc-parser';
import type { Listed, Stat } from '../../../../core/files';
import { isSettled } from '../../job';
import { disk } from '../builtins/open-files';
import { path } from '../builtins/path';
import { coded } from '../errors';
import { offTheClock } from '../loop';
import { packageCaches, recall, recallJson } from '../recall';
import { isInstalled } from './rules';

export type Manifest = { name?: string; type?: string; main?: string; module?: string } & Record<string, unknown>;

const kinds = new Map<string, Stat['kind']>();

const entriesIn = remembered((folder) => {
  const listed = recallJson<Listed[]>('list', folder);
  return new Map(listed.map(({ name, kind }) => [name, kind]));
});

const askKind = (file: string) => offTheClock(() => disk.stat(file))?.kind;

const settledKindOf = remembered((file): Stat['kind'] | undefined => {
  const folder = path.dirname(file);
  if (!isSettled(folder)) return askKind(file);
  return settledKindOf(folder) === 'folder' ? entriesIn(folder).get(path.basename(file)) : undefined;
});

/** A program may write a module and then load it, so absence is remembered only among installed packages. */
export function kindOf(file: string): Stat['kind'] | undefined {
  if (isSettled(file)) return settledKindOf(file);
  const kind = kinds.get(file) ?? askKind(file);
  if (kind) kinds.set(file, kind);
  return kind;
}

const realFolderOf = remembered((folder) => recallJson<string>('realPath', folder));

/** As in Node, a module is known by where it really is, and not by the link that led to it. */
export function realPathOf(file: string): string {
  const [, folder = '', rest] = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)(.*)$/.exec(file) ?? [];
  return isSettled(folder) ? realFolderOf(folder) + rest : file;
}

export function readText(file: string): string {
  const bytes = isSettled(file) ? recall('read', file) : offTheClock(() => disk.read(file));
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** `folder`, then each folder above it. */
export const upFrom = (folder: string): string[] =>
  folder === '/' ? [folder] : [folder, ...upFrom(path.dirname(folder))];

function remembered<T>(find: (folder: string) => T): (folder: string) => T {
  const known = new Map<string, T>();
  packageCaches.push(known);
  return (folder) => {
    if (!known.has(folder)) known.set(folder, find(folder));
    return known.get(folder) as T;
  };
}

export const manifestIn = remembered((folder): Manifest | undefined => {
  const file = path.join(folder, 'package.json');
  if (kindOf(file) !== 'file') return undefined;
  const text = readText(file);
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw coded('ERR_INVALID_PACKAGE_CONFIG', `Invalid package config ${file}: ${(error as Error).message}`);
  }
});

/** The package that `file` belongs to. */
export function scopeOf(file: string): { folder: string; manifest: Manifest } | undefined {
  for (const folder of upFrom(path.dirname(file))) {
    if (folder.endsWith('/node_modules')) break;
    const manifest = manifestIn(folder);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

/** `baseUrl` and the targets of `paths` are absolute. */
export type CompilerOptions = { baseUrl?: string; paths?: Record<string, string[]> } & Record<string, unknown>;

function readOptions(file: string, depth = 0): CompilerOptions {
  if (depth > 10 || kindOf(file) !== 'file') return {};
  const folder = path.dirname(file);
  const config = parseWithComments(readText(file)) ?? {};
  const inherit = (name: string) => {
    const roots = name.startsWith('.') ? [folder] : upFrom(folder).map((above) => `${above}/node_modules`);
    const candidates = roots.flatMap((root) =>
      ['', '.json', '/tsconfig.json'].map((end) => path.join(root, name + end)),
    );
    return readOptions(candidates.find((one) => kindOf(one) === 'file') ?? '/', depth + 1);
  };
  // A config that only refers to others, as Vite's templates have, stands for the first of them.
  const parents = config.extends ?? (config.compilerOptions ? [] : (config.references?.[0]?.path ?? []));
  const options: CompilerOptions = Object.assign({}, ...[parents].flat().map(inherit));
  const own: CompilerOptions = config.compilerOptions ?? {};
  const baseUrl = own.baseUrl === undefined ? options.baseUrl : path.resolve(folder, own.baseUrl);
  const absolute = ([pattern, targets]: [string, string[]]) => [
    pattern,
    targets.map((one) => path.resolve(baseUrl ?? folder, one)),
  ];
  const paths = own.paths ? Object.fromEntries(Object.entries(own.paths).map(absolute)) : options.paths;
  return { ...options, ...own, baseUrl, paths };
}

export const compilerOptionsIn: (folder: string) => CompilerOptions = remembered((folder) => {
  if (isInstalled(`${folder}/`) || folder === '/') return {};
  const file = ['tsconfig.json', 'jsconfig.json'].map((name) => `${folder}/${name}`).find(kindOf);
  return file ? readOptions(file) : compilerOptionsIn(path.dirname(folder));
});
