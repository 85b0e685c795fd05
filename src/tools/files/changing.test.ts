import { expect, test } from 'vitest';
import { put, snapshot } from '../../testing/disk.js';
import { fileTools } from '../../testing/node-tools.js';
import { tempFolder } from '../../testing/node-workspace.js';

const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join('');
const latin1 = (text) => Buffer.from(text, 'latin1');
const path = 'a.js';

function withFile(content) {
  const tools = fileTools(tempFolder({ [path]: content }));
  return {
    ...tools,
    read: (range = {}, options = {}) => tools.call('read_file', { path, ...range }, options),
    edit: (old_content, new_content, options = {}) =>
      tools.call('edit_file', { path, old_content, new_content }, options),
    write: (text = 'new\n', options = {}) => tools.call('write_file', { path, content: text }, options),
  };
}

test('an edit names the lines that it changed', async () => {
  const { edit, call } = withFile(lines(9));
  expect(await edit('line 2\nline 3\nline 4', 'line 2\na\nb\nline 4')).toBe('a.js, lines 3-4');
  expect(await call('Edit', { file_path: path, old_string: 'line', new_string: 'x', replace_all: 'true' })).toBe(
    'a.js, lines 1-2, 5-10\n8 replacements.',
  );
});

test('a byte order mark in an edit is not written twice', async () => {
  const { edit, bytesOf } = withFile('\ufeffa\n');
  await edit('\ufeffa', '\ufeffb');
  expect(bytesOf(path).toString()).toBe('\ufeffb\n');
});

test.each([
  ['  x = 10\n', '  x = 2', /next line was joined/],
  ['x = 1', 'x = 5', /whose rest, "0", is still there/],
  ['x = 10', '  x = 2', /kept its own indentation/],
])('an edit that is unlikely to do what was meant says so: %j', async (old, wanted, doubt) => {
  expect(await withFile('if a:\n  x = 10\n  y()\n').edit(old, wanted)).toMatch(doubt);
});

test('spaces in a file of tabs are pointed out', async () => {
  expect(await withFile('all:\n\tcc a\n').edit('cc a', 'cc a\n    cc b')).toMatch(/indented with tabs/);
});

test.each([
  ['a.js', 'say("a\\n  b\\n", \'c\\n\');'],
  ['a.js', 'split(/\\n\\n\\n/);\n'],
  ['a.json', '"a\\nb\\n"'],
  ['a.txt', 'C:\\new\\notes\\now'],
  ['a.yml', '1: one\n2: two\n'],
  ['a.md', '```js\nx()\n```'],
  ['a.patch', '--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n'],
])('content that only looks like a slip is written: %s %j', async (path, content) => {
  const { call, dir } = fileTools(tempFolder());
  await call('write_file', { path, content });
  expect(snapshot(dir)).toEqual({ [path]: content });
});

test('new lines that lack the indentation of the line that they replace are pointed out', async () => {
  const { edit } = withFile('def f():\n    a()\n    b()\n');
  expect(await edit('a()', 'a()\n    c()')).toBe('a.js, line 3');
  expect(await edit('b()', 'b()\nd()')).toMatch(/was indented/);
});

test.each([
  ['its mark and endings', '\ufeffa\r\nb\n', '\ufeffa\nb\nc\n', '\ufeffa\r\nb\nc\n'],
  ['its final newline', 'a\r\nb\r\n', 'a\nc', 'a\r\nc\r\n'],
  ['its code page', latin1('café\n'), 'café\nthé\n', latin1('café\nthé\n')],
  ['a stray byte', latin1('Ã©Ã© \xff\nb\n'), 'éé \ufffd\nc\n', latin1('Ã©Ã© \xff\nc\n')],
  ['nothing, if only the endings are given anew', 'a\n', 'a\r\n', 'a\r\n'],
])('a rewrite keeps %s', async (_, before, content, after) => {
  const { write, bytesOf } = withFile(before);
  await write(content);
  expect(bytesOf(path)).toEqual(Buffer.from(after));
});

