// Finds the packages of an environment that cannot do without their machine code.
import type { Files } from '../../../core/files';
import { mapParallel } from '../../../core/parallel';
import { namesIn, textAt } from '../../node/tree';

/** `name` is in the normal form that indexes use. */
export type Installed = { name: string; version: string };

const DIST_INFO = /^([\w.]+)-([\w.+!]+)\.dist-info$/;

/** These have Python that takes over where their compiled parts cannot be imported. */
const HAVE_FALLBACK =
  /^(aiohttp|coverage|frozenlist|markupsafe|msgpack|multidict|propcache|pyyaml|simplejson|sqlalchemy|tornado|websockets|wrapt|yarl)$/;

/** By the path of a package's record, which names its version. */
const modulesByRecord = new Map<string, string[]>();

/** The top-level modules that hold an extension with no Python source beside it. */
function compiledModulesIn(record: string): string[] {
  const paths = new Set(record.split('\n').map((row) => row.slice(0, row.indexOf(','))));
  const modules = [...paths].flatMap((path) => {
    const stem = /^((?:\w+\/)*\w+)\.(?:[\w-]+\.)?(?:so|pyd)$/.exec(path)?.[1];
    return stem && !stem.endsWith('__mypyc') && !paths.has(`${stem}.py`) ? stem.replace(/\/.*/, '') : [];
  });
  return [...new Set(modules)];
}

/** By top-level module. `folder` is the absolute path of site-packages. */
export async function compiledPackages(machine: Files, folder: string): Promise<Map<string, Installed>> {
  const found = await mapParallel(await namesIn(machine, folder), async (entry) => {
    const [, spelled, version = ''] = DIST_INFO.exec(entry) ?? [];
    const name = spelled?.toLowerCase().replace(/[_.]+/g, '-');
    if (!name || HAVE_FALLBACK.test(name)) return [];
    const record = `${folder}/${entry}/RECORD`;
    const modules = modulesByRecord.get(record) ?? compiledModulesIn(await textAt(machine, record).catch(() => ''));
    modulesByRecord.set(record, modules);
    return modules.map((module) => [module, { name, version }] as const);
  });
  return new Map(found.flat());
}
