import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { put } from '../../testing/disk.js';
import { commit, GIT_ENV, git, init } from '../../testing/git.js';
import { latheGit } from '../../testing/node-git.js';
import { tempFolder } from '../../testing/node-workspace.js';

// The order of a log depends on which commits share a second, so that is not left to the machine's speed.
Object.assign(GIT_ENV, { GIT_AUTHOR_DATE: '1700000000 +0130', GIT_COMMITTER_DATE: '1700000000 -0800' });

const lines = (count, word = 'line') => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('');

function busyRepository() {
  const dir = init(tempFolder(), {
    'a.txt': lines(30),
    'src/moved.ts': lines(20, 'code'),
    'src/[id].tsx': 'route\n',
    'café au lait.md': 'no newline',
    'logo.png': Buffer.from([0, 1, 2]),
    'run.sh': { bytes: 'echo\n', mode: 0o755 },
    link: { link: 'a.txt' },
    'aux.js': 'hidden from the browser\n',
    '.gitignore': '*.log\nbuild/\n',
    '.mailmap': 'Ada Lovelace <ada@example.org> <ada@example.com>\n',
    'spaced.py': 'if a:\n  b\n  c\n',
  });
  git(dir, 'tag', '-a', 'v1', '-m', 'Version one');
  git(dir, 'switch', '-qc', 'topic');
  commit(dir, 'Add a topic\n\nIt has a body.\n\n\tAnd more.', { 'topic.txt': 'topic\n' });
  git(dir, 'switch', '-q', 'main');
  commit(dir, 'Move the code', { 'src/moved.ts': null, 'src/lib/moved.ts': `${lines(20, 'code')}more\n` });
  git(dir, 'merge', '-q', '--no-edit', 'topic');
  git(dir, '-c', 'gc.reflogExpire=never', '-c', 'gc.reflogExpireUnreachable=never', 'gc', '-q');
  commit(dir, 'Fix the total', { 'a.txt': lines(30).replace('line 9', 'nine'), 'logo.png': Buffer.from([0, 9]) });
  put(dir, { 'staged.txt': lines(120, 'new'), 'topic.txt': null, 'renamed.txt': 'topic\n', 'a.txt': lines(31) });
  git(dir, 'add', '-A');
  put(dir, { 'a.txt': lines(31).replace('line 20', 'twenty'), 'café au lait.md': 'still none', 'src/[id].tsx': null });
  put(dir, { 'new/deep/x.txt': 'x\n', 'new/y.log': '', 'src/z.log': '', 'build/out.js': '', 'src/with space.ts': '' });
  put(dir, { 'spaced.py': 'if a: \n    b\n    d\n=======\n\n' });
  fs.mkdirSync(`${dir}/empty`);
  return dir;
}

const COMMANDS = `status | status -sb | status --porcelain -uall | status -s --ignored | status -z | status -s -uno src
  | -C src status -s | -C src status | status -s -- *.txt :!a.txt | status -s new/deep
  | diff | diff --cached | diff HEAD | diff --stat HEAD | diff --numstat v1 HEAD | diff --name-status v1..main
  | diff -U1 a.txt | diff --staged --name-only --diff-filter=A | diff topic...main --shortstat | diff --stat v1 -- src
  | log | log --oneline -3 | log --format=%h%x09%an%x20%ae%n%ad%s%b%P --date=short | log --pretty=format:%H%d
  | log --oneline --decorate --all | log --oneline topic..main | log --oneline -- a.txt | log -p -2 | log --stat --no-merges
  | log --oneline --follow src/lib/moved.ts | log --oneline --reverse --first-parent | log --oneline -i --grep=^fix.*total
  | log --oneline --graph --all | log --pretty=fuller -n1 --date=iso | log --oneline --name-status --skip=2
  | show | show --stat HEAD~1^ | show -s topic | show HEAD:a.txt | show :staged.txt | show v1:src | show --name-only --format= v1^{}
  | branch | branch -v | branch --show-current | branch --merged topic | branch --contains topic | tag
  | rev-parse HEAD~1^2 v1 HEAD^{tree} HEAD:a.txt main@{1} | rev-parse --abbrev-ref HEAD | rev-parse --short HEAD
  | -C src/lib rev-parse --show-prefix --show-cdup | ls-files | ls-files -s src | ls-files -m | ls-files -o --exclude-standard
  | -C src ls-files | merge-base topic HEAD~1^ | config user.name
  | diff -w spaced.py | diff -b --stat=60 | diff --ignore-space-at-eol --no-prefix | diff --raw --summary v1 | diff HEAD^! -z --name-status
  | diff --merge-base topic --name-only | diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 v1 --shortstat
  | show --pretty= --name-only | show --pretty -s | show HEAD~ | show HEAD~ --stat | show -s --oneline v1..topic
  | log --oneline --diff-filter=A --summary | log --oneline -Snine | log --oneline -G^mo.e | log --oneline --author=Lovelace
  | log --oneline -E --grep=^(Fix)?.*[t]otal --invert-grep | log --oneline --graph -- a.txt | log --oneline --parents --abbrev=9 --tags
  | log --format=%<(9,trunc)%s%aN%+b%ad --date=format:%Y/%m/%d | log --pretty=reference --topo-order
  | rev-list --count HEAD | rev-list --left-right --count topic...main | rev-list --max-parents=0 HEAD | shortlog -sne HEAD | reflog -3
  | blame HEAD -L8,+3 a.txt | blame HEAD src/lib/moved.ts | blame -s a.txt | blame -sw spaced.py | describe --dirty | describe --abbrev=0
  | branch --sort=-refname --format=%(HEAD)%(refname:short)%09%(subject) | tag -n | tag --contains v1 | for-each-ref | show-ref --heads
  | symbolic-ref --short HEAD | ls-tree HEAD src/ | ls-tree -r --name-only v1 | check-ignore build a.txt src/z.log`;