test.each([
  ['write_file', { path }, /^invalid: content is missing/],
  ['write_file', { path, new_string: 'x' }, /^invalid: content is missing/],
  ['write_file', { path, old_string: 'one', content: 'x' }, /^invalid: new_string is missing/],
  ['write_file', { path, content: '1: one\n2: 2\n' }, /line numbers/],
  ['write_file', { path, content: 'x'.repeat(1024 * 1024 + 1) }, /^too_large/],
  ['write_file', { path, content: 'one\ntwo\n' }, /^No change/],
  ['write_file', { path: 'dir', content: 'x' }, /folder/],
  ['write_file', { path: 'b.bin', content: 'x' }, /binary/],
  ['edit_file', { path, old_content: 'one', new_content: null }, /new_content is missing/],
  ['edit_file', { path, old_content: 'one', new_content: '\udce9' }, /half of a character/],
  ['edit_file', { path, old_content: 'one\ntwo', new_content: '// ... existing code ...' }, /placeholder/],
  ['edit_file', { path: '.env', old_content: 'KEY=x', new_content: 'y' }, /^permission(?!.*hunter)/s],
  ['create_file', { path, content: 'x' }, /^exists/],
  ['create_file', { path: 'new/', content: '' }, /names a folder/],
  ['create_file', { path: 'a.js/b', content: '' }, /not a folder/],
  ['create_file', { path: 'n.ipynb', content: 'print(1)' }, /valid notebook/],
  ['delete_file', { path: 'dir' }, /recursive/],
  ['delete_file', { path: '.', recursive: true }, /^security/],
  ['move_file', { from: path, to: 'dir' }, /^exists.*dir\/a\.js/],
  ['move_file', { from: path, to: 'b.bin' }, /^exists/],
  ['move_file', { from: 'dir', to: 'dir/inner' }, /into itself/],
])('%s changes nothing, and says why (%#)', async (name, input, message) => {
  const files = { [path]: 'one\ntwo\n', 'dir/c': 'c', 'b.bin': '\0\x01', '.env': 'KEY=hunter2\n' };
  const { call, dir } = fileTools(tempFolder(files));
  expect(await call(name, input)).toMatch(message);
  expect(snapshot(dir)).toEqual(files);
});

test('files and folders are created, appended to, moved and deleted', async () => {
  const { call, dir } = fileTools(tempFolder({ 'old/deep/b.bin': '\0\x01', 'gone/c': 'c', log: 'a\r\n' }));
  await call('create_file', { path: 'x.json', content: { a: 1 } });
  await call('write_file', { path: 'log', content: 'b\n', mode: 'append' });
  await call('move_file', { source: 'old', destination: 'new' });
  await call('move_file', { from: 'x.json', to: 'new/' });
  await call('delete_file', { path: 'gone', recursive: true });
  expect(snapshot(dir)).toEqual({ 'new/deep/b.bin': '\0\x01', 'new/x.json': '{\n  "a": 1\n}\n', log: 'a\r\nb\r\n' });
});

test('a rewrite waits until every line has been seen, across edits', async () => {
  const { read, edit, write } = withFile(lines(30));
  await read({ line_end: 10 });
  await edit('line 2\n', 'line 2\nmore\n');
  expect(await write()).toMatch(/only a part.*from line 12/);
  await read({ line_start: 12 });
  await edit('line 30\n', 'last\nreally\n');
  expect(await write()).toMatch(/^a\.js, line/);
});

test.each([
  ['a small window', lines(300), 500],
  ['a long line', `${'x'.repeat(2500)}\n`, 30_000],
])('a read that was cut by %s is partial', async (_, content, limit) => {
  const { read, write } = withFile(content);
  await read({}, { limit });
  expect(await write()).toMatch(/only a part/);
});

test('a partial read follows the file through a move', async () => {
  const { read, call } = withFile(lines(30));
  await read({ line_end: 10 });
  await call('move_file', { from: path, to: 'b.js' });
  expect(await call('write_file', { path: 'b.js', content: 'x' })).toMatch(/only a part/);
});

test("a save by the person makes a read stale, and the model's edit does not refresh it", async () => {
  const { read, edit, write, dir } = withFile(lines(3));
  await read();
  put(dir, { [path]: lines(4) });
  await edit('line 1', 'one');
  expect(await write()).toMatch(/^conflict/);
  await read();
  expect(await write()).toMatch(/^a\.js/);
});

