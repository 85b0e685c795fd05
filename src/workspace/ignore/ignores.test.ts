import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { put } from '../../testing/disk.js';
import { nodeReader, tempFolder } from '../../testing/node-workspace.js';
import { walk } from '../tree';
import { globMatcher } from './glob';
import { Ignores } from './ignores';

const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', XDG_CONFIG_HOME: '/dev/null' };
const git = (cwd, ...words) => execFileSync('git', words, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

async function shownFiles(dir) {
  const found = await walk(new Ignores(nodeReader(dir)), '');
  return found.flatMap(({ path, kind }) => (kind === 'file' ? [path] : [])).sort();
}

const folder = fc.array(fc.constantFrom('a', 'b', 'Build', 'é', '[id]'), { maxLength: 3 });
const name = fc.constantFrom('a.log', 'b.txt', 'B.LOG', 'ab', 'é.txt', '#x', '!y', 'x y', '1-', ']');
const piece = fc.constantFrom(
  ...['a', 'b', 'build', 'Build', 'é', '*', '*', '**', '?', '??', '*.log', '*.txt', 'a*', '*b*', '[ab]*', '[!a]*'],
  ...['[id]', '\\[id]', '[[:digit:]]?', '[]]', '?[a-]', '\\#x', '\\!y', '#x', 'x\\ y', '[a', 'a\\', '[b-a]', '**b'],
);
const line = fc
  .tuple(
    fc.constantFrom('', '', '/', '!', '!/'),
    fc.array(piece, { minLength: 1, maxLength: 2 }),
    fc.constantFrom('', '', '', '/', '  ', '\r', '/**'),
  )
  .map(([start, pieces, end]) => start + pieces.join('/') + end);
const ignoreFile = fc.array(line, { maxLength: 4 }).map((lines) => `${lines.join('\n')}\n`);

test('the files that are shown are those that git lists, on generated trees', async () => {
  const tree = fc.record({
    files: fc.array(fc.tuple(folder, name), { minLength: 25, maxLength: 40 }),
    ignoreFiles: fc.array(fc.tuple(folder, ignoreFile), { maxLength: 3 }),
    top: ignoreFile,
    exclude: ignoreFile,
    forced: fc.nat(4),
    version: fc.constantFrom('2', '3', '4'),
    foldCase: fc.boolean(),
  });
  const agrees = fc.asyncProperty(tree, async ({ files, ignoreFiles, top, exclude, forced, version, foldCase }) => {
    const paths = files.map(([above, own]) => [...above, own].join('/'));
    const dir = tempFolder({ ...Object.fromEntries(paths.map((path) => [path, ''])), '.gitignore': top });
    git(dir, 'init', '--template=');
    git(dir, 'config', 'core.ignorecase', String(foldCase));
    put(dir, { '.git/info/exclude': exclude });
    for (const [above, text] of ignoreFiles) put(dir, { [[...above, '.gitignore'].join('/')]: text });
    const how = version === '3' ? '-fN' : '-f';
    git(dir, '-c', `index.version=${version}`, '--literal-pathspecs', 'add', how, '--', ...paths.slice(0, forced));
    const listed = git(dir, 'ls-files', '-z', '--others', '--cached', '--exclude-standard');
    expect(await shownFiles(dir)).toEqual(listed.split('\0').filter(Boolean).sort());
  });
  await fc.assert(agrees, { numRuns: Number(process.env.RUNS ?? 60), endOnFailure: true });
});

test('a repository inside the folder follows its own rules', async () => {
  const files = { '.gitignore': '\ufeff*.log', 'a.log': '', 'lib/a.log': '', 'lib/b.tmp': '', 'node_modules/c': '' };
  const dir = tempFolder({ ...files, 'lib/.git/info/exclude': '*.tmp' });
  expect(await shownFiles(dir)).toEqual(['.gitignore', 'lib/a.log']);
});

test('a path is judged whether or not it exists', async () => {
  const ignores = new Ignores(nodeReader(tempFolder({ '.gitignore': 'out/\n!out/keep' })));
  expect(await ignores.isIgnored('out/keep', 'file')).toBe(true);
  expect(await ignores.isIgnored('new/out', 'file')).toBe(false);
  expect(await ignores.isShown('new/node_modules/a', 'file')).toBe(false);
});

test.each([
  ['*.ts', 'src/deep/a.ts', true],
  ['src/*.ts', 'src/deep/a.ts', false],
  ['./src/**/*.{ts,{j,cj}s}', 'src/a.cjs', true],
  ['/project/src/**.ts', 'src/deep/a.ts', true],
  ['src\\**\\*.ts', 'src/deep/a.ts', true],
  ['**/*', '.github/ci.yml', true],
  ['app/[id]/(shop)/*.tsx', 'app/[id]/(shop)/page.tsx', true],
  ['{{name}}/*', '{{name}}/a', true],
  ['src/', 'src/deep/a.ts', true],
  ['!*.test.ts', 'a.test.ts', false],
  ['?.txt', '😀.txt', true],
  [`${'*a'.repeat(40)}b`, 'a'.repeat(200), false],
])('the glob %s on %s gives %s', (glob, path, expected) => {
  expect(globMatcher(glob)(path)).toBe(expected);
});
