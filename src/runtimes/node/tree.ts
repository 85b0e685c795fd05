// Reads the terminal's tree by absolute path, for the programs that run in the executor.
import picomatch from 'picomatch/posix';
import { Failure, messageOf } from '../../core/failure';
import type { Files } from '../../core/files';
import type { Path } from '../../core/path';
import { pathsMatching } from '../search/paths';

/** `name` as an absolute path, from the folder `cwd`. */
export function absolute(cwd: string, name: string): string {
  const parts: string[] = [];
  for (const part of (name.startsWith('/') ? name : `${cwd}/${name}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

const inner = (file: string) => file.slice(1) as Path;

export const kindAt = async (machine: Files, file: string) => (await machine.stat(inner(file)))?.kind;

export const namesIn = async (machine: Files, folder: string): Promise<string[]> =>
  (await machine.list(inner(folder)).catch(() => [])).map(({ name }) => name);

export const textAt = async (machine: Files, file: string): Promise<string> =>
  new TextDecoder().decode(await machine.read(inner(file)));

export const foldersUp = (folder: string): string[] =>
  folder === '/' ? [] : [folder, ...foldersUp(absolute(folder, '..'))];

export type Manifest = {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  scripts?: Record<string, string>;
  config?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
};

export async function manifestAt(machine: Files, folder: string): Promise<Manifest | undefined> {
  const file = `${folder}/package.json`;
  if ((await kindAt(machine, file)) !== 'file') return undefined;
  const text = await textAt(machine, file);
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new Failure('invalid', `${file} is not valid JSON: ${messageOf(error)}`);
  }
}

/** The files that match any pattern, as sorted absolute paths. It enters no node_modules and no hidden folder. */
export async function filesMatching(
  machine: Files,
  cwd: string,
  patterns: string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const found = new Set<string>();
  const byBase = new Map<string, string[]>();
  for (const pattern of patterns) {
    const { base, glob } = picomatch.scan(pattern, { unescape: true });
    const whole = absolute(cwd, pattern);
    if ((await kindAt(machine, whole)) === 'file') found.add(whole);
    else if (glob) byBase.set(absolute(cwd, base), [...(byBase.get(absolute(cwd, base)) ?? []), glob]);
  }
  for (const [base, globs] of byBase) {
    const files: string[] = [];
    const depth = Math.max(...globs.map((glob) => (glob.includes('**') ? Infinity : glob.split('/').length)));
    const walk = async (folder: string, left: number): Promise<void> => {
      const entries = await machine.list(inner(absolute(base, folder))).catch(() => []);
      await Promise.all(
        entries.map(({ name, kind }) => {
          if (kind === 'file') return files.push(folder + name);
          return left > 1 && name !== 'node_modules' && !name.startsWith('.') && walk(`${folder + name}/`, left - 1);
        }),
      );
    };
    await walk('', depth);
    const expressions = globs.map((glob) => picomatch.makeRe(glob));
    for (const file of await pathsMatching(files, expressions, signal)) found.add(absolute(base, file));
  }
  return [...found].sort();
}
