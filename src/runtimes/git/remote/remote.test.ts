import { randomBytes } from 'node:crypto';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gitRelay } from '../../../../bin/relay.js';
import { listen } from '../../../../bin/server.js';
import { put, snapshot } from '../../../testing/disk.js';
import { commit, git, init, serveOrigin, setAuthor } from '../../../testing/git.js';
import { latheGit } from '../../../testing/node-git.js';
import { tempFolder } from '../../../testing/node-workspace.js';

const TEXT = '1\n2\n3\n4\n5\n6\n7\n';

async function start() {
  const dir = init(tempFolder(), { 'a.txt': TEXT, 'b.txt': 'b\n' });
  const origin = await serveOrigin(dir);
  onTestFinished(origin.close);
  const person = {
    asked: [],
    answer: true,
    allow: async (permission) => person.asked.push(permission) && person.answer,
    fill: async () => ({ username: 'ada', token: person.token }),
  };
  return { dir, origin, person, lathe: latheGit(dir, person) };
}

describe('pull', () => {
  test('fast-forwards after its review, brings tags, and can be undone', async () => {
    const { dir, origin, lathe } = await start();
    origin.gets('Theirs', { 'b.txt': null, 'sub/big.bin': randomBytes(200_000) });
    git(origin.bare, '-c', 'user.name=Bo', '-c', 'user.email=bo@example.com', 'tag', '-am', 'One', 'v1');
    git(origin.bare, 'symbolic-ref', 'HEAD', 'refs/heads/unborn');
    expect((await lathe.draft('pull')).out).toMatch(/^Fast-forward 1 commit from origin\/main: \w{7} Theirs\nD\tb.txt/);
    expect(git(dir, 'status', '-sb')).toBe('## main...origin/main [behind 1]\n');
    const { undo } = await lathe.approve();
    expect(git(dir, 'status', '-sb') + git(dir, 'describe')).toBe('## main...origin/main\nv1\n');
    git(dir, 'fsck', '--strict');
    expect((await lathe.draft('pull')).out).toBe('Already up to date.\n');
    await undo();
    expect(git(dir, 'status', '-sb')).toBe('## main...origin/main [behind 1]\n');
  });

  test.for([
    [
      'edits to one file',
      { 'a.txt': TEXT.replace('1', 'one') },
      { 'a.txt': TEXT.replace('7', 'seven'), 'c/d.txt': '' },
    ],
    ['our rename and their edit', { 'a.txt': null, 'z.txt': TEXT }, { 'a.txt': `${TEXT}8\n` }],
    ['our edit and their rename', { 'a.txt': `${TEXT}8\n` }, { 'a.txt': null, 'z.txt': TEXT }],
    ['the same change', { 'a.txt': null, 'n.txt': 'n\n' }, { 'a.txt': null, 'n.txt': 'n\n', 'm.txt': 'm\n' }],
  ])('merges %s into the tree that git makes, keeping uncommitted work', async ([, ours, theirs]) => {
    const { dir, origin, lathe } = await start();
    commit(dir, 'Ours', ours);
    origin.gets('Theirs', theirs);
    put(dir, { 'b.txt': 'unsaved work\n' });
    expect((await lathe.run('pull')).err).not.toMatch(/error|fatal/);
    expect(git(dir, 'rev-parse', 'HEAD^{tree}')).toBe(git(dir, 'merge-tree', '--write-tree', 'HEAD^', 'origin/main'));
    expect(git(dir, 'status', '-sb')).toBe('## main...origin/main [ahead 2]\n M b.txt\n');
    expect((await lathe.run('push')).code).toBe(0);
    git(origin.bare, 'fsck', '--strict');
  });

  test.for([
    ['one line', { 'a.txt': TEXT.replace('1', 'x') }, { 'a.txt': TEXT.replace('1', 'y') }],
    ['neighbouring lines', { 'a.txt': TEXT.replace('1', 'x') }, { 'a.txt': TEXT.replace('2', 'y') }],
    ['an edit and a deletion', { 'a.txt': 'x' }, { 'a.txt': null }],
    ['a file and a folder', { n: 'x' }, { 'n/n': 'y' }],
    ['two renames', { 'a.txt': null, 'x.txt': TEXT }, { 'a.txt': null, 'y.txt': TEXT }],
  ])('changes nothing when there is a conflict over %s', async ([, ours, theirs]) => {
    const { dir, origin, lathe } = await start();
    commit(dir, 'Ours', ours);
    origin.gets('Theirs', theirs);
    const before = snapshot(dir);
    expect((await lathe.run('pull')).err).toMatch(/Merge conflict in/);
    expect([snapshot(dir), git(dir, 'status', '-sb')]).toEqual([before, '## main...origin/main [ahead 1, behind 1]\n']);
  });

  test('works in a shallow clone, as does push', async () => {
    const { origin, person } = await start();
    origin.gets('Second', { 'b.txt': '2\n' });
    const dir = tempFolder();
    git(dir, 'clone', '--depth=1', `file://${origin.bare}`, '.');
    git(dir, 'remote', 'set-url', 'origin', origin.url);
    setAuthor(dir);
    origin.gets('Third', { 'b.txt': '3\n' });
    const lathe = latheGit(dir, person);
    await lathe.run('pull');
    commit(dir, 'Fourth', { 'b.txt': '4\n' });
    await lathe.run('push');
    expect((await lathe.draft('log', '--format=%s')).out).toBe('Fourth\nThird\nSecond\n');
    expect(git(origin.bare, 'log', '-1', '--format=%s')).toBe('Fourth\n');
  });
});

