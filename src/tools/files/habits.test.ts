import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks } from '../../core/text/apply-hunks';
import { parsePatch } from '../../core/text/patch';
import { snapshot } from '../../testing/disk.js';
import { fileTools } from '../../testing/node-tools.js';
import { tempFolder } from '../../testing/node-workspace.js';

const TWICE = 'def a():\r\n    return 1\r\n\r\ndef b():\r\n    return 1';
const FILES = { 'rate.js': 'let rate = 4;\nlet fee = 1;\n', 'src/two.py': TWICE, 'My_Notes/第2章.md': '旧\n' };
const RAISED = { 'rate.js': 'let rate = 5;\nlet fee = 1;\n' };
const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const RAISE = ['*** Update File: rate.js', '@@', '-let rate = 4;', '+let rate = 5;'];
const inTwo = (...lines) => ({ input: patch('*** Update File: src/two.py', ...lines) });
const two = (text) => ({ 'src/two.py': text });

async function outcomeOf(name, input, files = FILES) {
  const { call, dir } = fileTools(tempFolder(files));
  return { result: await call(name, input), files: snapshot(dir) };
}

test.each([
  ['apply_patch', { input: patch(...RAISE) }, RAISED],
  ['apply_patch', patch(...RAISE), RAISED],
  ['apply_patch', { command: ['apply_patch', patch(...RAISE)] }, RAISED],
  ['apply_patch', { patch: `apply_patch <<'EOF'\n${patch(...RAISE)}\nEOF` }, RAISED],
  ['apply_patch', { patch: '--- a/rate.js\n+++ b/rate.js\n@@ -1,9 +1,9 @@\n-let rate = 4;\n+let rate = 5;\n' }, RAISED],
  ['apply_patch', { operation: { type: 'update_file', path: 'rate.js', diff: RAISE.slice(1).join('\n') } }, RAISED],
  ['apply_patch', inTwo('@@ def b():', '-    return 1', '+    return 2'), two(TWICE.replace(/1$/, '2'))],
  ['apply_patch', inTwo('-    return 1', '+    return 2', '*** End of File'), two(TWICE.replace(/1$/, '2'))],
  [
    'apply_patch',
    inTwo('-    return 1', '+    return 2', '@@', '-    return 1', '+    return 3'),
    two(TWICE.replace('1', '2').replace('1', '3')),
  ],
  ['apply_patch', inTwo('@@ def a', '+    go()'), two(TWICE.replace(':', ':\r\n    go()'))],
  ['apply_patch', inTwo('@@', '+b()'), two(`${TWICE}\r\nb()`)],
  [
    'apply_patch',
    {
      input: patch(
        '*** Add File: n/a.txt',
        '+a',
        '+',
        '*** Delete File: src/two.py',
        '*** Update File: rate.js',
        '*** Move to: src/r.js',
        ...RAISE.slice(1),
      ),
    },
    { 'n/a.txt': 'a\n\n', 'src/two.py': undefined, 'rate.js': undefined, 'src/r.js': RAISED['rate.js'] },
  ],
  [
    'apply_patch',
    { input: patch('*** Delete File: rate.js', '*** Add File: rate.js', '+new') },
    { 'rate.js': 'new\n' },
  ],
  ['str_replace_editor', { command: 'str_replace', path: 'rate.js', old_str: '4', new_str: '5' }, RAISED],
  ['str_replace_editor', { command: 'create', path: '/project/b.txt', file_text: 'b\n' }, { 'b.txt': 'b\n' }],
  [
    'str_replace_editor',
    { command: 'insert', path: 'src/two.py', insert_line: 0, new_str: '# A' },
    two(`# A\r\n${TWICE}`),
  ],
  [
    'text_editor',
    { command: 'insert', path: 'rate.js', insert_line: '2', insert_text: 'x\n' },
    { 'rate.js': `${FILES['rate.js']}x\n` },
  ],
  ['edit', { path: 'rate.js', edits: { oldText: '4', newText: '5' } }, RAISED],
  [
    'MultiEdit',
    {
      file_path: 'rate.js',
      edits: JSON.stringify([
        { old_string: '4', new_string: '7' },
        { old_string: '7', new_string: '5' },
      ]),
    },
    RAISED,
  ],
  [
    'multi_replace_string_in_file',
    {
      replacements: [
        { filePath: 'rate.js', oldString: '4', newString: '5' },
        { filePath: 'src/two.py', oldString: 'b', newString: 'c' },
      ],
    },
    { ...RAISED, ...two(TWICE.replace('b', 'c')) },
  ],
  [
    'replace_in_file',
    { path: 'rate.js', diff: '------- SEARCH\nlet rate = 4;\n=======\nlet rate = 5;\n+++++++ REPLACE' },
    RAISED,
  ],
  [
    'replace',
    { path: 'src/two.py', old_string: '1', new_string: '2', expected_replacements: 2 },
    two(TWICE.replaceAll('1', '2')),
  ],
  ['write_file', { directory: 'src', filename: 'b.txt', content: 'b' }, { 'src/b.txt': 'b' }],
  ['write_file', { path: 'src', filename: 'b.txt', content: 'b' }, { 'src/b.txt': 'b' }],
  ['write_file', { cwd: './src/', path: 'src/b.txt', content: 'b', encoding: 'utf-8' }, { 'src/b.txt': 'b' }],
  ['create_file', { path: 'rate.js', content: RAISED['rate.js'], overwrite: true }, RAISED],
  ['write_file', { path: 'My_Notes/第 2 章.md', content: '新\n' }, { 'My_Notes/第2章.md': '新\n' }],
])("another agent's call is carried out in one step: %s %j", async (name, input, changed) => {
  const { result, files } = await outcomeOf(name, input);
  expect([files, result]).toEqual([{ ...FILES, ...changed }, expect.not.stringMatching(/Ignored|^\w+: /)]);
});