test('every command that only looks prints what git prints, and writes nothing', async () => {
  const dir = busyRepository();
  const lathe = latheGit(dir);
  for (const args of COMMANDS.split('|').map((command) => command.trim().split(' '))) {
    const err = args.includes('status') ? expect.stringMatching(/^(warning: The browser hides aux\.js.*\n)?$/) : '';
    expect.soft({ args, ...(await lathe.draft(...args)) }).toEqual({ args, code: 0, out: git(dir, ...args), err });
  }
  const { stdout } = spawnSync('git', ['diff', '--check'], { cwd: dir, env: GIT_ENV, encoding: 'utf8' });
  expect(await lathe.draft('diff', '--check')).toEqual({ code: 2, out: stdout, err: '' });
  expect(lathe.onDraft.files.paths).toEqual([]);
});

test('what is not understood is an error that names it, and changes nothing', async () => {
  const lathe = latheGit(init(tempFolder(), { 'a.txt': 'a\n', '.gitignore': '*.log\n', 'x.log': '' }));
  for (const [command, code, says] of [
    ['status --frobnicate', 129, /unknown option '--frobnicate'/],
    ['commit -amx --fixup HEAD', 129, /--fixup/],
    ['log -n many', 129, /whole number/],
    ['log --format=%G?', 128, /%G/],
    ['log -E --grep=(a+)+b', 129, /not a pattern that works here/],
    ['stash', 129, /only be listed/],
    ['log nowhere', 128, /unknown revision 'nowhere'/],
    ['rebase main', 129, /git rebase is not supported(?!.*stash.*;).*only for listing, stash/],
    ['add missing.txt', 128, /pathspec 'missing.txt'/],
    ['add x.log', 128, /ignored/],
    ['add ../outside', 128, /outside the folder/],
    ['commit', 129, /-m/],
    ['commit -m x', 1, /nothing to commit/],
    ['branch ../../config', 128, /not a valid branch name/],
    ['branch main/sub', 128, /while main exists/],
    ['branch -d main', 128, /checked out/],
    ['switch nowhere', 128, /no branch named/],
    ['push --force', 128, /never forces/],
    ['-C /tmp status', 128, /not a git repository/],
    ['diff --quiet --cached 4b825dc', 128, /unknown revision/],
  ]) {
    expect
      .soft(await lathe.draft(...command.split(' ')), command)
      .toEqual({ code, out: '', err: expect.stringMatching(says) });
  }
  expect(lathe.onDraft.files.paths).toEqual([]);
});

test('a secret file stays out of every output, under its own name or another', async () => {
  const dir = init(tempFolder(), {
    '.env': 'KEY=hush-1\n',
    '.aws/credentials': 'hush-2\n',
    'old.pem': 'hush-3\n',
    'a.txt': 'a\n',
  });
  commit(dir, 'Rename', { 'old.pem': null, 'notes.txt': 'hush-3\n', '.env': 'KEY=hush-4\n' });
  put(dir, { '.env': 'KEY=hush-5\n', 'a.txt': 'seen\n' });
  git(dir, 'remote', 'add', 'origin', 'https://ada:hush-6@example.com/shop.git');
  const [blob, tree] = git(dir, 'rev-parse', 'HEAD:.env', 'HEAD:.aws').split('\n');
  const lathe = latheGit(dir);
  const commands = `diff | diff HEAD~ | log -p | log -p -- notes.txt | show --no-renames | show HEAD:.env | show :.env | show ${blob}
    | show ${tree}:credentials | diff ${tree} HEAD | -C .aws show HEAD:./credentials | remote -v | config remote.origin.url
    | config -l | blame .env | blame HEAD notes.txt | diff --check | diff -w`;
  for (const command of commands.split('|')) {
    expect(JSON.stringify(await lathe.draft(...command.trim().split(' '))), command).not.toContain('hush');
  }
  for (const search of ['-Shush-1', '-Ghush-1']) expect((await lathe.draft('log', search)).out).toBe('');
  expect((await lathe.draft('diff')).out).toMatch(/secret file[\s\S]*\+seen/);
  expect((await lathe.draft('add', '.')).err).toMatch(/Secret file staged: \.env/);
  await lathe.draft('mv', '.env', 'plain.txt');
  expect(
    JSON.stringify([await lathe.draft('diff', '--cached'), await lathe.draft('show', ':plain.txt')]),
  ).not.toContain('hush');
});

test('packs are read whether their deltas point by offset or by name', async () => {
  const dir = init(tempFolder(), { 'big.txt': lines(40_000) });
  for (const round of [1, 2, 3])
    commit(dir, `Round ${round}`, { 'big.txt': lines(40_000).replace(`line ${round}000\n`, '') });
  for (const byOffset of [true, false]) {
    git(dir, '-c', `repack.useDeltaBaseOffset=${byOffset}`, 'repack', '-qadf');
    expect((await latheGit(dir).draft('log', '-p', '-3')).out).toBe(git(dir, 'log', '-p', '-3'));
  }
});
