// The terminal over a real folder, for unit tests, and real bash on a copy of that folder to compare it with.
import { spawnSync } from 'node:child_process';
import { vi } from 'vitest';
import { addGap } from '../runtimes/gaps';
import { NEW_SHELL } from '../runtimes/shell/machine';
import { runShell } from '../runtimes/shell/run';
import { walk } from '../workspace/tree';
import { snapshot } from './disk.js';
import { nodeWorkspace, tempFolder, workOnDraft } from './node-workspace.js';

// Node has no web workers, so the interpreter runs on the test's own thread.
vi.mock('../../src/runtimes/shell/engine', async () => {
  const { interpret } = await import('../runtimes/shell/interpret');
  return {
    interpretApart: (line, host, signal) =>
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        interpret(line, host).then(resolve, reject);
      }),
  };
});

/** Output and files are Latin-1 strings, so that every byte shows. */
export function openTerminal(files = {}, person = undefined) {
  const dir = tempFolder(files);
  const work = workOnDraft(nodeWorkspace(dir, person));
  let state = NEW_SHELL;
  const gaps = [];
  return {
    dir,
    work,
    /** Those of the last command. */
    gaps,
    async run(command, { signal = new AbortController().signal, onOutput } = {}) {
      const result = { stdout: '', stderr: '' };
      gaps.length = 0;
      const into = (stream) => (bytes) => {
        result[stream] += Buffer.from(bytes).toString('latin1');
        onOutput?.(result);
      };
      const streams = { signal, stdout: into('stdout'), stderr: into('stderr'), onGap: (gap) => addGap(gaps, gap) };
      const ended = await runShell(work, command, state, streams);
      state = ended.state;
      return { ...result, exitCode: ended.exitCode };
    },
    async tree() {
      const entries = (await walk(work.raw, '')).map(async ({ path, kind }) =>
        kind === 'file' ? [path, Buffer.from(await work.raw.read(path)).toString('latin1')] : [`${path}/`, ''],
      );
      return Object.fromEntries(await Promise.all(entries));
    },
  };
}

/** What `command` prints, returns and leaves, here and in real bash. */
export async function besideBash(files, command) {
  const terminal = openTerminal(files);
  const { stdout, stderr, exitCode } = await terminal.run(command);
  const cwd = tempFolder(files);
  const env = { PATH: process.env.PATH, HOME: '/tmp', LC_ALL: 'C.UTF-8', PYTHONDONTWRITEBYTECODE: '1' };
  const real = spawnSync('bash', ['-c', command], { cwd, env, encoding: 'latin1', stdio: ['ignore', 'pipe', 'pipe'] });
  return {
    stderr,
    here: { stdout, complains: Boolean(stderr), exitCode, tree: await terminal.tree() },
    real: {
      stdout: real.stdout.replaceAll(cwd, '/project'),
      complains: Boolean(real.stderr),
      exitCode: real.status,
      tree: snapshot(cwd, { encoding: 'latin1', folders: true }),
    },
  };
}
