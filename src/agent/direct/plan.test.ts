import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesOf, printExcerpt, textOf } from '../../core/direct/excerpt';
import { wishOf } from '../../core/direct/wish';
import { fileTools } from '../../testing/node-tools.js';
import { tempFolder } from '../../testing/node-workspace.js';
import { planFor } from './plan';
import { readReply } from './reply';

const fenced = (head, text, language = '') => `${head}\n\`\`\`${language}\n${text}\`\`\`\n`;

function planOf(shown, request, reply, warned = new Set()) {
  const reading = readReply(
    reply,
    shown.map(({ path }) => path),
  );
  return planFor(reading, { wish: wishOf(request), shown, originals: [], warned });
}

/** The text of `path` once the real tools have run the reply. With `range`, only those lines were shown. */
async function written(path, text, request, reply, range) {
  const lines = linesOf(text.replaceAll('\r', ''));
  const shown = [{ path, range, text: textOf(range ? lines.slice(range.from - 1, range.to) : lines) }];
  const tools = fileTools(tempFolder({ [path]: text }));
  for (const { name, input } of planOf(shown, request, reply).calls) await tools.call(name, input);
  return tools.bytesOf(path).toString();
}

const NEW = 'const a = 2;\n';

test.each([
  ['as taught', fenced('src/a.js', NEW, 'js')],
  ['under a heading', fenced('### File: **`src/a.js`**:', NEW)],
  ['by its name alone', fenced('a.js', NEW)],
  ['in made-up folders', fenced('path/to/a.js', NEW)],
  ['on the fence', `\`\`\`js src/a.js\n${NEW}\`\`\``],
  ['as a comment in the fence', `\`\`\`js\n// src/a.js\n${NEW}\`\`\``],
  ['in a sentence', fenced('Here is the new `src/a.js` for you:', NEW)],
  ['not at all', fenced('Sure:', NEW)],
  ['with no fence', `src/a.js\n${NEW}`],
  ['with a fence that is never closed', `src/a.js\n\`\`\`js\n${NEW}`],
  ['between two opening fences', `\`\`\`js\n${fenced('src/a.js', NEW, 'js')}`],
  ['before an alternative', fenced('src/a.js', NEW) + fenced('Or:', 'const a = 1 + 1;\n')],
])('a file is written when its path is given %s', async (_, reply) => {
  expect(await written('src/a.js', 'const a = 1;\n', 'Set a to 2', reply)).toBe(NEW);
});

const MATH =
  "import { n } from './n.js';\n\n/** Twice. */\nexport const double = (x) => x * 2;\n\nexport function half(x) {\n  return x / n;\n}\n";
const CLASS = 'class A {\n  one() {\n    return 1;\n  }\n\n  two() {\n    return 2;\n  }\n}\n';

test.each([
  ['one changed function', MATH, 'Fix half', 'function half(x) {\n  return x / 2;\n}\n', MATH.replace('/ n', '/ 2')],
  [
    'a new function among placeholders',
    MATH,
    'Add id',
    '// Existing code...\nexport const id = (x) => x;\n// Rest of the file...\n',
    `${MATH}\nexport const id = (x) => x;\n`,
  ],
  ['one method', CLASS, 'Make two give 3', 'two() {\n  return 3;\n}\n', CLASS.replace('2', '3')],
  [
    'a class with one method',
    CLASS,
    'Make two give 3',
    'class A {\n  two() {\n    return 3;\n  }\n}\n',
    CLASS.replace('2', '3'),
  ],
  ['one key', '{\n  "a": 1,\n  "b": 2\n}\n', 'Set a to 5', '"a": 5\n', '{\n  "a": 5,\n  "b": 2\n}\n'],
  [
    'a copy with other quotes and no comment',
    MATH,
    'Fix half',
    MATH.replace('/ n', '/ 2').replaceAll("'", '"').replace('/** Twice. */\n', ''),
    MATH.replace('/ n', '/ 2'),
  ],
  [
    'spaces for tabs',
    'if (a) {\n\tb(1);\n}\n',
    'Pass 2, and change no more',
    'if (a) {\n    b(2);\n}\n',
    'if (a) {\n\tb(2);\n}\n',
  ],
  ['LF for CRLF', 'a = 1\r\nb = 2\r\n', 'Set b to 3', 'a = 1\nb = 3\n', 'a = 1\r\nb = 3\r\n'],
])('all else stays when the model writes %s', async (_, text, request, reply, result) => {
  expect(await written('m.js', text, request, fenced('m.js', reply))).toBe(result);
});

