// Starts a file under the right runtime, and under its test runner if it is a test, with the debugger attached.

import type { Listed, Reader } from '../../core/files';
import { ancestorsOf, childOf, MOUNT, nameOf, type Path, ROOT } from '../../core/path';
import { decode } from '../../core/text/encoding';
import type { Work } from '../../workspace/workspace';
import { addGap, type Gap, gapLine } from '../gaps';
import type { Runner } from '../node/job';
import { invocationOf } from '../shell/run';
import { RUNNERS, type Target } from './command';
import { isPython } from './debuggable';
import type { Report } from './protocol';
import type { Launch } from './run';

type CommandLine = [(typeof RUNNERS)[number], ...string[]];

export async function launch(given: Launch): Promise<number> {
  const gaps: Gap[] = [];
  const exitCode = await runUnderDebugger(given, (gap) => addGap(gaps, gap));
  const line = gapLine(gaps, exitCode, 'person');
  if (gaps.some(({ kind }) => kind === 'refusal')) given.print('error', `${line}\n`);
  return exitCode;
}

async function runUnderDebugger({ work, target, signal, print, hear }: Launch, onGap: (gap: Gap) => void) {
  const {
    line: [runner, ...first],
    home = ROOT,
  } = await commandFor(work, target);
  const cwd = home ? `${MOUNT}/${home}` : MOUNT;
  const stream = (kind: 'output' | 'error') => {
    const decoder = new TextDecoder();
    return (bytes: Uint8Array) => print(kind, decoder.decode(bytes, { stream: true }));
  };
  const invoke = (...argv: string[]) => {
    const invocation = invocationOf(work, {
      argv,
      cwd,
      signal,
      onGap,
      stdout: stream('output'),
      stderr: stream('error'),
    });
    return { ...invocation, env: { ...invocation.env, ...target.env } };
  };
  const args = [...first, ...target.args];

  if (runner === 'python' || runner === 'pytest') {
    const [{ python }, { driverSource }] = await Promise.all([import('../python/program'), import('./python/source')]);
    const answer = async (report: string) => JSON.stringify(await hear(JSON.parse(report)));
    const module = runner === 'pytest' ? ['-m', 'pytest', '-s', '-p', 'lathe_debugger'] : [];
    return python(invoke('python', ...module, ...args), { source: driverSource(MOUNT), answer });
  }

  const [{ programs }, { default: code }] = await Promise.all([
    import('../node/programs'),
    import('./js/guest.ts?guest'),
  ]);
  return programs[runner](invoke(runner, ...args), { code, answer: (report: unknown) => hear(report as Report) });
}

/** What marks the folder of a package, from which its tests are run. */
const MARKS = {
  script: ['package.json'],
  python: ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini', '.venv'],
};

/** Without the target's own arguments. `home` is the folder to run it in, if that is not the root. */
async function commandFor({ files }: Work, target: Target): Promise<{ line: CommandLine; home?: Path }> {
  const named = RUNNERS.find((runner) => runner === target.program);
  if (named) return { line: [named] };
  const program = target.program as Path;
  const textOf = async (path: Path) => ((await files.stat(path)) && decode(await files.read(path))?.text) ?? '';
  const source = await textOf(program);
  const homes = await homesOf(program, files);
  const [home = ROOT] = homes;
  const file = asOperand(program);
  const seenFrom = (folder: Path) => asOperand(program.slice(folder ? folder.length + 1 : 0));
  if (!isPython(program)) {
    const runnersIn = async (folder: Path) =>
      testRunnersIn(await textOf(childOf(folder, 'package.json')), await files.list(folder));
    const used = await Promise.all(homes.map(runnersIn));
    const runner = runnerFor(program, source, used.flat());
    if (runner === 'node') return { line: [runner, file] };
    // A package that names no runner leaves its tests to the one above it that does.
    const owner = homes.find((_, at) => used[at]?.includes(runner)) ?? home;
    return { line: runner === 'vitest' ? [runner, 'run', seenFrom(owner)] : [runner, seenFrom(owner)], home: owner };
  }
  const isTest = /^test_|_test\.py$/.test(nameOf(program)) && /^\s*(async )?def test/m.test(source);
  if (isTest && !/^if __name__/m.test(source)) return { line: ['pytest', seenFrom(home)], home };
  // A relative import works only in a module that is run as part of its package.
  const isInPackage = /^\s*from \./m.test(source) && /^\w+(\/\w+)+\.py$/.test(program);
  return {
    line: isInPackage ? ['python', '-m', program.slice(0, -'.py'.length).replaceAll('/', '.')] : ['python', file],
  };
}

/** A name that starts with a dash would be read as an option. */
const asOperand = (path: string) => (path.startsWith('-') ? `./${path}` : path);

/** The folders of the packages that hold `program`, nearest first. */
async function homesOf(program: Path, files: Reader): Promise<Path[]> {
  const marks = MARKS[isPython(program) ? 'python' : 'script'];
  const folders = [ROOT, ...ancestorsOf(program)].reverse();
  const found = folders.map((folder) => Promise.all(marks.map((name) => files.stat(childOf(folder, name)))));
  const stats = await Promise.all(found);
  return folders.filter((_, at) => stats[at]?.some(Boolean));
}

/** Those that a package names, or has settings for. */
const testRunnersIn = (manifest: string, entries: Listed[]): Runner[] =>
  (['vitest', 'jest', 'mocha'] as const).filter(
    (runner) =>
      manifest.includes(`"${runner}`) ||
      entries.some(({ name }) => name.startsWith(`${runner}.config.`) || name.startsWith(`.${runner}rc`)),
  );

/** By what the file imports; for a test that uses globals, the first of `used`. */
function runnerFor(program: Path, source: string, used: Runner[]) {
  const imports = (name: string) => new RegExp(`(from|require\\()\\s*['"]${name}['"]`).test(source);
  if (imports('node:test')) return 'node';
  if (imports('vitest')) return 'vitest';
  if (imports('@jest/globals')) return 'jest';
  const isTest =
    /\.(test|spec)\.|(^|\/)(__tests__|tests?)\//.test(program) && /^\s*(describe|it|test)[.(]/m.test(source);
  return isTest ? (used[0] ?? 'jest') : 'node';
}