test('after a rejection, the model may try again', async () => {
  const { edit, write } = withFile(lines(3));
  await write('first\n', { approve: false });
  await edit('line 1', 'one', { approve: false });
  expect(await write()).toMatch(/^a\.js/);
});

test('a notebook that was read by its cells is edited, but not rewritten', async () => {
  const json = (kernel, source) => JSON.stringify({ cells: [{ cell_type: 'code', source }], metadata: { kernel } });
  const { call, dir } = fileTools(tempFolder({ 'n.ipynb': json('a', 'x = "1"') }));
  const edit = (old_content, new_content) => call('edit_file', { path: 'n.ipynb', old_content, new_content });
  expect(await call('read_file', { path: 'n.ipynb' })).toMatch(/1 cell.*\n2: x = "1"$/s);
  await edit('x = "1"', 'x = "2"');
  await edit('"kernel":"a"', '"kernel":"b"');
  expect(await edit('"kernel":"b"', '"kernel')).toMatch(/valid notebook/);
  expect(await call('write_file', { path: 'n.ipynb', content: json('c', '') })).toMatch(/outputs and metadata/);
  expect(snapshot(dir)).toEqual({ 'n.ipynb': json('b', 'x = "2"') });
});

test.each([
  ['edit_file', { old_content: '  x();\n', new_content: '' }, 'function f() {\n  y();\n  z();\n}'],
  ['edit_file', { old_content: '    x();\n  y();', new_content: '2:     w();\n3:   y();' }, /line numbers/],
  ['write_file', { content: 'g();\n', append: true }, 'function f() {\n    x();\n  y();\n  z();\n}\ng();\n'],
  ['write_file', { content: 'g();\n', start_line: 2, end_line: 2 }, /edit_file/],
  ['write_file', { content: 'g();\n', mode: 'prepend' }, /edit_file/],
  ['write_file', { content: '```js\ng();\n```' }, /code fence/],
  ['write_file', { content: '<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE' }, /edit_file/],
  ['write_file', { content: 'f();\\ng();\\n' }, /in place of line breaks/],
  ['write_file', { content: '"f(\\"a\\");\\ng();\\n"' }, /in place of line breaks/],
  ['write_file', { content: '@@ -1 +1 @@\n-a\n+b\n' }, /is a patch/],
  ['write_file', { content: 'a.js (javascript, 5 lines)\n1: f();\n3: g();' }, /line numbers/],
  ['write_file', { content: 'g();', position: 'end' }, /edit_file/],
  ['create_file', { path: 'b.js', content: '```js\ng();\n```' }, /code fence/],
  ['create_file', { path: 'b.txt', content: '[dropped to save room]' }, /Write the text out/],
  ['edit_file', { old_content: 'y();', new_content: 'y();\\n  w();' }, /in place of line breaks/],
  ['edit_file', { old_content: 'y();', new_content: '3:   w();' }, /line number/],
  ['edit_file', { old_content: 'y();', new_content: '```js\nw();\n```' }, /code fence/],
  ['edit_file', { old_content: '\n  z();\n}\n\n', new_content: '\n}\n\n' }, 'function f() {\n    x();\n  y();\n}'],
  ['edit_file', { edits: [{ oldText: 'z', newText: 'w' }] }, 'function f() {\n    x();\n  y();\n  w();\n}'],
  ['edit_file', { edits: [{ oldText: 'z', newText: 'w' }, {}] }, /edits.1.old_content is missing/],
  ['edit_file', '<parameter=path>a.js', /tags of the call/],
  ['write_file', { content: 'function f() { /* unchanged */ }\n' }, /placeholder/],
])('a slip of a small model damages nothing: %s %j', async (tool, input, expected) => {
  const { call, bytesOf } = fileTools(tempFolder({ 'a.js': 'function f() {\n    x();\n  y();\n  z();\n}' }));
  const result = await call(tool, typeof input === 'string' ? input : { path: 'a.js', ...input });
  if (typeof expected === 'string') expect(String(bytesOf('a.js'))).toBe(expected);
  else expect(result).toMatch(expected);
});
