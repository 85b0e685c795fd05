// Which packages a command of npm, Yarn or pnpm is for.
import picomatch from 'picomatch/posix';
import { Failure } from '../../core/failure';
import type { Files } from '../../core/files';
import { Refusal } from '../gaps';
import type { Invocation } from '../program';
import { absolute, filesMatching, foldersUp, kindAt, type Manifest, manifestAt, textAt } from './tree';

export type Package = { folder: string; manifest: Manifest };

/** `start` is the folder to look from. With neither `all` nor any name in `wanted`, it is the nearest package. */
export type Choice = { start: string; wanted: string[]; all: boolean };

export async function packagesFor({ machine, cwd, argv }: Invocation, choice: Choice): Promise<Package[]> {
  const { start, wanted, all } = choice;
  const selector = wanted.find((name) => /\.\.\.|^!|[[{]/.test(name));
  if (selector) throw new Refusal(`a filter takes a package's name or folder, and not ${selector}`);
  for (const folder of foldersUp(start)) {
    const manifest = await manifestAt(machine, folder);
    if (manifest && !wanted.length && !all) return [{ folder, manifest }];
    const patterns = await patternsIn(machine, folder, manifest);
    if (!patterns) continue;
    const members = await membersOf(machine, folder, patterns);
    const isWanted = (one: Package) =>
      wanted.some(
        (name) =>
          [one.manifest.name, one.manifest.name?.replace(/^@.*\//, '')].some(
            (own) => own && picomatch.isMatch(own, name),
          ) || picomatch.isMatch(one.folder, absolute(cwd, name)),
      );
    const chosen = wanted.length ? members.filter(isWanted) : members;
    if (chosen.length) return argv[0] === 'pnpm' ? dependenciesFirst(chosen) : chosen;
    const names = members.map((one) => one.manifest.name ?? one.folder).join(', ');
    throw new Failure('not_found', `No such workspace in ${folder}. It has: ${names || 'none'}.`);
  }
  const what = wanted.length || all ? 'list of workspaces' : 'package.json';
  throw new Failure('not_found', `There is no ${what} in ${start} or above it.`);
}

async function patternsIn(machine: Files, folder: string, manifest?: Manifest): Promise<string[] | undefined> {
  const file = `${folder}/pnpm-workspace.yaml`;
  if (await kindAt(machine, file)) return (await import('yaml')).parse(await textAt(machine, file))?.packages ?? ['.'];
  return Array.isArray(manifest?.workspaces) ? manifest.workspaces : manifest?.workspaces?.packages;
}

/** In the order of the patterns, as npm runs them. */
async function membersOf(machine: Files, root: string, patterns: string[]): Promise<Package[]> {
  const matching = (pattern: string) =>
    filesMatching(machine, root, [`${pattern.replace(/^!|\/$/g, '')}/package.json`]);
  const files = new Set<string>();
  for (const pattern of patterns) {
    for (const file of await matching(pattern)) {
      if (pattern.startsWith('!')) files.delete(file);
      else files.add(file);
    }
  }
  const folders = [...files].map((file) => absolute(file, '..'));
  return Promise.all(folders.map(async (folder) => ({ folder, manifest: (await manifestAt(machine, folder)) ?? {} })));
}

function dependenciesFirst(packages: Package[]): Package[] {
  const seen = new Set<Package>();
  const visit = (one: Package): Package[] => {
    if (seen.has(one)) return [];
    seen.add(one);
    const needs = { ...one.manifest.dependencies, ...one.manifest.devDependencies };
    return [...packages.filter(({ manifest }) => Object.hasOwn(needs, manifest.name ?? '')).flatMap(visit), one];
  };
  return packages.flatMap(visit);
}
