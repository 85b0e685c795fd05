import fs from 'node:fs';
import { expect, test } from 'vitest';
import { utf8 } from '../core/bytes';
import { nodeWorkspace, tempFolder, workOnDraft } from '../testing/node-workspace.js';
import { Secrets } from './secrets';

const workOn = (files, options = {}) => workOnDraft(nodeWorkspace(tempFolder(files)), options);

test.each([
  ...['.env', 'api/.ENV.local', 'prod.env', 'certs/tls.key', '.ssh/id_ed25519', '.npmrc', '.git/config'].map((path) => [
    path,
    true,
  ]),
  ...['.env.example', '.env.local.sample', 'id_rsa.pub', 'src/env.ts', '.env/lib/site.py', 'keys.md'].map((path) => [
    path,
    false,
  ]),
])('whether %s is secret is %s', (path, secret) => expect(new Secrets().isSecret(path)).toBe(secret));

test('a secret is asked for once, and stays secret wherever it is moved', async () => {
  const asked = [];
  const person = { allow: async ({ rule }) => !asked.push(rule) };
  const { files } = workOn({ '.env': 'A=1\n' }, { person });
  await expect(files.read('.env')).rejects.toMatchObject({ type: 'permission' });
  await expect(files.open('.env')).rejects.toMatchObject({ type: 'permission' });
  await files.move('.env', 'plain.txt');
  await expect(files.read('plain.txt')).rejects.toMatchObject({ type: 'permission' });
  expect(asked).toEqual(['secret:.env', 'secret:plain.txt']);
});

test.each(['.git/HEAD', '.GIT/hooks/x', 'sub/.git', '.g\u200cit/HEAD'])(
  '%s cannot be written or moved to',
  async (path) => {
    const { files } = workOn({ 'a.txt': 'a' });
    await expect(files.write(path, utf8('x'))).rejects.toMatchObject({ type: 'security' });
    await expect(files.move('a.txt', path)).rejects.toMatchObject({ type: 'security' });
  },
);

test('read-only work can change nothing, even past the guard', async () => {
  const work = workOn({ 'a.txt': 'a' }, { readOnly: 'Ask mode cannot change files' });
  await expect(work.files.remove('a.txt')).rejects.toThrow('Ask mode');
  await expect(work.raw.write('b.txt', utf8('b'))).rejects.toThrow('Ask mode');
  expect((await work.finish()).changes).toEqual([]);
});

test('a file that is saved between a read and a write is a conflict', async () => {
  const dir = tempFolder({ 'a.txt': 'a' });
  const { files } = workOnDraft(nodeWorkspace(dir));
  await files.read('a.txt');
  fs.utimesSync(`${dir}/a.txt`, 1e9, 1e9);
  await expect(files.write('a.txt', utf8('b'))).rejects.toMatchObject({ type: 'conflict' });
});

test('a step may hold 512 MB, and a file past that is refused without being read', async () => {
  const dir = tempFolder({ 'huge.bin': '' });
  fs.truncateSync(`${dir}/huge.bin`, 8 * 1024 ** 3);
  const { files } = workOnDraft(nodeWorkspace(dir));
  await expect(files.remove('huge.bin')).rejects.toMatchObject({ type: 'too_large' });
  await files.write('fits.bin', new Uint8Array(512 * 1024 ** 2));
  await expect(files.write('over.bin', new Uint8Array(1))).rejects.toMatchObject({ type: 'too_large' });
});

test('a step may change 20,000 paths and no more', async () => {
  const { files } = workOn({});
  for (let at = 0; at < 20_000; at++) await files.write(`${at}`, utf8(''));
  await expect(files.write('one-more', utf8(''))).rejects.toMatchObject({ type: 'too_large' });
});