test.each([
  ['as it was shown', '  two() {\n    return 3;\n  }\n'],
  ['without its indentation', 'two() {\n  return 3;\n}\n'],
  ['with the end of the class', '  two() {\n    return 3;\n  }\n}\n'],
  ['below an import', "import a from 'a';\n\n  two() {\n    return 3;\n  }\n"],
])('a part goes back in its place when it is written %s', async (_, reply) => {
  const result = await written('m.js', CLASS, 'Make two give 3', fenced('m.js (lines 6-8)', reply), { from: 6, to: 8 });
  expect(result).toBe(CLASS.replace('2', '3'));
});

test('a Markdown file keeps the fences inside it', async () => {
  const [before, after] = ['npm i', 'npm ci'].map((command) => `# A\n\n\`\`\`sh\n${command}\n\`\`\`\n\nEnd.\n`);
  expect(await written('README.md', before, 'Use npm ci', fenced('README.md', after, 'markdown'))).toBe(after);
});

test('a dropped definition is handed back, unless the request names it, or may mean it and the model insists', () => {
  const shown = [{ path: 'm.js', text: `${MATH}\nexport const third = 3;\n` }];
  const reply = fenced('m.js', MATH.replace('/ n', '/ 2'));
  const warned = new Set();
  expect(planOf(shown, 'Simplify it', reply, warned)).toMatchObject({
    calls: [],
    objections: [expect.stringContaining('third')],
  });
  expect(planOf(shown, 'Fix half', reply, warned).calls).toEqual([]);
  expect(planOf(shown, 'Simplify it', reply, warned).calls).toHaveLength(1);
  expect(planOf(shown, 'Remove third', reply).calls).toHaveLength(1);
});

const SHOWN = [
  { path: 'a.js', text: 'const a = 1;\n' },
  { path: 'a.test.js', text: 'check(a);\n', readOnly: true },
];

test.each([
  ['Delete a.js', 'DELETE a.js', [['delete_file', { path: 'a.js' }]]],
  ['Delete a.js', '```sh\nrm a.js\n```', [['delete_file', { path: 'a.js' }]]],
  ['Move a.js into lib', 'MOVE a.js lib', [['move_file', { from: 'a.js', to: 'lib/a.js' }]]],
  ['Move a.js into lib', fenced('lib/a.js', 'const a = 1;\n'), [['move_file', { from: 'a.js', to: 'lib/a.js' }]]],
  [
    'Create a .gitignore',
    fenced('path/to/.gitignore', 'dist\n'),
    [['create_file', { path: '.gitignore', content: 'dist\n' }]],
  ],
  ['Run the linter', 'RUN npm run lint', [['run_terminal', { command: 'npm run lint' }]]],
  ['Set a to 2', 'DELETE a.js\nMOVE a.js b.js\nRUN rm -r .', []],
  ['Set a to 2', fenced('a.test.js', 'check(2);\n'), []],
  ['Set a to 2', fenced('made/up.js', NEW), []],
  ['What is a?', fenced('a.js', NEW), []],
])('asked "%s", the reply %j makes the calls %j', (request, reply, calls) => {
  expect(planOf(SHOWN, request, reply).calls.map(({ name, input }) => [name, input])).toEqual(calls);
});

test('a file that is copied back as it was shown changes nothing', () => {
  const line = fc.constantFrom(
    '',
    'function f() {',
    '  return "x";',
    '}',
    '// ...',
    '\tg();',
    'import a from "a";',
    'k: 1,',
  );
  const range = fc.constantFrom(undefined, { from: 4, to: 9 });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), range, (lines, range) => {
      const excerpt = { path: 'a.js', text: textOf(lines), range };
      expect(planOf([excerpt], 'Fix it', printExcerpt(excerpt)).calls).toEqual([]);
    }),
  );
});
