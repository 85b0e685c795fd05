// The programs that the terminal has beside the shell's commands, and how a project's own scripts reach them.
import { ancestorsOf, nameOf, type Path } from '../../core/path';
import type { Machine, Program } from '../program';
import { resolvePath } from './filesystem';
import { NATIVE } from './handover';
import type { Found } from './protocol';

/** Each loads on first use. */
export const PROGRAMS: Record<string, () => Promise<Program | undefined>> = {
  ...named('node npm npx yarn pnpm tsx ts-node', async (name) =>
    Reflect.get((await import('../node/programs')).programs, name),
  ),
  ...named('python python3 pytest pip pip3', async () => (await import('../python/program')).python),
  ruff: async () => (await import('../diagnostics/python/program')).ruffProgram,
  git: async () => (await import('../git/program')).git,
  apply_patch: async () => (await import('../patch/program')).applyPatch,
};

/** With the runner connected, these are all that the executor launches. */
export const WITH_RUNNER: typeof PROGRAMS = {
  git: async () => PROGRAMS.git?.(),
  [NATIVE]: async () => (await import('../native/program')).native,
};

/** The words that run `name` on the machine. */
export function onMachine(name: string, installed: readonly string[]): string[] {
  // The shell finds each of the machine's programs there, wherever it really is.
  const bare = name.replace(/^(\/usr)?\/bin\//, '');
  return [NATIVE, bare === 'python' && !installed.includes(bare) ? 'python3' : bare];
}

function named(names: string, load: (name: string) => Promise<Program | undefined>) {
  return Object.fromEntries(names.split(' ').map((name) => [name, () => load(name)]));
}

const PYTHON = /^(python[\d.]*|py)$/;

/** The program and first arguments that run `name`, which is a path or else unknown to the shell. */
export async function findProgram(name: string, cwd: string, machine: Machine): Promise<Found> {
  if (name.includes('/')) return forPath(name, cwd, machine);
  if (PYTHON.test(name)) return ['python3'];
  if (name === 'py.test') return ['pytest'];
  if (await isInstalled(name, cwd, machine)) return ['npx', name];
  const here = cwd.slice(1) as Path;
  for (const folder of [here, ...ancestorsOf(here).reverse()]) {
    for (const venv of ['.venv', 'venv']) {
      const script = `/${folder}/${venv}/bin/${name}`;
      const found = await forPath(script, cwd, machine);
      if (found === 'native' || found?.[0] === 'python3') return found;
    }
  }
  return null;
}

const isInstalled = async (name: string, cwd: string, machine: Machine) =>
  Boolean(await (await import('../node/programs')).installedProgram(name, { cwd, machine }));

async function forPath(name: string, cwd: string, machine: Machine): Promise<Found> {
  const path = resolvePath(cwd, name).slice(1) as Path;
  // A virtual environment's python is a link, which the browser cannot see.
  if (/\/(bin|Scripts)\/[^/]+$/.test(path) && PYTHON.test(nameOf(path))) return ['python3'];
  if (/node_modules\/\.bin\/[^/]+$/.test(path) && (await isInstalled(nameOf(path), cwd, machine)))
    return ['npx', nameOf(path)];
  if ((await machine.stat(path))?.kind !== 'file') return null;
  const start = await (await machine.open(path)).slice(0, 512).text();
  if (start.includes('\0')) return nameOf(path) === 'ruff' ? ['ruff'] : 'native';
  // pip starts a script this way where the path of its python has a space.
  if (/^#!.*python|^#!\/bin\/sh\n'''exec' .*python/.test(start)) return ['python3', name];
  const words = /^#!(.*)/.exec(start)?.[1]?.trim().split(/\s+/) ?? ['bash'];
  const [interpreter = 'bash', ...options] =
    nameOf(words[0] ?? '') === 'env' ? words.slice(words[1] === '-S' ? 2 : 1) : words;
  return [nameOf(interpreter), ...options, name];
}
