import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../bin/server.js';
import { put, snapshot } from '../../testing/disk.js';
import { canConfine, withRunner } from '../../testing/node-runner.js';
import { tempFolder } from '../../testing/node-workspace.js';

const KEYS = {
  '.ssh/id_ed25519': 'HIDDEN',
  '.config/unheard-of/token': 'HIDDEN',
  '.cargo/credentials.toml': 'HIDDEN',
  '.cargo/config.toml': '[registries.own]\nindex = "sparse+https://example.com/"\ntoken = "HIDDEN"\n',
  '.npmrc': 'registry=https://me:HIDDEN@example.com/\n//example.com/:_authToken=HIDDEN\n',
  '.m2/settings.xml': '<settings><servers><password>HIDDEN</password></servers><mirrors>own</mirrors></settings>',
};

describe.skipIf(!canConfine).each([undefined, 'withoutOverlays'])('under bubblewrap (%s)', (bubblewrap) => {
  test('toolchains and their caches can be used, keys cannot be read, and nothing outside can be written', async () => {
    const inHome = { ...KEYS, '.rustup/tool': 'toolchain\n', 'go/pkg/mod/cached': 'cached\n' };
    const env = { API_TOKEN: 'HIDDEN', ODDLY_NAMED: 'HIDDEN', GOPROXY: 'https://me:HIDDEN@example.com' };
    const neighbour = tempFolder({ 'theirs.txt': 'HIDDEN' });
    const { run, dir, home, asked, runner } = await withRunner({ 'a.txt': 'a' }, { home: inHome, env, bubblewrap });
    expect(runner.machine.confinement).toEqual({ kind: 'bubblewrap' });

    const read = await run(`pwd; cat ~/.rustup/tool ~/go/pkg/mod/cached ~/.npmrc; echo $GOPROXY
      grep -rs HIDDEN ~ ${neighbour} /proc/[0-9]*/environ; true`);
    expect(read.output).toBe(`${dir}\ntoolchain\ncached\nregistry=https://example.com/\nhttps://example.com\n`);

    const places = [
      `${dir}/a.txt`,
      `${dir}/../beside`,
      '~/.rustup/tool',
      '~/go/pkg/mod/cached',
      '~/.npmrc',
      '~/bin/new',
    ];
    const written = await run(places.map((place) => `echo x > ${place}`).join('\n'));
    expect(written.changes).toEqual({ 'a.txt': 'x\n' });
    expect(snapshot(`${dir}/..`)).toEqual({ 'shop/a.txt': 'a' });
    for (const [name, text] of Object.entries(inHome)) expect(fs.readFileSync(`${home}/${name}`, 'utf8')).toBe(text);
    expect(fs.existsSync(`${home}/bin/new`)).toBe(false);
    expect((await run('grep CapEff /proc/self/status')).output).toMatch(/\t0+\n/);
    expect(asked).toEqual([]);
  });

  test('the network and sockets are out of reach, but for the one command that was allowed the network', async () => {
    const served = await withRunner({}, { bubblewrap, allow: true, home: { 'go/pkg/mod/cached': '' } });
    const hits = [];
    const site = await listen((request, response) => response.end(`${hits.push(request.url)}`));
    const socket = net.createServer(() => hits.push('socket')).listen(`${served.home}/bin/agent.sock`);
    await once(socket, 'listening');
    onTestFinished(() => [site, socket].forEach((server) => void server.close()));
    const reach = (target) => [
      'node',
      '-e',
      `http.get(${target}, (r) => r.resume()).on('error', () => process.exit(9))`,
    ];
    const [overTcp, overSocket] = [
      `{ host: '127.0.0.1', port: ${site.port} }`,
      `{ socketPath: '${served.home}/bin/agent.sock' }`,
    ];

    expect((await served.run(reach(overTcp))).exitCode).toBe(9);
    expect((await served.run(reach(overSocket))).exitCode).toBe(9);
    expect([hits, served.asked]).toEqual([[], []]);
    const env = { LATHE_NETWORK: '1' };
    expect((await served.run(reach(overTcp), { env })).exitCode).toBe(0);
    expect(served.asked).toMatchObject([{ title: 'the network for node -e' }]);
    expect((await served.run(reach(overTcp))).exitCode).toBe(9);
    expect(hits).toEqual(['/']);

    await served.run('mkdir -p ~/go/pkg/mod; echo downloaded > ~/go/pkg/mod/new', { env });
    expect((await served.run('cat ~/go/pkg/mod/new')).output).toBe('downloaded\n');
    expect(fs.readdirSync(`${served.home}/go/pkg/mod`)).toEqual(['cached']);
  });
});

describe('where bubblewrap does not work', () => {
  test('that is said, and nothing runs unless the person allows it', async () => {
    const { run, runner, asked, dir } = await withRunner({}, { bubblewrap: 'restricted' });
    expect(runner.machine.confinement).toEqual({
      kind: 'none',
      why: expect.stringMatching(/uid map.*user namespaces|only on/),
    });
    await expect(run(`touch ${dir}/real.txt`)).rejects.toThrow('did not allow');
    expect(asked).toMatchObject([{ title: 'running sh unconfined' }]);
    expect(snapshot(dir)).toEqual({});
  });

  test('a command still runs on the Draft, and what it does to the real folder is reported', async () => {
    const options = { bubblewrap: 'restricted', allow: true, env: { API_TOKEN: 'HIDDEN' } };
    const { run, drafts, dir, asked } = await withRunner({ 'a.txt': 'disk', '.venv/pyvenv.cfg': '' }, options);
    put(dir, { '.venv/bin/tool': `#!/bin/sh\ncat ${dir}/a.txt` });
    fs.chmodSync(`${dir}/.venv/bin/tool`, 0o755);
    await drafts({ 'a.txt': 'draft' });
    const ran = await run('tool; cat /project/a.txt; echo $API_TOKEN; echo made > made.txt');
    expect(ran).toMatchObject({ output: 'draftdraft\n', changes: { 'made.txt': 'made\n' } });
    expect((await run(`echo x > ${dir}/real.txt`)).output).toMatch(/real folder changed.*outside review.*real\.txt/);
    expect(asked).toHaveLength(2);
  });
});
