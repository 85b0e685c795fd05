import fs from 'node:fs';
import { expect, test } from 'vitest';
import { put } from '../../../testing/disk.js';
import { commit, git, init } from '../../../testing/git.js';
import { latheGit } from '../../../testing/node-git.js';
import { tempFolder } from '../../../testing/node-workspace.js';

const TEXT = '1\n2\n3\n4\n5\n6\n7\n';

function diverged() {
  const dir = init(tempFolder(), { 'a.txt': TEXT, 'b.txt': 'b\n', 'mine.txt': '' });
  git(dir, 'branch', 'behind');
  git(dir, 'switch', '-qc', 'topic');
  commit(dir, 'Spell one', { 'a.txt': TEXT.replace('1', 'one'), 'b.txt': null, 'new/c.txt': 'c\n' });
  git(dir, 'commit', '-q', '--amend', '--no-edit', '--author=Bob <bob@example.com>', '--date=2020-01-01');
  git(dir, 'switch', '-q', 'main');
  commit(dir, 'Spell seven', { 'a.txt': TEXT.replace('7', 'seven') });
  put(dir, { 'mine.txt': 'not committed\n' });
  return dir;
}

const stateOf = (dir) => git(dir, 'log', '--topo-order', '--format=%T %an %as%d %B') + git(dir, 'status', '-sb');

test.each([
  'merge --no-edit topic',
  'switch behind && merge topic',
  'switch behind && merge --no-ff --no-edit main',
  'cherry-pick topic',
  'switch topic && revert --no-edit HEAD',
  'revert -n HEAD',
  'checkout topic new/c.txt',
])('git %s ends as it does in real git, and can be undone', async (line) => {
  const [ours, theirs] = [diverged(), tempFolder()];
  fs.cpSync(ours, theirs, { recursive: true });
  const [lathe, before] = [latheGit(ours), stateOf(ours)];
  for (const args of line.split(' && ').map((command) => command.split(' '))) {
    git(theirs, ...args);
    expect(await lathe.draft(...args)).toMatchObject({ code: 0 });
  }
  const { undo } = await lathe.approve();
  const timeless = (state) => state.replace(/20(?!20)\d\d-\d\d-\d\d/g, '');
  expect(timeless(stateOf(ours))).toBe(timeless(stateOf(theirs)));
  git(ours, 'fsck', '--strict');
  await undo();
  expect(stateOf(ours)).toBe(before);
});

test('work that is not committed stops them with nothing changed, and so does a conflict in a cherry-pick', async () => {
  const dir = diverged();
  const lathe = latheGit(dir);
  const refusals = async () => [
    (await lathe.draft('merge', 'topic')).err,
    (await lathe.draft('cherry-pick', 'topic')).err,
  ];
  put(dir, { 'a.txt': TEXT.replace('1', 'uno') });
  expect(await refusals()).toEqual(Array(2).fill(expect.stringContaining('would be overwritten: a.txt')));
  commit(dir, 'In Spanish');
  expect((await lathe.draft('cherry-pick', 'topic')).err).toContain('conflict in a.txt');
  expect(lathe.onDraft.files.paths).toEqual([]);
  await lathe.draft('commit', '--allow-empty', '-m', 'Drafted');
  expect(await refusals()).toEqual(Array(2).fill(expect.stringContaining('not been approved')));
});

test('the files of a conflict that git left behind can be listed, and a diff compares them with our side', async () => {
  const dir = diverged();
  commit(dir, 'In Spanish', { 'a.txt': TEXT.replace('1', 'uno') });
  expect(() => git(dir, 'merge', 'topic')).toThrow();
  const lathe = latheGit(dir);
  expect((await lathe.draft('diff', '--name-only', '--diff-filter=U')).out).toBe('a.txt\n');
  const { out, err } = await lathe.draft('diff');
  expect(git(dir, 'diff', '--ours')).toContain(out);
  expect(out + err).toMatch(/\+<{7} HEAD.*in conflict.*a\.txt/s);
});
