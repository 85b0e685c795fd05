import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { put, snapshot } from '../../testing/disk.js';
import { commit, git, init } from '../../testing/git.js';
import { latheGit } from '../../testing/node-git.js';
import { tempFolder } from '../../testing/node-workspace.js';
import { parseConfig } from './database/config';

const FILES = { 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n', 'sub/c.txt': 'c\n' };
const statusOf = async (dir) => (await latheGit(dir).draft('status', '-s')).out;

const inNew = (make) => (dir) => {
  const other = `${tempFolder()}/other`;
  make(dir, other);
  return other;
};

test.for([
  ['a split index', (dir) => git(dir, 'update-index', '--split-index'), /split index/],
  ['a sparse index', (dir) => git(dir, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'none'), /sparse index/],
  ['SHA-256', inNew((dir, other) => git(dir, 'init', '--object-format=sha256', other)), /SHA-256/],
  ['a linked worktree', inNew((dir, other) => git(dir, 'worktree', 'add', other)), /linked worktree/],
  ['borrowed objects', inNew((dir, other) => git(dir, 'clone', '--shared', dir, other)), /alternates/],
  ['a repository above the folder', (dir) => `${dir}/sub`, /not a git repository.*above/],
  ['a rebase in progress', (dir) => put(dir, { '.git/rebase-merge/done': '' }), /rebase is in progress/],
  ['a damaged index', (dir) => fs.truncateSync(`${dir}/.git/index`, 100), /damaged/],
  ['Git LFS', (dir) => put(dir, { '.gitattributes': '*.txt filter=lfs\n', 'a.txt': 'x' }), /Git LFS, which a.txt/],
  ['another filter', (dir) => put(dir, { '.gitattributes': '*.txt filter=crypt\n', 'a.txt': 'x' }), /"crypt"/],
])('%s is refused by name', async ([, prepare, message]) => {
  const dir = init(tempFolder(), FILES);
  const made = prepare(dir);
  const lathe = latheGit(made?.startsWith('/') ? made : dir);
  expect((await lathe.draft('commit', '-am', 'Second')).err).toMatch(message);
  expect(lathe.onDraft.files.paths).toEqual([]);
});

test('a merge in conflict is shown as git shows it, and named', async () => {
  const dir = init(tempFolder(), FILES);
  git(dir, 'switch', '-c', 'other');
  commit(dir, 'Theirs', { 'a.txt': 'theirs\n', 'b.txt': null });
  git(dir, 'switch', 'main');
  commit(dir, 'Ours', { 'a.txt': 'ours\n', 'b.txt': 'ours\n' });
  expect(() => git(dir, 'merge', 'other')).toThrow();
  expect(await latheGit(dir).draft('status', '-s')).toMatchObject({
    out: git(dir, 'status', '-s'),
    err: /merge is in progress/,
  });
});

test('links, submodules, flags and names that the browser cannot see all survive a commit of everything', async () => {
  const dir = init(tempFolder(), {
    ...FILES,
    link: { link: 'a.txt' },
    'con/x.txt': '',
    'a:b': '',
    'x.sh': { bytes: '', mode: 0o755 },
  });
  fs.writeFileSync(Buffer.from(`${dir}/sub/caf\xe9.txt`, 'latin1'), '');
  fs.mkdirSync(`${dir}/module`);
  init(`${dir}/module`, { 'm.txt': '' });
  commit(dir, 'More');
  git(dir, 'update-index', '--skip-worktree', 'b.txt');
  git(dir, 'update-index', '--assume-unchanged', 'a.txt');
  put(dir, {
    'a.txt': 'x',
    'b.txt': null,
    'sub/c.txt': 'new\n',
    'x.sh': 'echo\n',
    'module/m.txt': 'dirty',
    'later.txt': 'l\n',
  });
  git(dir, 'add', '-N', 'later.txt');
  const lathe = latheGit(dir);
  await lathe.run('add', 'sub', 'x.sh', 'module');
  await lathe.run('commit', '-m', 'Second');
  expect(git(dir, 'show', '--format=', '--summary', '--name-status')).toBe('M\tsub/c.txt\nM\tx.sh\n');
  expect(git(dir, 'ls-files', '-v', 'a.txt', 'b.txt')).toBe('h a.txt\nS b.txt\n');
  expect(git(dir, 'status', '-s', '--ignore-submodules')).toBe(' A later.txt\n');
  expect((await lathe.draft('status', '-s', '-uno')).out).toBe(' A later.txt\n');
  git(dir, 'fsck', '--strict');
});

test('a switch that needs a link, or an unsafe name, is refused whole', async () => {
  const dir = init(tempFolder(), FILES);
  for (const [name, files] of Object.entries({ linked: { link: { link: 'a.txt' } }, hidden: { 'aux.c': '' } })) {
    git(dir, 'switch', '-c', name, 'main');
    commit(dir, name, { ...files, 'a.txt': 'other\n' });
  }
  git(dir, 'switch', 'main');
  const lathe = latheGit(dir);
  expect((await lathe.draft('switch', 'linked')).err).toMatch(/symbolic link link/);
  expect((await lathe.draft('switch', 'hidden')).err).toMatch(/aux\.c/);
  expect(lathe.onDraft.files.paths).toEqual([]);
});

test('the first commit of a repository can be made, on a branch of any name', async () => {
  const dir = init(tempFolder(FILES));
  const lathe = latheGit(dir);
  expect((await lathe.draft('status', '-sb')).out).toBe(git(dir, 'status', '-sb'));
  for (const args of [
    ['switch', '-c', 'trunk'],
    ['add', '.'],
    ['commit', '-m', 'Première'],
  ])
    await lathe.draft(...args);
  const { undo } = await lathe.approve();
  expect(git(dir, 'log', '--format=%s%d') + git(dir, 'status', '-s')).toBe('Première (HEAD -> trunk)\n');
  await undo();
  expect(git(dir, 'status', '-sb')).toMatch(/^## No commits yet on main\n\?\?/);
});

test('an edit that keeps the size and time of a file is still seen, here and by git', async () => {
  const dir = init(tempFolder(FILES));
  const backdate = (name) => fs.utimesSync(`${dir}/${name}`, 1e9, 1e9);
  git(dir, 'config', 'core.trustctime', 'false');
  backdate('b.txt');
  commit(dir, 'First commit');
  put(dir, { 'b.txt': 'B\n', 'a.txt': 'x' });
  ['b.txt', '.git/index'].forEach(backdate);
  await latheGit(dir).run('add', 'a.txt');
  expect([await statusOf(dir), git(dir, 'status', '-s')]).toEqual(Array(2).fill('M  a.txt\n M b.txt\n'));
});

test('an LFS file that matches its pointer is unchanged', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update('big').digest('hex')}\nsize 3\n`;
  const dir = init(tempFolder(), { 'a.bin': pointer, '.gitattributes': '*.bin filter=lfs -text\n' });
  put(dir, { 'a.bin': 'big' });
  expect(await statusOf(dir)).toBe('');
});

test('on a disk that ignores case, another spelling is the same file', async () => {
  const dir = init(tempFolder(), FILES);
  git(dir, 'config', 'core.ignorecase', 'true');
  fs.renameSync(`${dir}/sub`, `${dir}/Sub`);
  fs.renameSync(`${dir}/a.txt`, `${dir}/A.txt`);
  expect(await statusOf(dir)).toBe('');
});

describe('line endings', () => {
  const checkOutAgain = (dir, ...options) => {
    put(dir, { 'a.txt': null, 'b.txt': null, sub: null });
    git(dir, ...options, 'checkout', '.');
  };

  test.for([
    ['the repository', (dir) => [git(dir, 'config', 'core.autocrlf', 'true'), checkOutAgain(dir)]],
    ['a global setting', (dir) => checkOutAgain(dir, '-c', 'core.autocrlf=true')],
    ['another computer', (dir) => put(dir, { 'b.txt': 'b\r\n', 'sub/c.txt': 'c\r\n' })],
  ])('a checkout that %s gave CRLF is clean, commits LF and restores CRLF', async ([, convert]) => {
    const dir = init(tempFolder(), FILES);
    convert(dir);
    put(dir, { 'a.txt': 'one\r\nTWO\r\n', 'new.txt': 'n\r\n' });
    expect(await statusOf(dir)).toBe(' M a.txt\n?? new.txt\n');
    const lathe = latheGit(dir);
    await lathe.run('add', '.');
    expect(git(dir, 'show', ':a.txt', ':new.txt')).toBe('one\nTWO\nn\n');
    await lathe.run('checkout', 'HEAD', '--', 'a.txt');
    expect(snapshot(dir)['a.txt']).toBe('one\r\ntwo\r\n');
  });

  test('one file that was converted by hand is a change', async () => {
    const dir = init(tempFolder(), FILES);
    put(dir, { 'a.txt': 'one\r\ntwo\r\n' });
    expect(await statusOf(dir)).toBe(' M a.txt\n');
  });

  test('attributes are read from every folder, with macros, as git reads them', async () => {
    const rules = {
      '.gitattributes': '[attr]unix text eol=lf\n* text=auto\n*.bat -text\n*.dat binary\n',
      'sub/.gitattributes': '*.bat unix\n/deep/** !text\n',
    };
    const names = ['a.txt', 'a.bat', 'a.dat', 'sub/a.bat', 'sub/deep/a.txt', 'kept.txt'];
    const [ours, theirs] = [0, 1].map(() => init(tempFolder(), { 'kept.txt': 'old\r\n' }));
    for (const dir of [ours, theirs])
      put(dir, { ...rules, ...Object.fromEntries(names.map((name) => [name, 'a\r\nb\n'])), 'odd.txt': 'a\rb\r\n' });
    await latheGit(ours).run('add', '.');
    git(theirs, 'add', '.');
    expect(git(ours, 'ls-files', '-s')).toBe(git(theirs, 'ls-files', '-s'));
  });
});

test('a configuration is read as git reads it', () => {
  const dir = tempFolder({
    config:
      '# [no]\n[Core] bare\r\n\tEOL = lf ; why\n[remote "A.b \\"c"]\n url = "x # y" z\\\n more\n[user]name="A \\"B\\""\nempty =\n',
  });
  const listed = git(dir, 'config', '-f', 'config', '-z', '--list').split('\0').filter(Boolean);
  const expected = listed.map((entry) => entry.split('\n')).map(([key, value = 'true']) => [key, value]);
  expect(parseConfig(snapshot(dir).config)).toEqual(expected);
});
