// The real runner in a process of its own, with a home folder made for the test, and a tab's end connected to it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { native } from '../runtimes/native/program';
import { runnerOf } from '../runtimes/native/runner';
import { invocationOf } from '../runtimes/shell/run';
import { onPath } from '../tooling/chromium.js';
import { bundleRunner } from '../tooling/runner-plugin.js';
import { Draft } from '../workspace/draft';
import { beginWork } from '../workspace/workspace';
import { put } from './disk.js';
import { nodeWorkspace, tempFolder } from './node-workspace.js';

export { canConfine } from './bubblewrap.js';

/** Stand in for `bwrap` on PATH, as other systems have it. */
const BUBBLEWRAPS = {
  withoutOverlays: `case "$*" in *--overlay-src*) echo "bwrap: Unknown option --overlay-src" >&2; exit 1;; esac; exec ${onPath('bwrap')} "$@"`,
  restricted: 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1',
};

const SERVE = `
  const { listen } = await import(${JSON.stringify(new URL('../../bin/server.js', import.meta.url))});
  const { startRunner } = await import(process.argv[1]);
  const { server, port } = await listen(() => {}, Number(process.argv[3]));
  const runner = await startRunner({ origin: 'http://localhost:' + port, ...JSON.parse(process.argv[2]) });
  server.on('upgrade', runner.onUpgrade);
  console.log(runner.address);`;

let bundle;
beforeAll(async () => {
  bundle = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-runner-'));
  await bundleRunner(bundle);
  // A browser sends its page's origin by itself.
  class FromOwnPage extends WebSocket {
    constructor(url, secret) {
      super(url, secret, { origin: new URL(url).origin.replace('ws', 'http') });
      this.on('error', () => {});
    }
  }
  vi.stubGlobal('WebSocket', FromOwnPage);
});
afterAll(() => fs.rmSync(bundle, { recursive: true }));

/**
 * `home` is the files of the home folder, whose `bin` is first on PATH. `bubblewrap` names one of BUBBLEWRAPS.
 * `under` gets the cache folder, and gives a command to start the runner with.
 */
export async function withRunner(files = {}, { home: inHome, env, bubblewrap, under, allow, ...options } = {}) {
  const dir = path.join(fs.realpathSync(tempFolder()), 'shop');
  fs.mkdirSync(dir);
  put(dir, files);
  const home = fs.realpathSync(tempFolder({ 'bin/.keep': '', '.cache/.keep': '', ...inHome }));
  if (bubblewrap) fs.writeFileSync(`${home}/bin/bwrap`, `#!/bin/sh\n${BUBBLEWRAPS[bubblewrap]}\n`, { mode: 0o755 });
  const asked = [];
  const person = { allow: async (permission) => asked.push(permission) && Boolean(allow), fill: async () => null };
  const workspace = nodeWorkspace(dir, person);
  const draft = new Draft(workspace, 'chat');

  const served = {
    ...{ dir, home, workspace, draft, asked, runner: runnerOf(workspace) },

    /** Starts the runner, or starts it again on the same port. */
    async start() {
      const port = served.pairing ? new URL(served.pairing.origin).port : '0';
      const script = ['--input-type=module', '-e', SERVE, `${bundle}/runner.mjs`];
      const [program, ...args] = [...(under?.(`${home}/.cache`) ?? []), process.execPath, ...script];
      const child = spawn(program, [...args, JSON.stringify({ folders: [dir], ...options }), port], {
        env: { HOME: home, PATH: `${home}/bin:${path.dirname(process.execPath)}:/usr/bin:/bin`, ...env },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const exited = once(child, 'exit');
      served.kill = () => child.kill('SIGKILL') && exited;
      onTestFinished(served.kill);
      const { origin, hash } = new URL(String((await once(child.stdout, 'data'))[0]));
      served.pairing = { origin, secret: hash.split('=')[1] };
      await served.runner.connect(served.pairing);
    },

    /** Runs `script` with the machine's sh, as one call. `changes` is by path: text, 'folder' or null. */
    async run(script, { signal = new AbortController().signal, onOutput, isJob, on = draft, ...start } = {}) {
      const work = beginWork(workspace, { draft: on, isJob });
      let output = '';
      const print = (bytes) => {
        output += Buffer.from(bytes);
        onOutput?.(output);
      };
      const argv = Array.isArray(script) ? script : ['sh', '-c', script];
      const exitCode = await native(invocationOf(work, { argv, signal, stdout: print, stderr: print, ...start }));
      const { changes: changeSet } = await work.finish();
      const textOf = (after) => (after?.hash ? Buffer.from(workspace.blobs.all.get(after.hash)).toString() : after);
      const changes = Object.fromEntries(changeSet.map(({ path: changed, after }) => [changed, textOf(after)]));
      return { output, exitCode, changes, changeSet };
    },

    /** Starts `script`, and resolves once it has printed "ready". `ended` gives its result or its error. */
    async begin(script, start) {
      const stop = new AbortController();
      let ended;
      await new Promise((resolve, reject) => {
        const onOutput = (output) => output.includes('ready') && resolve();
        ended = served.run(script, { ...start, signal: stop.signal, onOutput }).catch((error) => error);
        ended.then((early) => reject(new Error(`It ended early: ${early.output ?? early}`)));
      });
      return { ended, stop: () => stop.abort(new Error('stopped')) };
    },

    /** Puts files in the Draft; null removes one. */
    async drafts(drafted) {
      const work = beginWork(workspace, { draft });
      for (const [name, text] of Object.entries(drafted)) {
        await (text === null ? work.raw.remove(name) : work.raw.write(name, new TextEncoder().encode(text)));
      }
      draft.update((await work.finish()).changes);
    },

    rejects: () => draft.update([], draft.files.paths),
  };
  await served.start();
  return served;
}

/** A number of seconds to sleep by which a test knows its own processes, and a count of those that are alive. */
export function sleepers() {
  const seconds = `600.${Math.floor(Math.random() * 1e9)}`;
  const count = () =>
    spawnSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter((line) => line === `sleep ${seconds}`).length;
  return { sleep: `sleep ${seconds}`, count };
}
