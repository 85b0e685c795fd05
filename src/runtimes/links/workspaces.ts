// The packages that the `workspaces` of a package.json name, which npm, Yarn and Bun link at the root.
import { parse as parseJson } from 'jsonc-parser';
import { joined, type Unlinked } from './unlinked';

const DEEPEST_WORKSPACE = 4;

/** Each package's name, with its folder. */
export function workspacesOf(files: Unlinked, home: string, patterns: unknown): [string, string][] {
  const inside = (folder: string) =>
    files.foldersIn(folder).flatMap((name) => (/^(\.|node_modules$)/.test(name) ? [] : `${folder}/${name}`));
  const below = (folder: string, depth = DEEPEST_WORKSPACE): string[] =>
    depth ? [folder, ...inside(folder).flatMap((inner) => below(inner, depth - 1))] : [folder];
  const matching = (folder: string, part: string) => {
    const [start = '', end] = part.split('*');
    if (end === undefined) return [joined(folder, part)];
    if (part === '**') return below(folder);
    return inside(folder).filter((inner) => inner.startsWith(`${folder}/${start}`) && inner.endsWith(end));
  };
  return (Array.isArray(patterns) ? patterns : [])
    .flatMap((pattern) =>
      String(pattern)
        .split('/')
        .reduce((folders, part) => folders.flatMap((folder) => matching(folder, part)), [home]),
    )
    .map((folder): [string, string] => [parseJson(files.textOf(`${folder}/package.json`) ?? '')?.name, folder])
    .filter(([name]) => typeof name === 'string');
}
