// The built `lathe` command with its runner, for a person's folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { listen } from '../../bin/server.js';

const COMMAND = path.join(import.meta.dirname, '../../bin/lathe.js');

/** Makes its address the person's site. Mirrors are kept beside the folder. Call `stop` when done. */
export async function startLathe(person, { port, env } = {}) {
  const free = await listen(() => {});
  free.close();
  const chosen = String(port ?? free.port);
  const child = spawn(process.execPath, [COMMAND, '--port', chosen, '--no-open', '--native', person.dir], {
    env: { ...process.env, XDG_CACHE_HOME: path.join(person.dir, '../cache'), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /http:\S+/.exec(printed)?.[0];
  if (!url) throw new Error(`lathe --native ended with exit code ${printed}.`);
  person.site = { url };
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  return { url, port: chosen, secret: url.split('=')[1], stop };
}
