// Finds an installed package's program. The links in node_modules/.bin are hidden from a browser, so it reads manifests.

import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';
import type { Machine } from '../program';
import { absolute, foldersUp, type Manifest, manifestAt } from './tree';

function binIn({ name = '', bin }: Manifest, wanted: string): string | undefined {
  const bins = typeof bin === 'string' ? { [name.replace(/^@.*\//, '')]: bin } : (bin ?? {});
  if (Object.hasOwn(bins, wanted)) return bins[wanted];
  return name === wanted && Object.keys(bins).length === 1 ? Object.values(bins)[0] : undefined;
}

async function installedIn(machine: Machine, modules: string): Promise<string[]> {
  const namesIn = async (folder: string) =>
    (await machine.listWithLinks(folder.slice(1) as Path).catch(() => [])).map(({ name }) => name);
  const names = (await namesIn(modules)).filter((name) => !name.startsWith('.'));
  const scoped = async (scope: string) => (await namesIn(`${modules}/${scope}`)).map((name) => `${scope}/${name}`);
  return (await Promise.all(names.map((name) => (name.startsWith('@') ? scoped(name) : [name])))).flat();
}

/** The absolute path of the script. Likely packages are tried before all the others. */
export async function findScript(name: string, cwd: string, machine: Machine): Promise<string | undefined> {
  const read = (folder: string) => manifestAt(machine, folder).catch(() => undefined);
  for (const folder of foldersUp(cwd)) {
    const modules = `${folder}/node_modules`;
    const among = async (packages: string[]) => {
      const scripts = await mapParallel(packages, async (one) => {
        const script = binIn((await read(absolute(modules, one))) ?? {}, name);
        return script && absolute(`${modules}/${one}`, script);
      });
      return scripts.find(Boolean);
    };
    const own = await read(folder);
    const found =
      (await among([name])) ??
      (await among(Object.keys({ ...own?.dependencies, ...own?.devDependencies }))) ??
      (await among(await installedIn(machine, modules)));
    if (found) return found;
  }
  return undefined;
}
