import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { put, snapshot } from '../../../testing/disk.js';
import { commit, git, init } from '../../../testing/git.js';
import { latheGit } from '../../../testing/node-git.js';
import { tempFolder } from '../../../testing/node-workspace.js';
import { beginWork } from '../../../workspace/workspace';
import { commitApprovedIntent } from './commit-approved';

const TEXT = '1\n2\n3\n4\n5\n6\n7\n';

function start(files = {}, person = undefined) {
  const dir = init(tempFolder(), { 'a.txt': TEXT, 'b.txt': 'b\n', ...files });
  const says = (command) => git(dir, ...command.split(' ')).trimEnd();
  return { dir, says, lathe: latheGit(dir, person) };
}

describe('a drafted commit', () => {
  test('is seen by later commands, writes nothing until it is approved, and keeps its name', async () => {
    const { dir, says, lathe } = start();
    const before = snapshot(`${dir}/.git`, { encoding: 'latin1' });
    await lathe.edit({ 'a.txt': 'new\n' });
    await lathe.draft('commit', '-am', 'Second');
    const { out } = await lathe.draft('rev-parse', 'HEAD');
    expect(snapshot(`${dir}/.git`, { encoding: 'latin1' })).toEqual(before);
    await lathe.approve();
    expect(says('rev-parse HEAD')).toBe(out.trim());
    expect(says('reflog -1 --format=%gs main')).toBe('commit: Second');
  });

  test('holds neither a hunk that was left out nor a file that was rejected', async () => {
    const { says, lathe } = start();
    await lathe.edit({ 'a.txt': TEXT.replace('1', 'one').replace('7', 'seven'), 'b.txt': null, 'c.txt': 'c\n' });
    await lathe.draft('add', '.');
    await lathe.draft('commit', '-m', 'Second');
    await lathe.draft('branch', 'mark');
    await lathe.approve({ 'a.txt': TEXT.replace('1', 'one'), 'b.txt': undefined, 'c.txt': undefined });
    expect(says('show --format= --numstat mark')).toBe('1\t1\ta.txt');
    expect(says('status -s')).toBe('');
  });

  test('holds the version that was staged when the file is edited again, less what was left out', async () => {
    const { says, lathe } = start();
    const staged = TEXT.replace('1', 'one').replace('4', 'four');
    await lathe.edit({ 'a.txt': staged });
    await lathe.draft('commit', '-am', 'Second');
    await lathe.edit({ 'a.txt': staged.replace('7', 'seven') });
    await lathe.approve({ 'a.txt': TEXT.replace('1', 'one').replace('7', 'seven') });
    expect(`${says('show HEAD:a.txt')}\n`).toBe(TEXT.replace('1', 'one'));
  });

  test('is not made when all of it was rejected', async () => {
    const { says, lathe } = start();
    await lathe.edit({ 'a.txt': 'new\n' });
    await lathe.draft('commit', '-am', 'Second');
    expect((await lathe.approve({ 'a.txt': undefined })).notes).toMatch(/No commit was made/);
    expect(says('log --format=%s')).toBe('First commit');
  });

  test('goes on top of a commit made during review, and leaves out what was staged or saved during it', async () => {
    const { dir, says, lathe } = start();
    put(dir, { 'a.txt': 'reviewed\n' });
    await lathe.draft('commit', '-am', 'Second');
    put(dir, { 'a.txt': 'later\n', 'b.txt': 'mine\n', 'c.txt': 'staged\n' });
    git(dir, 'commit', '-m', 'Mine', 'b.txt');
    git(dir, 'add', 'c.txt');
    await lathe.approve();
    expect(says('log --format=%s')).toBe('Second\nMine\nFirst commit');
    expect(says('show HEAD:a.txt HEAD:b.txt')).toBe('reviewed\nmine');
    expect(says('status -s')).toBe(' M a.txt\nA  c.txt');
  });

  test.for([
    [
      'another version was staged',
      (dir) => [put(dir, { 'a.txt': 'mine\n' }), git(dir, 'add', '.')],
      /Another version of a.txt/,
    ],
    ['the branch was switched', (dir) => git(dir, 'switch', '-c', 'other'), /switched to other/],
    ['the index is locked', (dir) => put(dir, { '.git/index.lock': '' }), /index\.lock exists/],
    ['the branch is locked', (dir) => put(dir, { '.git/refs/heads/main.lock': '' }), /main\.lock exists/],
    ['a merge began', (dir) => put(dir, { '.git/MERGE_HEAD': '' }), /merge was begun/],
  ])('writes nothing if %s during review', async ([, meddle, message]) => {
    const { dir, lathe } = start();
    put(dir, { 'a.txt': 'new\n' });
    await lathe.draft('commit', '-am', 'Second');
    meddle(dir);
    const before = snapshot(`${dir}/.git`, { encoding: 'latin1' });
    await expect(lathe.approve()).rejects.toThrow(message);
    expect(snapshot(`${dir}/.git`, { encoding: 'latin1' })).toEqual(before);
  });

  test('warns of hooks and signing, and asks once for an author', async () => {
    let asked = 0;
    const { dir, says, lathe } = start(
      {},
      { fill: async () => ++asked && { name: 'Bo <x>', email: 'bo@example.com' } },
    );
    git(dir, 'config', '--remove-section', 'user');
    git(dir, 'config', 'commit.gpgsign', 'true');
    put(dir, { '.git/hooks/pre-commit': '', '.git/hooks/commit-msg.sample': '' });
    await lathe.draft('commit', '--allow-empty', '-m', 'Second');
    expect(lathe.onDraft.intents[0].warnings).toEqual([
      expect.stringMatching(/: pre-commit\.$/),
      expect.stringMatching(/not be signed/),
    ]);
    await lathe.run('commit', '--amend', '-m', 'Better', '-m', 'Body');
    expect([asked, says('log --format=%an|%s|%b')]).toEqual([1, 'Bo x|Better|Body\n\nAda|First commit|']);
  });
});

