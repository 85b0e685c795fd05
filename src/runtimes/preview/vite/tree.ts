// The project's files as one build sees them: each folder is listed once, and each package.json read once.
import { parse } from 'jsonc-parser';
import { childOf, nameOf, type Path, parentOf, parsePath } from '../../../core/path';
import { readText } from '../project';
import type { BuildHost } from './job';

export interface Tree {
  host: BuildHost;
  isFile(path: Path): Promise<boolean>;
  firstFile(paths: Path[]): Promise<Path | undefined>;
  text(path: Path): Promise<string>;
  /** Undefined if it is missing. Its shape is not checked. */
  json<Shape>(path: Path): Promise<Shape | undefined>;
}

/** A relative path, from `folder`. Fails for one that leaves the person's folder. */
export const joinPath = (folder: string, relative: string): Path => parsePath(`./${folder}/${relative}`);

function once<T>(make: (path: Path) => Promise<T>): (path: Path) => Promise<T> {
  const made = new Map<Path, Promise<T>>();
  return (path) => {
    const value = made.get(path) ?? make(path);
    made.set(path, value);
    return value;
  };
}

export function treeOf(host: BuildHost): Tree {
  const filesIn = once(async (folder) => {
    const listed = await host.list(folder);
    return new Set(listed.filter(({ kind }) => kind === 'file').map(({ name }) => childOf(folder, name)));
  });
  const isFile = async (path: Path) => Boolean(nameOf(path)) && (await filesIn(parentOf(path))).has(path);
  const text = once((path) => readText(host, path));
  const json = once(async (path) => ((await isFile(path)) ? parse(await text(path)) : undefined));
  async function firstFile(paths: Path[]): Promise<Path | undefined> {
    for (const path of paths) if (await isFile(path)) return path;
    return undefined;
  }
  return { host, isFile, firstFile, text, json };
}
