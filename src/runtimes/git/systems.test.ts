import { describe, expect, test } from 'vitest';
import { put, snapshot } from '../../testing/disk.js';
import { commit, git, init } from '../../testing/git.js';
import { latheGit } from '../../testing/node-git.js';
import { tempFolder } from '../../testing/node-workspace.js';
import { beginWork } from '../../workspace/workspace';
import { projectMap } from '../syntax/project-map';
import { overviewOf } from './overview';

function repositoryOn(system, files) {
  const dir = init(tempFolder(), files);
  return { dir, lathe: latheGit(dir, undefined, system) };
}

const ignoreCase = (dir) => git(dir, 'config', 'core.ignorecase', 'true');

test('on Windows, tracked files that Chrome hides are named, and never committed as deleted', async () => {
  const { dir, lathe } = repositoryOn('Windows', { 'pytest.ini': 'i', 'a/setup.cfg': 'c', 'a.py': '1', 'b.py': '1' });
  put(dir, { 'a.py': '2', 'b.py': null });
  const warning = 'The browser hides a/setup.cfg, pytest.ini, so changes there are neither shown nor committed.';
  expect(await lathe.draft('status', '-s')).toMatchObject({ out: ' M a.py\n D b.py\n', err: `warning: ${warning}\n` });
  expect((await overviewOf(beginWork(lathe.workspace), 1)).warnings).toEqual([warning]);
  expect(await projectMap(lathe.workspace, 1000)).toContain('hides them from all tools: a/setup.cfg, pytest.ini');
  expect((await lathe.run('commit', '-am', 'Change')).err).toContain(warning);
  expect(git(dir, 'show', '--format=', '--name-status')).toBe('M\ta.py\nD\tb.py\n');
  expect((await lathe.run('rm', 'pytest.ini')).err).toContain('whose name the browser refuses');
});

describe.each(['Windows', 'macOS'])('on %s', (system) => {
  test.each([
    ['src/app.js', 'src/App.js', 'src/App.js'],
    ['src', 'Src', 'Src/app.js'],
  ])('git mv %s %s is committed', async (from, to, path) => {
    const { dir, lathe } = repositoryOn(system, { 'src/app.js': 'a\n' });
    ignoreCase(dir);
    expect(await lathe.draft('mv', from, to)).toMatchObject({ code: 0 });
    await lathe.run('commit', '-m', 'Rename');
    expect(git(dir, 'ls-tree', '-r', '--name-only', 'HEAD')).toBe(`${path}\n`);
    expect([snapshot(dir), git(dir, 'status', '-s')]).toEqual([{ [path]: 'a\n' }, '']);
  });

  test('a switch carries out a rename that changes only case', async () => {
    const { dir, lathe } = repositoryOn(system, { 'readme.md': 'old\n' });
    git(dir, 'branch', 'old');
    commit(dir, 'Rename', { 'readme.md': null, 'README.md': 'new\n' });
    ignoreCase(dir);
    expect(await lathe.run('switch', 'old')).toMatchObject({ code: 0 });
    expect([snapshot(dir), git(dir, 'status', '-s')]).toEqual([{ 'readme.md': 'old\n' }, '']);
  });
});
