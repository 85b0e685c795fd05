import { expect, test } from 'vitest';
import { fileTools } from '../../testing/node-tools.js';
import { tempFolder } from '../../testing/node-workspace.js';
import { filesSet } from './set';

const lines = (count, ending = '\n') => Array.from({ length: count }, (_, at) => `line ${at + 1}${ending}`).join('');
const read = (content, input = {}) =>
  fileTools(tempFolder({ 'a.txt': content })).call('read_file', { path: 'a.txt', ...input });

test.each([
  ['a\r\nb\rc\n', {}, 'a.txt (plaintext, 3 lines)\n1: a\n2: b\n3: c'],
  ['', {}, 'a.txt (plaintext, empty)'],
  [Buffer.from('\ufeffZoë', 'utf16le'), {}, 'a.txt (plaintext, 1 line, utf-16le)\n1: Zoë'],
  [lines(3), { line_start: 3, line_end: 99 }, 'a.txt (plaintext, 3 lines)\n3: line 3'],
  [lines(3), { line_start: 4 }, /^invalid: .*3 lines/],
  [lines(3), { line_start: 3, line_end: 2 }, /^invalid: line_end/],
  ['x\n'.repeat(2345), {}, /2000: x\n\[truncated: 345 more lines.*line_start 2001/],
  ['x\n'.repeat(10_001), {}, /^too_large: .*line_start/],
  ['x\n'.repeat(50_000), { line_start: 1 }, /: 48000 more lines/],
  [`${'x'.repeat(3000)}end`, {}, /set column.*truncated/s],
  [`${'x'.repeat(3000)}end`, { column: 3000 }, /1: xend$/],
  [Buffer.from([0, 1, 2, 3]), {}, /^invalid: .*binary/],
])('read_file shows what is asked for, or says why not (%#)', async (content, input, expected) => {
  expect(await read(content, input))[typeof expected === 'string' ? 'toBe' : 'toMatch'](expected);
});

test('a file that was too long to read cannot be rewritten', async () => {
  const { call } = fileTools(tempFolder({ long: lines(10_001) }));
  expect(await call('read_file', { path: 'long' })).toMatch(/^too_large/);
  expect(await call('write_file', { path: 'long', content: 'x' })).toMatch(/^invalid: .*edit_file/);
});

test.each([
  ['utf8', ''],
  ['utf16le', '\ufeff'],
])('a range of a very large file in %s is found across pieces', async (encoding, mark) => {
  const count = encoding === 'utf8' ? 700_000 : 350_000;
  const { call } = fileTools(tempFolder({ big: Buffer.from(`${mark}${lines(count, '\r\n')}é`, encoding) }));
  expect(await call('read_file', { path: 'big', line_start: count })).toMatch(
    `\n${count}: line ${count}\n${count + 1}: é`,
  );
  expect(await call('read_file', { path: 'big', line_end: 1 })).toMatch(/\n1: line 1$/);
  expect(await call('write_file', { path: 'big', content: 'x' })).toMatch(/only a part/);
});

test.each([
  ['/home/me/shop/src/calc.js', /^security: .*Did you mean src\/calc\.js\?/],
  ['C:\\shop\\src\\new.js', /^security: .*Did you mean src\/new\.js\?/],
  ['../src/calc.js', /^security: /],
  ['SRC/Calc.js', /^not_found: .*Did you mean src\/calc\.js\?/],
  ['src/clac.js', /Did you mean src\/calc\.js\?/],
  ['src/calc.ts', /Did you mean src\/calc\.js\?/],
  ['calc.js', /Did you mean src\/calc\.js\?/],
  ['src/calc.js/x', /^not_found: /],
  ['café 1.md', /Did you mean cafe\u0301\u202f1\.md\?/],
  ['src/aux.js', /browser hides/],
  ['src', /^invalid: .*list_files/],
])('the path %s is explained', async (path, message) => {
  const { call } = fileTools(tempFolder({ 'src/calc.js': 'x', 'cafe\u0301\u202f1.md': 'x' }));
  expect(await call('read_file', { path })).toMatch(message);
});

test.each([
  [{}, '.gitignore (5 B)|dist/|node_modules/|src/'],
  [{ recursive: true }, '.gitignore (5 B)|src/|src/a.js (1 B)|src/lib/|src/lib/b.js (2 B)'],
  [{ pattern: '**/*.js' }, 'src/a.js (1 B)|src/lib/b.js (2 B)'],
  [{ path: 'src', pattern: '*.js' }, 'src/a.js (1 B)'],
  [{ path: 'src', pattern: 'lib/*' }, 'src/lib/b.js (2 B)'],
  [{ path: 'dist', recursive: true }, 'dist/c.js (0 B)'],
  [{ pattern: '*.js' }, 'Nothing matches *.js. Set recursive to look deeper.'],
])('list_files %j', async (input, expected) => {
  const ignored = { '.gitignore': 'dist\n', 'dist/c.js': '', 'node_modules/d.js': '', '.git/HEAD': '' };
  const { call } = fileTools(tempFolder({ ...ignored, 'src/a.js': 'a', 'src/lib/b.js': 'bb' }));
  expect((await call('list_files', input)).replaceAll('\n', '|')).toBe(expected);
});

test('each tool is described briefly enough for a small window', () => {
  for (const { name, description, parameters } of filesSet().tools) {
    expect(JSON.stringify({ type: 'function', function: { name, description, parameters } }).length).toBeLessThan(430);
  }
});