describe('undo', () => {
  const stateOf = (dir) => [
    snapshot(dir),
    git(dir, 'status', '-sb'),
    git(dir, 'ls-files', '-s'),
    git(dir, 'show-ref', '--head'),
  ];

  test.for([
    'commit -am Second',
    'commit -m Second b.txt',
    'commit --amend --no-edit',
    'add .',
    'switch old',
    'switch -c new',
    'checkout HEAD~',
    'branch -d old',
    'branch -m trunk',
    'reset --hard old',
    'reset --soft HEAD~',
    'mv a.txt moved.txt',
    'rm -r sub',
  ])('takes back git %s, and redo brings it again', async (command) => {
    const { dir, lathe } = start();
    git(dir, 'branch', 'old');
    commit(dir, 'More', { 'sub/c.txt': 'c\n' });
    git(dir, 'pack-refs', '--all');
    put(dir, { 'a.txt': 'staged\n', 'b.txt': 'edited\n' });
    git(dir, 'add', 'a.txt');
    const theirs = tempFolder();
    fs.cpSync(dir, theirs, { recursive: true });
    git(theirs, ...command.split(' '));
    const before = stateOf(dir);
    const done = await lathe.run(...command.split(' '));
    const after = stateOf(dir);
    expect(after.slice(0, 3), done.err).toEqual(stateOf(theirs).slice(0, 3));
    const undone = await done.undo();
    expect(stateOf(dir)).toEqual(before);
    await undone.undo();
    expect(stateOf(dir)).toEqual(after);
  });

  test('leaves a branch that has moved on', async () => {
    const { dir, says, lathe } = start();
    const { undo } = await lathe.run('commit', '--allow-empty', '-m', 'Second');
    commit(dir, 'Mine');
    await expect(undo()).rejects.toThrow(/main has moved/);
    expect(says('log -1 --format=%s')).toBe('Mine');
  });
});

test('commit each approval takes just its files, and no secret, ignored or staged one', async () => {
  const { dir, says, lathe } = start({ '.gitignore': '*.log\n', 'p.txt': 'p\n' });
  put(dir, { 'b.txt': 'staged\n', 'p.txt': 'only in the index\n' });
  git(dir, 'add', '.');
  put(dir, { 'p.txt': 'p\n' });
  await lathe.edit({ 'a.txt': 'new\n', 'p.txt': 'edited\n', 'n.txt': 'n\n', 'x.log': '', '.env': 'KEY=1\n' });
  await lathe.approve({}, await commitApprovedIntent(beginWork(lathe.workspace), 'Fix the total'));
  expect(says('show --format=%s --name-only')).toBe('Fix the total\n\na.txt\nn.txt\np.txt');
  expect(says('show :b.txt :p.txt')).toBe('staged\nonly in the index');
  expect(says('status -s')).toBe('M  b.txt\nMM p.txt\n?? .env');
});