describe('push', () => {
  test('sends nothing before a yes to the remote and the commits, and never a draft', async () => {
    const { dir, origin, person, lathe } = await start();
    commit(dir, 'Add the key', { '.env': 'KEY=1\n' });
    person.answer = false;
    expect((await lathe.draft('push')).err).toMatch(/did not allow/);
    expect(JSON.stringify(person.asked)).toMatch(/secret files: \.env.*shop\.git.*Add the key/);
    person.answer = true;
    await lathe.draft('commit', '--allow-empty', '-m', 'Drafted');
    expect((await lathe.draft('push')).err).toMatch(/not been approved/);
    expect(origin.requests).toEqual([]);
  });

  test('makes a new branch, and asks again if more would leave than it showed', async () => {
    const { dir, origin, person, lathe } = await start();
    git(dir, 'switch', '-c', 'fix/it');
    commit(dir, 'Once pushed, since deleted', { 'b.txt': '2\n' });
    git(dir, 'update-ref', 'refs/remotes/origin/stale', 'HEAD');
    commit(dir, 'New', { 'b.txt': '3\n' });
    expect((await lathe.run('push', '-u', 'origin', 'HEAD')).err).toMatch(/Pushed 2 commits to origin\/fix\/it/);
    expect(person.asked.map(({ details }) => details.at(-1).label)).toEqual(['1 commit', '2 commits']);
    expect(git(origin.bare, 'rev-parse', 'fix/it')).toBe(git(dir, 'rev-parse', 'origin/fix/it'));
    await lathe.run('fetch', '--prune');
    expect(git(dir, 'branch', '-r')).toBe('  origin/fix/it\n  origin/main\n');
  });

  test("reports a remote that is ahead, and a hook's refusal", async () => {
    const { dir, origin, lathe } = await start();
    commit(dir, 'Ours', { 'b.txt': 'ours\n' });
    origin.gets('Theirs', { 'c.txt': '' });
    expect((await lathe.run('push')).err).toMatch(/non-fast-forward/);
    put(origin.bare, { 'hooks/pre-receive': { bytes: '#!/bin/sh\necho Protected branch\nexit 1\n', mode: 0o755 } });
    expect((await lathe.run('push', 'origin', 'main:other')).err).toMatch(
      /rejected the push[\s\S]*declined[\s\S]*Protected branch/,
    );
    expect(git(dir, 'branch', '-r')).toBe('  origin/main\n');
  });

  test('keeps a token only once it has worked, and never prints it', async () => {
    const { dir, origin, person, lathe } = await start();
    commit(dir, 'Ours');
    origin.token = 'right-token';
    person.token = 'wrong-token';
    const refused = await lathe.run('push');
    expect([refused.err, lathe.host.settings.credentials]).toEqual([expect.stringMatching(/refused the token/), {}]);
    person.token = origin.token;
    const pushed = await lathe.run('push');
    expect(lathe.host.settings.credentials).toEqual({ [origin.host]: { username: 'ada', token: origin.token } });
    expect(refused.err + pushed.err).not.toContain('-token');
  });
});

