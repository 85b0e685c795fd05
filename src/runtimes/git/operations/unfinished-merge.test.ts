import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { put, snapshot } from '../../../testing/disk.js';
import { commit, GIT_ENV, git, init } from '../../../testing/git.js';
import { latheGit } from '../../../testing/node-git.js';
import { tempFolder } from '../../../testing/node-workspace.js';
import { mergeLines } from './markers';

const TEXT = '1\n2\n3\n4\n5\n6\n7\n';
const latin1 = (text) => Buffer.from(text, 'latin1');

function diverged() {
  const dir = init(tempFolder(), {
    'a.txt': TEXT,
    'crlf.txt': 'a\r\n',
    'gone.txt': 'g\n',
    'x.bin': '\0',
    'mine.txt': '',
  });
  const side = (name, more) => ({ 'crlf.txt': `${name}\r\n`, 'new.txt': name, 'x.bin': `\0${name}`, ...more });
  git(dir, 'switch', '-qc', 'topic');
  const theirs = latin1(TEXT.replace('1', 'th\xe9irs').replace('7', 'seven'));
  commit(dir, 'Theirs', side('theirs', { 'a.txt': theirs, 'gone.txt': null, 'clean.txt': 'c\n' }));
  git(dir, 'switch', '-q', 'main');
  commit(dir, 'Ours', side('ours', { 'a.txt': TEXT.replace('1', 'ours'), 'gone.txt': 'kept\n' }));
  put(dir, { 'mine.txt': 'not committed\n' });
  return dir;
}

const realGit = (cwd, args) => spawnSync('git', args, { cwd, env: { ...GIT_ENV, GIT_EDITOR: 'true' } }).status;

const stateOf = (dir) => ({
  log: git(dir, 'log', '--topo-order', '--format=%T %B'),
  index: git(dir, 'ls-files', '--stage'),
  status: git(dir, 'status'),
  files: snapshot(dir, { encoding: 'latin1' }),
});

const RESOLVE =
  'checkout --theirs a.txt x.bin; checkout --ours crlf.txt new.txt; rm gone.txt; add a.txt x.bin crlf.txt';

test.each([
  ['', 'merge topic'],
  ['', `merge topic; ${RESOLVE} new.txt; merge --continue`],
  ['merge topic', 'merge --abort'],
  ['merge topic', `${RESOLVE}; commit -m Early`],
  ['merge topic', `${RESOLVE}; commit -am Merged`],
])('after real git %j, %j ends as it does there, and can be undone', async (first, line) => {
  const [ours, theirs] = [diverged(), tempFolder()];
  if (first) realGit(ours, first.split(' '));
  fs.cpSync(ours, theirs, { recursive: true });
  realGit(theirs, ['update-index', '--refresh']);
  const [lathe, before] = [latheGit(ours), stateOf(theirs)];
  for (const args of line.split('; ').map((command) => command.split(' '))) {
    const { code, err } = await lathe.draft(...args);
    expect(Boolean(code), `${args}: ${err}`).toBe(Boolean(realGit(theirs, args)));
  }
  expect(stateOf(ours)).toEqual(before);
  const { undo } = await lathe.approve();
  expect(stateOf(ours)).toEqual(stateOf(theirs));
  git(ours, 'fsck', '--strict');
  const { undo: redo } = await undo();
  expect(stateOf(ours)).toEqual(before);
  await redo();
  expect(stateOf(ours)).toEqual(stateOf(theirs));
});

async function resolvedAsOurs() {
  const dir = init(tempFolder(), { 'a.txt': '4\n' });
  git(dir, 'switch', '-qc', 'topic');
  commit(dir, 'Two', { 'a.txt': '2\n' });
  git(dir, 'switch', '-q', 'main');
  commit(dir, 'Six', { 'a.txt': '6\n' });
  realGit(dir, ['merge', 'topic']);
  const lathe = latheGit(dir);
  await lathe.edit({ 'a.txt': '6\n' });
  expect(await lathe.draft('commit', '-a', '--no-edit')).toMatchObject({ code: 0 });
  return { dir, lathe };
}

test('the merge holds the resolution that the person approved', async () => {
  const { dir, lathe } = await resolvedAsOurs();
  await lathe.approve({ 'a.txt': '5\n' });
  expect(git(dir, 'show', 'HEAD:a.txt', 'HEAD^2:a.txt') + git(dir, 'status', '-s')).toBe('5\n2\n');
});

test('a resolution that is rejected commits no markers', async () => {
  const { lathe } = await resolvedAsOurs();
  await expect(lathe.approve({ 'a.txt': undefined })).rejects.toThrow(/still has conflict markers/);
});

test('a merge that the person has aborted meanwhile is not committed', async () => {
  const { dir, lathe } = await resolvedAsOurs();
  git(dir, 'merge', '--quit');
  await expect(lathe.approve()).rejects.toThrow(/merge/);
});

test('lines merge, and are marked, as git merge-file does it', () => {
  const dir = tempFolder();
  const BASE = Array.from({ length: 12 }, (_, at) => `line${at}\n`);
  const fates = fc.array(fc.constantFrom(...'kkkkkkkkrda'), { minLength: BASE.length, maxLength: BASE.length });
  const edited = (side, fate) =>
    BASE.map((line, at) => ({ k: line, r: `${side}${at}\n`, d: '', a: `${line}${side}${at}\n` })[fate[at]]).join('');
  const keeping = (side, text) => text.replace(/<{7}.*\n([^=]*)={7}\n([^>]*)>{7}.*\n/g, (_, ...sides) => sides[side]);
  fc.assert(
    fc.property(fates, fates, (mine, other) => {
      const texts = { base: BASE.join(''), HEAD: edited('ours', mine), topic: edited('theirs', other) };
      put(dir, texts);
      const real = spawnSync('git', ['merge-file', '-p', 'HEAD', 'base', 'topic'], { cwd: dir, encoding: 'utf8' });
      const { bytes, hasConflict } = mergeLines(...Object.values(texts).map(latin1), 'topic');
      expect(hasConflict).toBe(real.status > 0);
      for (const side of [0, 1]) expect(keeping(side, `${Buffer.from(bytes)}`)).toBe(keeping(side, real.stdout));
    }),
    { numRuns: 100 },
  );
});
