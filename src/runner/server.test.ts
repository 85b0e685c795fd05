import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { ask } from '../runtimes/native/client';
import { runnerOf } from '../runtimes/native/runner';
import { put, snapshot } from '../testing/disk.js';
import { sleepers, withRunner } from '../testing/node-runner.js';
import { nodeWorkspace, tempFolder } from '../testing/node-workspace.js';

const VIEW = { draft: 'chat', project: [], tmp: [], secretRules: '' };

test('only its own page, with the secret, is answered', async () => {
  const { pairing } = await withRunner();
  const { origin, secret } = pairing;
  const knock = (protocol, options) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${origin.replace('http', 'ws')}/runner`, protocol, options);
      socket.on('error', ({ message }) => resolve(message)).on('close', resolve);
    });
  const refused = 'Unexpected server response: 403';
  expect(await knock(secret, { origin: 'https://example.com' })).toBe(refused);
  expect(await knock(secret, { origin: 'http://localhost:1' })).toBe(refused);
  expect(await knock(secret, { origin: 'null' })).toBe(refused);
  expect(await knock(secret, {})).toBe(refused);
  expect(await knock(secret, { origin, headers: { host: 'rebound.example.com' } })).toBe(refused);
  expect(await knock('0'.repeat(secret.length), { origin })).toBe(4001);
  expect(await knock([], { origin })).toBe(4001);

  const socket = new WebSocket(`${origin.replace('http', 'ws')}/runner`, secret, { origin });
  await once(socket, 'open');
  socket.send('not a request');
  await once(socket, 'close');
  expect(await ask(pairing, { type: 'listMirrors' }).result).toMatchObject({ mirrors: [] });
});

test('a request cannot name a place outside the folder', async () => {
  const { pairing, dir, home } = await withRunner({ 'a.txt': 'a' });
  const run = {
    type: 'run',
    folder: dir,
    view: VIEW,
    argv: ['true'],
    cwd: { area: 'project', path: '' },
    env: {},
    shown: [],
    stdin: new Uint8Array(),
  };
  const requests = [
    { ...run, folder: home },
    { ...run, cwd: { area: 'project', path: '../..' } },
    { ...run, cwd: { area: 'home', path: '' } },
    { ...run, view: { ...VIEW, draft: '../other' } },
    { ...run, view: { ...VIEW, project: [['../beside', 'folder']] } },
    { ...run, view: { ...VIEW, tmp: [['/beside', 'folder']] } },
    { type: 'start', folder: home, argv: ['true'], env: {} },
    { type: 'setModes', folder: dir, created: [{ path: '../shop', like: 'a.txt' }] },
  ];
  for (const request of requests) {
    const { result } = ask(pairing, { network: false, background: false, ...request });
    await expect(result, JSON.stringify(request)).rejects.toMatchObject({
      type: expect.stringMatching(/security|invalid/),
    });
  }
  await ask(pairing, { type: 'removeMirror', id: '../../../bin' }).result;
  expect(fs.existsSync(`${home}/bin`)).toBe(true);
});

test('a folder of the same name with other sizes, times or entries is not taken for it', async () => {
  const { pairing, dir, runner } = await withRunner({ 'src/a.txt': 'a' });
  expect(runner.machine.folder).toBe(dir);
  const spoilers = [
    (other) => fs.utimesSync(`${other}/src/a.txt`, 1, 1),
    (other) => put(other, { 'more.txt': '' }),
    (other) => fs.rmSync(`${other}/src`, { recursive: true }),
  ];
  for (const spoil of spoilers) {
    const other = tempFolder();
    fs.cpSync(dir, other, { recursive: true, preserveTimestamps: true });
    spoil(other);
    const ofOther = runnerOf(nodeWorkspace(other));
    await ofOther.connect(pairing);
    expect(ofOther.status.connection).toEqual({ state: 'refused', why: expect.stringContaining(dir) });
    expect(() => ofOther.start({ argv: ['true'] })).toThrow('not connected');
  }
  expect(snapshot(dir)).toEqual({ 'src/a.txt': 'a' });
});

test('each start has a new secret', async () => {
  const served = await withRunner();
  const old = served.pairing;
  await served.kill();
  await expect.poll(() => served.runner.status.connection.state).toBe('stopped');
  await served.start();
  expect(served.runner.status.connection.state).toBe('connected');
  await served.runner.connect(old);
  expect(served.runner.status.connection.state).toBe('unpaired');
});

test("a process in the real folder converses, has the person's variables, and ends with its signal", async () => {
  const { runner, dir } = await withRunner({}, { env: { MY_TOKEN: 'mine' } });
  const { sleep, count } = sleepers();
  let output = '';
  const stop = new AbortController();
  const script = `${sleep} & while read line; do echo "$line $MY_TOKEN $GIVEN" | tee real.txt; done`;
  const stdout = (bytes) => (output += Buffer.from(bytes));
  const started = runner.start({ argv: ['sh', '-c', script], env: { GIVEN: 'given' }, stdout, signal: stop.signal });
  for (const line of ['one', 'two']) {
    started.write(Buffer.from(`${line}\n`));
    await expect.poll(() => output, { timeout: 20_000 }).toContain(`${line} mine given\n`);
  }
  await expect.poll(() => snapshot(dir)).toEqual({ 'real.txt': 'two mine given\n' });
  await expect.poll(count, { timeout: 20_000 }).toBe(1);
  stop.abort(new Error('stopped'));
  await expect(started.exited).rejects.toThrow('stopped');
  await expect.poll(count, { timeout: 20_000 }).toBe(0);

  const reader = runner.start({ argv: ['sh', '-c', 'cat; exit 3'], stdout });
  reader.endInput();
  expect(await reader.exited).toBe(3);
});

test('new files get their proper modes, and one that was moved or brought back gets its own', async () => {
  const { runner, dir, home } = await withRunner({ tool: 'binary', 'kept.txt': '' });
  fs.chmodSync(`${dir}/tool`, 0o750);
  await runner.ask((folder) => ({ type: 'noteModes', folder, paths: ['tool'] })).result;
  const files = { 'new/a.rs': '#![allow(x)]', 'new/run': '#!/bin/sh', 'new/moved': 'binary', '.env': 'A=1' };
  put(dir, files);
  put(home, { outside: '' });
  fs.symlinkSync(`${home}/outside`, `${dir}/link`);
  for (const name of [...Object.keys(files), 'link']) fs.chmodSync(`${dir}/${name}`, 0o600);
  fs.chmodSync(`${dir}/new`, 0o700);
  const names = ['new', ...Object.keys(files), 'link'];
  const created = names.map((path) => ({ path, like: path === 'new/moved' ? 'tool' : path }));
  await runner.ask((folder) => ({ type: 'setModes', folder, created })).result;
  const [plain, executable] = [0o666, 0o777].map((mode) => mode & ~process.umask());
  const modes = names.map((name) => fs.statSync(`${dir}/${name}`).mode & 0o777);
  expect(modes).toEqual([executable, plain, executable, 0o750, 0o600, 0o600]);
});
