import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../core/bytes';
import { put } from '../../testing/disk.js';
import { caller } from '../../testing/inline-worker.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { onPath } from '../../tooling/chromium.js';
import { searchApi } from './api';
import { searchSet } from './set';

const open = (files, person) => caller(searchSet, nodeWorkspace(tempFolder(files), person));

const word = fc.constantFrom(
  'total',
  'Total',
  'sum',
  'é',
  'École',
  'дом',
  '42',
  'a_b',
  '😀',
  '(x)',
  '-',
  '.',
  ' ',
  '\t',
);
const text = fc
  .tuple(fc.array(fc.array(word, { maxLength: 5 }), { maxLength: 8 }), fc.constantFrom('', '\n'))
  .map(([lines, end]) => lines.map((words) => words.join('')).join('\n') + end);
const atom = fc.constantFrom(
  ...[
    'total',
    'tal',
    'sum',
    'école',
    'ДОМ',
    '42',
    '😀',
    '\\(x\\)',
    '\\.',
    '-',
    ' ',
    '.',
    '\\w',
    '\\W',
    '\\d',
    '\\s',
    '\\S',
  ],
  ...['[a-m]', '[^a-z]', '[[:upper:]]', '[[:digit:][:space:]]', '[^[:alpha:]]', '[\\w.-]', '\\p{Cyrillic}', '\\pL'],
  ...['(sum|tot)', '(?:al|)', '\\x{e9}'],
);
const branch = fc
  .tuple(
    fc.constantFrom('', '', '^', '\\b'),
    fc.array(fc.tuple(atom, fc.constantFrom('', '', '', '+', '*', '?', '{2}', '{1,2}?')), {
      minLength: 1,
      maxLength: 3,
    }),
    fc.constantFrom('', '', '$', '\\b'),
  )
  .map((parts) => parts.flat(2).join(''));
const pattern = fc
  .tuple(fc.constantFrom('', '', '(?i)'), fc.array(branch, { minLength: 1, maxLength: 2 }))
  .map(([flags, branches]) => flags + branches.join('|'));