test.for([
  ['git@example.com:ada/shop.git', /https:\/\/example\.com\/ada\/shop\.git/],
  ['ssh://git@example.com:2222/ada/shop', /https:\/\/example\.com\/ada\/shop"/],
  ['https://ada:hush@example.com/shop.git/', /^(?!.*hush).*https:\/\/example\.com\/shop\.git"/],
  ['http://example.com/shop.git', /not reached over HTTPS/],
  ['../shop.git', /not reached over HTTPS/],
])('the remote %s is offered over HTTPS or refused', async ([url, expected]) => {
  const dir = init(tempFolder(), { 'a.txt': '' });
  git(dir, 'remote', 'add', 'origin', url);
  const asked = [];
  const { err } = await latheGit(dir, { allow: async (permission) => !asked.push(permission) }).draft('fetch');
  expect(JSON.stringify([asked, err])).toMatch(expected);
});

test("the relay serves only the app's own pages, git's endpoints and the named hosts", async () => {
  const { origin } = await start();
  let unlistedRequests = 0;
  const unlisted = await listen((_, response) => response.end(String(++unlistedRequests)));
  const app = await listen((request, response) => relay(request, response) || response.writeHead(404).end());
  for (const server of [app, unlisted]) onTestFinished(server.close);
  const relay = gitRelay({ hosts: [origin.host], origin: `http://127.0.0.1:${app.port}` });
  const own = { 'sec-fetch-site': 'same-origin' };
  const get = (path, headers = own) =>
    new Promise((resolve) =>
      http.get({ host: '127.0.0.1', port: app.port, path, headers }, (answer) => resolve(answer.resume())),
    );
  const refs = '/shop.git/info/refs?service=git-upload-pack';
  const good = `/git-relay/${origin.host}${refs}`;
  for (const [path, headers, status] of [
    [good, { ...own, cookie: 'session=1' }, 200],
    [good.replace('shop', 'old'), own, 307],
    [good, {}, 403],
    [good, { 'sec-fetch-site': 'cross-site' }, 403],
    [good, { ...own, origin: `http://127.0.0.1:${unlisted.port}` }, 403],
    [good, { ...own, host: `other.test:${app.port}` }, 403],
    [`/git-relay/${origin.host}/shop.git/config`, own, 403],
    [`/git-relay/${origin.host}/shop.git/config?x=${refs}`, own, 403],
    [`/git-relay/127.0.0.1:${unlisted.port}${refs}`, own, 403],
    [`/git-relay/${origin.host}@127.0.0.1:${unlisted.port}${refs}`, own, 403],
    ['/index.html', own, 404],
  ]) {
    expect.soft((await get(path, headers)).statusCode, `${path} ${JSON.stringify(headers)}`).toBe(status);
  }
  expect([unlistedRequests, origin.requests.length, origin.requests[0].headers.cookie]).toEqual([0, 2, undefined]);
  expect(() => gitRelay({ hosts: ['https://example.com'], origin: '' })).toThrow(/host names/);
});