const written = (content, path = 'new.js') => ['write_file', { path, content }];
const edited = (new_content) => ['edit_file', { path: 'rate.js', old_content: 'let fee = 1;\n', new_content }];

test.each([
  ['str_replace_editor', { command: 'view', path: 'rate.js', view_range: [2, 2] }, /\n2: let fee = 1;$/],
  ['str_replace_editor', { command: 'view', path: 'src' }, /^src\/two\.py/],
  ['str_replace_editor', { command: 'undo_edit', path: 'rate.js' }, /no undo/],
  ['str_replace_editor', { command: 'insert', path: 'rate.js', insert_line: 3, new_str: 'x' }, /no line 3/],
  ['apply_patch', inTwo('@@ def b():', '-def a():', '+def c():'), /not found below line 4/],
  ['apply_patch', inTwo('-    return 1', '+    return 2'), /fits at lines 2, 5/],
  [
    'apply_patch',
    { input: patch(...RAISE, '*** Update File: src/two.py', '-gone', '+x') },
    /two\.py: The hunk was not found/,
  ],
  ['apply_patch', { input: ['*** Begin Patch', ...RAISE].join('\n') }, /may be incomplete/],
  ['apply_patch', { input: patch('*** Add File: a.txt', 'bare') }, /must start with \+/],
  ['apply_patch', { input: patch('*** Add File: ../a.txt', '+a') }, /^security/],
  ['apply_patch', { input: patch('*** Update File: rate.js', '*** Move to: src/two.py') }, /^exists/],
  [
    'edit',
    {
      path: 'rate.js',
      edits: [
        { old: '4', new: '5' },
        { old: '9', new: '8' },
      ],
    },
    /Edit 2 of rate\.js failed/,
  ],
  ['delete_file', { path: 'rate.js', cwd: 'src' }, /src\/rate\.js does not exist/],
  ['delete_file', { path: 'rate.js', dry_run: true }, /no dry run/],
  ['write_file', { path: 'rate.js', content: 'x', overwrite: false }, /^exists/],
  ['write_file', { path: 'a.png', content: 'AAAA', encoding: 'base64' }, /takes text/],
  ['read_file', { path: 'rate.js', tail: 1, lines: 1, reason: 'To see.' }, /Ignored.*: tail, lines\. /],
  ['move_file', { from: 'rate.js', to: 'src/two.py', overwrite: true }, /^exists.*Ignored.*overwrite/],
  [...written('a\n</parameter>\n</function>\n</tool_call>', 'requirements.txt'), /<\/parameter>/],
  [...written('a();</arg_value></tool_call>'), /<\/arg_value>/],
  [...written('a();\n</parameter>\n<parameter=description>\nAdds a.'), /<\/parameter>/],
  [...written('<|"|>22\n<|"|>', '.nvmrc'), /<\|"\|>/],
  [...written('a();\n<|im_end|>\n'), /im_end/],
  [...written('a();\nEOF\n'), /EOF/],
  [...written('a();\n```\n'), /```/],
  [...edited('let fee = 2;\n>>>>>>> REPLACE\n'), /REPLACE/],
  [...edited('let fee = 2;\n*** End Patch'), /End Patch/],
  ['write_file', { path: 'rate.js', content: 'x();\n</content>', append: true }, /<\/content>/],
  [...written('x', 'Rate.js'), /but rate\.js does/],
  [...written('x', 'my-notes/a.md'), /but My_Notes does/],
])('a call changes nothing, and its result says what matters: %s %j', async (name, input, expected) => {
  expect(await outcomeOf(name, input)).toEqual({ result: expect.stringMatching(expected), files: FILES });
});

test.each([
  ['<tool>\n<parameter name="a">\n</parameter>\n</tool>\n', 'a.xml', /lines$/],
  ['const END = "</tool_call>";\nconst QUOTE = \'<|"|>\';\n', 'a.js', /lines$/],
  ['<|im_start|>user\n{{ text }}<|im_end|>\n', 'chat.jinja', /lines$/],
  ['<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n', 'conflict.txt', /lines$/],
  ['cat <<EOF\na\nEOF\n', 'a.sh', /lines$/],
  ['x', 'rate.ts', /line$/],
  ['x', 'rate2.js', /line$/],
  ['x', '_rate.js', /line$/],
  ['x', 'rates.js', /There is also rate\.js/],
  ['x', 'shop/src/two.py', /There is also src\/two\.py/],
])('%j is written to %s, with a warning only of a likely twin', async (content, path, expected) => {
  expect(await outcomeOf(...written(content, path))).toEqual({
    result: expect.stringMatching(expected),
    files: { ...FILES, [path]: content },
  });
});

test('create_file makes a twin that is wanted, and a PDF of letters is not read as text', async () => {
  expect((await outcomeOf('create_file', { path: 'RATE.js', content: '' })).result).toMatch(
    /new.*There is also rate\.js/s,
  );
  expect((await outcomeOf('read_file', { path: 'a.ai' }, { 'a.ai': '%PDF-1.4\n1 0 obj\n' })).result).toMatch(/binary/);
});

test("a patch of any lines gives the lines that it describes, with the file's endings", () => {
  const row = fc.tuple(fc.constantFrom(' ', '-', '+'), fc.constantFrom('', '  ', '@@ ', '- ', '+'), fc.boolean());
  fc.assert(
    fc.property(fc.array(row, { maxLength: 12 }), fc.constantFrom('\n', '\r\n'), (given, ending) => {
      const rows = [[' ', '', false], ...given].map(([mark, start, parts], at) => ({
        mark,
        line: `${start}line ${at}`,
        parts,
      }));
      const side = (without) => rows.flatMap(({ mark, line }) => (mark === without ? [] : line + ending)).join('');
      const body = rows.map(({ mark, line, parts }) => `${parts && mark !== '+' ? '@@\n' : ''}${mark}${line}`);
      const [{ hunks }] = parsePatch(patch('*** Update File: a', ...body));
      expect(applyHunks(side('+'), hunks)).toBe(side('-'));
    }),
    { numRuns: 500 },
  );
});