test.skipIf(!process.env.CI && !onPath('rg'))(
  'grep prints what ripgrep prints, for generated trees and patterns',
  async () => {
    const search = fc.record({ pattern, context: fc.constantFrom(0, 0, 1, 2), glob: fc.constantFrom('', '', '*.ts') });
    const paths = ['a.ts', 'b.md', 'c/.d.ts', 'c/e.log', 'c/keep.log', 'out/f.ts'];
    const texts = fc.array(text, { minLength: paths.length, maxLength: paths.length });
    const agrees = fc.asyncProperty(
      texts,
      fc.array(search, { minLength: 6, maxLength: 6 }),
      async (contents, searches) => {
        const ignored = { '.gitignore': 'out/\n*.log\n', 'c/.gitignore': '!keep.log\n' };
        const dir = tempFolder({ ...ignored, ...Object.fromEntries(paths.map((path, at) => [path, contents[at]])) });
        const call = caller(searchSet, nodeWorkspace(dir));
        for (const input of searches) {
          const flags = ['-n', '--no-config', '--hidden', '--no-require-git', '--sort=path', `-C${input.context}`];
          const words = [...flags, ...(input.glob ? ['-g', input.glob] : []), '-e', input.pattern];
          const real = spawnSync('rg', words, { cwd: dir, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
          expect(real.stderr).toBe('');
          const found = await call('grep', input);
          expect(found.startsWith('No matches') ? '' : `${found}\n`, JSON.stringify(input)).toBe(real.stdout);
        }
      },
    );
    await fc.assert(agrees, { numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true });
  },
);

test.each([
  [{ pattern: 'sum(items' }, /literal text.*\na\.ts:2:/],
  [{ pattern: 'f() {' }, /^No matches/],
  [{ pattern: 'total\\(\\) {$' }, /^a\.ts:1:/],
  [{ pattern: '(?P<name>t)o\\k<name>al' }, /^a\.ts:1:/],
  [{ pattern: '\\<sum\\>' }, /^a\.ts:2:/],
  [{ pattern: '\\{\\r?\\n\\s+sum' }, /^a\.ts:1:.*\na\.ts:2:[^\n]*$/],
  [{ pattern: 'total.*sum', multiline: true }, /^a\.ts:1:.*\na\.ts:2:/],
  [{ pattern: 'total\\|sum' }, /without a backslash/],
  [{ pattern: 'café$' }, /^latin\.txt:2:un café\nwide\.txt:1:café$/],
  [{ pattern: 'needle' }, /^min\.js:1:…x{200}needlex{294}…$/],
  [{ pattern: 'page', path: 'app/[id]' }, /^app\/\[id\]\/page\.tsx:1:page$/],
  [{ pattern: 'page', path: 'app/**/*.tsx' }, /^app\/\[id\]\/page\.tsx:1:page$/],
  [{ pattern: 'page', glob: '!app' }, /^No matches/],
  [{ pattern: 'built' }, /^No matches/],
  [{ pattern: 'built', path: 'dist' }, /^dist\/a\.js:1:built$/],
  [{ pattern: 'caf', path: 'c.bin' }, /binary: c\.bin/],
])('grep %j', async (input, expected) => {
  const call = open({
    '.gitignore': 'dist/*',
    'a.ts': 'function total() {\r\n  sum(items);\r\n}\r\n',
    'app/[id]/page.tsx': 'page',
    'c.bin': Buffer.from('\0\0café'),
    'dist/a.js': 'built',
    'latin.txt': Buffer.from('Le thé est très bon\run café\r', 'latin1'),
    'min.js': `${'x'.repeat(5_000_000)}needle${'x'.repeat(5000)}`,
    'wide.txt': Buffer.from('\ufeffcafé\r\n', 'utf16le'),
  });
  expect(await call('grep', input)).toMatch(expected);
});

test('a secret is named whether or not it matches, and searched only with a yes', async () => {
  const files = { '.env': 'TOKEN=1', 'private.txt': 'TOKEN=2' };
  const call = open(files);
  expect(await call('grep', { pattern: 'TOKEN' })).toBe('[Skipped as secret: .env]\nprivate.txt:1:TOKEN=2');
  call.work.workspace.secrets.configure(['private.txt'], []);
  expect(await call('grep', { pattern: 'other' })).toMatch(/secret: \.env, private\.txt/);
  await expect(call('grep', { pattern: 'TOKEN', path: '.env' })).rejects.toMatchObject({ type: 'permission' });
  const allowed = open(files, { allow: async () => true });
  expect(await allowed('grep', { pattern: 'TOKEN', path: '.env' })).toBe('.env:1:TOKEN=1');
});

test('searches see drafted files, removals and ignore rules', async () => {
  const call = open({ 'a.txt': 'needle', 'b.txt': 'needle', 'c.md': 'hay' });
  await call('grep', { pattern: 'needle' });
  await call.work.files.remove('a.txt');
  await call.work.files.write('c.md', utf8('needle'));
  await call.work.files.write('new/d.md', utf8('needle'));
  expect(await call('grep', { pattern: 'needle' })).toBe('b.txt:1:needle\nc.md:1:needle\nnew/d.md:1:needle');
  await call.work.files.write('.gitignore', utf8('*.md'));
  expect(await call('find_files', { pattern: '*' })).toBe('.gitignore\nb.txt');
});

test('without a live watch, a search checks the disk first', async () => {
  const dir = tempFolder({ 'a.txt': 'hay___' });
  const call = caller(searchSet, nodeWorkspace(dir));
  await call('grep', { pattern: 'needle' });
  put(dir, { 'a.txt': 'needle', 'b/c.txt': 'needle' });
  expect(await call('grep', { pattern: 'needle' })).toBe('a.txt:1:needle\nb/c.txt:1:needle');
});

test('a match in a file whose change has not been reported yet is not returned', async () => {
  const dir = tempFolder({ 'a.txt': 'needle', 'b.txt': 'needle' });
  const workspace = nodeWorkspace(dir);
  workspace.watch.isLive = async () => true;
  const call = caller(searchSet, workspace);
  await call('grep', { pattern: 'needle' });
  put(dir, { 'a.txt': null, 'b.txt': 'a needle' });
  expect(await call('grep', { pattern: 'needle' })).toBe('b.txt:1:a needle');
});

const shop = {
  'app/[id]/page.tsx': 'const roundedTotal = 1;',
  'docs/refunds.md': '# Money\n\nRefunds are rounded down.\n',
  'node_modules/x/index.js': '',
  'src/cart.ts': 'total total total total background',
};

test.each([
  [{ pattern: '*.{md,ts}' }, /^docs\/refunds\.md\nsrc\/cart\.ts$/],
  [{ pattern: '/project/app/[id]/*' }, /^app\/\[id\]\/page\.tsx$/],
  [{ pattern: '*/*.tsx', path: 'app' }, /^app\/\[id\]\/page\.tsx$/],
  [{ pattern: 'node_modules/x/*.js' }, /^node_modules\/x\/index\.js$/],
  [{ pattern: 'docs' }, /^docs\/$/],
  [{ pattern: 'Cart' }, /hold it:\nsrc\/cart\.ts$/],
  [{ pattern: '*.js' }, /^No file matches/],
])('find_files %j', async (input, expected) => {
  expect(await open(shop)('find_files', input)).toMatch(expected);
});

test('search_vault ranks by words, in prose and inside names', async () => {
  const call = open(shop);
  expect(await call('search_vault', { query: 'how is a refund rounded?' })).toBe(
    'docs/refunds.md:3:Refunds are rounded down.\napp/[id]/page.tsx:1:const roundedTotal = 1;',
  );
  expect(await call('search_vault', { query: 'rounding totals', limit: 1 })).toMatch(/^app.*\n\[2 more files/);
});

test('the page finds paths by a few letters, and text with its place', async () => {
  const api = searchApi(nodeWorkspace(tempFolder(shop)));
  expect(await api.findPaths('doc', 1, true)).toEqual([{ path: 'docs', isFolder: true }]);
  expect(await api.findPaths('scrt', 5, false)).toEqual([{ path: 'src/cart.ts', isFolder: false }]);
  const { files } = await api.searchText({ pattern: 'ROUNDED', wholeWord: true });
  expect(files).toMatchObject([{ path: 'docs/refunds.md', lines: [{ number: 3, match: { from: 12, to: 19 } }] }]);
  expect((await api.searchText({ pattern: '(', regex: true })).failure.type).toBe('invalid');
});
