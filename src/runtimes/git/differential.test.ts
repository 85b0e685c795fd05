import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { put, snapshot } from '../../testing/disk.js';
import { GIT_ENV, git, init } from '../../testing/git.js';
import { latheGit } from '../../testing/node-git.js';
import { tempFolder } from '../../testing/node-workspace.js';
import { SYSTEMS } from '../../testing/systems.js';

const RUNS = Number(process.env.RUNS ?? 5);

/** `d` is a file at times and a folder at others, and `d.txt` and `d-e` sort on either side of it. */
const path = fc.constantFrom(
  'a.txt',
  'd',
  'd/f.txt',
  'd/e/g.txt',
  'd.txt',
  'd-e',
  'run.sh',
  'é 😀.md',
  'ﬁ.md',
  'w.crlf',
  'x.log',
);
const content = fc.constantFrom(
  null,
  null,
  'one\n',
  'two\n',
  'one\r\ntwo\r\n',
  'a\nb\nc\nd\n',
  'a\nb\nc\ne\n',
  '',
  '\0\r\n',
);
const branch = fc.constantFrom('main', 'topic', 'fix/it');
const command = (...words) => fc.tuple(...words.map((word) => (typeof word === 'string' ? fc.constant(word) : word)));

const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ path, content }) },
  { weight: 4, arbitrary: command('add', fc.oneof(path, fc.constantFrom('-A', '-u', '.'))) },
  { weight: 4, arbitrary: command('commit', fc.constantFrom('-m', '-am'), 'Change') },
  { weight: 4, arbitrary: command('switch', branch) },
  command('switch', '-c', branch),
  command('restore', fc.constantFrom('--staged', '--worktree'), path),
  command('rm', '--cached', '-r', path),
);

const FIRST = {
  'a.txt': 'first\n',
  'd/f.txt': 'first f\n',
  'aux.js': 'hidden\n',
  'pytest.ini': 'hidden on Windows\n',
  link: { link: 'a.txt' },
  'run.sh': { bytes: 'echo\n', mode: 0o755 },
  '.gitignore': '*.log\n',
  '.gitattributes': '*.crlf text eol=crlf\n*.txt text=auto\n',
};

/** Makes room for the file as a person would. */
function save(dir, { path: name, content: text }) {
  if (name.startsWith('d/') && fs.statSync(`${dir}/d`, { throwIfNoEntry: false })?.isFile()) put(dir, { d: null });
  if (name === 'd') put(dir, { d: null });
  put(dir, { [name]: text });
}

/** Git takes a file of another size for changed without reading it, even if only its line endings differ. */
function forgetSizes(dir) {
  const entries = git(dir, 'ls-files', '-s', '-z');
  execFileSync('git', ['update-index', '-z', '--index-info'], { cwd: dir, input: entries });
}

const stateOf = (dir) => ({
  files: snapshot(dir),
  index: git(dir, 'ls-files', '-s'),
  history: git(dir, 'log', '--format=%T %D'),
  reflog: git(dir, 'reflog', '--format=%gs').replace(/^checkout: moving from (\S+) to \1\n/gm, ''),
});

test('random edits, staging, commits and switches leave the same repository as git does, on every system', async () => {
  const first = init(tempFolder(), FIRST);
  git(first, 'branch', 'topic');
  git(first, 'config', 'core.filemode', 'false');
  const play = async (steps, version, isWatched, system) => {
    const [ours, theirs] = [tempFolder(), tempFolder()];
    for (const dir of [ours, theirs]) fs.cpSync(first, dir, { recursive: true, verbatimSymlinks: true });
    git(ours, 'update-index', `--index-version=${version}`);
    if (system !== 'Linux') git(ours, 'config', 'core.ignorecase', 'true');
    const lathe = latheGit(ours, undefined, system);
    lathe.workspace.watch.isLive = async () => isWatched;
    for (const one of steps) {
      if (!Array.isArray(one)) {
        for (const dir of [ours, theirs]) save(dir, one);
        lathe.workspace.watch.report(['d', one.path]);
        continue;
      }
      forgetSizes(theirs);
      const { status } = spawnSync('git', one, { cwd: theirs, env: GIT_ENV });
      const { code, err } = await lathe.run(...one);
      // Git's add stages the other paths and still fails when one is ignored; the states below tell.
      if (one[0] !== 'add') expect(code === 0, `git ${one.join(' ')}: ${err}`).toBe(status === 0);
      expect((await lathe.draft('status', '-sb')).out).toBe(git(theirs, 'status', '-sb'));
    }
    expect(stateOf(ours)).toEqual(stateOf(theirs));
    for (const dir of [ours, theirs]) forgetSizes(dir);
    expect(git(ours, 'status', '-sb')).toBe(git(theirs, 'status', '-sb'));
    expect(git(ours, 'fsck', '--strict', '--no-dangling')).toBe('');
  };
  const steps = fc.array(step, { minLength: 1, maxLength: 40, size: 'max' });
  for (const system of SYSTEMS) {
    const property = fc.asyncProperty(steps, fc.constantFrom(2, 4), fc.boolean(), fc.constant(system), play);
    await fc.assert(property, { numRuns: RUNS });
  }
}, 600_000);
