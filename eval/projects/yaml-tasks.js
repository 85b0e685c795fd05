// Tasks in a real library of 77 files: the browser build of the `yaml` package, as it is installed here.
// No request names a file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { replacing } from '../shapes.js';

export const YAML_FOLDER = path.join(import.meta.dirname, '../../node_modules/yaml/browser');

/** `dist` becomes `src`, since searches leave a build's folder out. */
const YAML = Object.fromEntries(
  fs
    .readdirSync(YAML_FOLDER, { recursive: true })
    .filter((name) => /\.js(on)?$/.test(name))
    .map((name) => [
      name.replaceAll(path.sep, '/').replace(/^dist\//, 'src/'),
      fs.readFileSync(path.join(YAML_FOLDER, name), 'utf8').replaceAll('./dist/', './src/'),
    ]),
);

/** `check` is given the library. */
const task = (name, prompt, check, files = YAML) => ({
  name: `yaml-${name}`,
  prompt,
  files,
  check: async (folder) => check(await folder.load('index.js'), folder),
});

const broken = (file, right, wrong) => ({ ...YAML, [file]: YAML[file].replace(right, wrong) });

export const YAML_TASKS = [
  replacing(
    task(
      'reword-an-error',
      'Change the error "Document with errors cannot be stringified" to "Mend the errors first".',
      ({ parseDocument }) => {
        assert.throws(() => String(parseDocument('a: [')), { message: 'Mend the errors first' });
        assert.equal(String(parseDocument('a: 1')), 'a: 1\n');
      },
    ),
    ['src/doc/Document.js', 'Document with errors cannot be stringified', 'Mend the errors first'],
  ),
  replacing(
    task(
      'change-a-default',
      'Null values should be written as ~ by default when stringifying, instead of null.',
      ({ stringify }) => assert.equal(stringify({ a: null, b: true }), 'a: ~\nb: true\n'),
    ),
    ['src/stringify/stringify.js', "nullStr: 'null'", "nullStr: '~'"],
  ),
  replacing(
    task('number-from-zero', 'New anchor names get a suffix that starts at 1. Make it start at 0.', ({ stringify }) => {
      const shared = [1];
      assert.match(stringify([shared, shared]), /&a0\b/);
    }),
    ['src/doc/anchors.js', 'let i = 1', 'let i = 0'],
  ),
  replacing(
    task('rename-a-helper', 'Rename mapIncludes to hasKey everywhere.', ({ parse }, { text }) => {
      for (const source of ['a: 1\na: 2', '{a: 1, a: 2}']) assert.throws(() => parse(source), /unique/);
      assert.deepEqual(parse('a: {b: 1, c: 2}\nd: 3'), { a: { b: 1, c: 2 }, d: 3 });
      assert.doesNotMatch(text('src/compose/util-map-includes.js'), /mapIncludes/);
    }),
    ...['util-map-includes', 'resolve-block-map', 'resolve-flow-collection'].map((name) => [
      `src/compose/${name}.js`,
      'mapIncludes',
      'hasKey',
    ]),
  ),
  replacing(
    task(
      'fix-a-sign',
      'stringifyNumber writes positive infinity as -.inf and negative infinity as .inf. Fix that.',
      ({ stringify }) => assert.equal(stringify([1 / 0, -1 / 0, 0 / 0, 2.5]), '- .inf\n- -.inf\n- .nan\n- 2.5\n'),
      broken('src/stringify/stringifyNumber.js', 'num < 0', 'num > 0'),
    ),
    ['src/stringify/stringifyNumber.js', 'num > 0', 'num < 0'],
  ),
  {
    ...task(
      'ask-a-limit',
      'With simple keys, how many characters may a single line scalar span? Answer in digits.',
      (_, { answer }) => assert.match(answer, /\b1,?024\b/),
    ),
    answer: '1024',
  },
  replacing(
    task(
      'change-an-error-type',
      'An anchor that contains whitespace should throw a TypeError, not a plain Error.',
      ({ Document }) => {
        const document = new Document('text');
        document.contents.anchor = 'a b';
        assert.throws(() => String(document), TypeError);
      },
    ),
    ['src/doc/anchors.js', 'throw new Error(msg)', 'throw new TypeError(msg)'],
  ),
  replacing(
    task(
      'add-a-method',
      'Give the LineCounter class a method lineCount() that returns the length of lineStarts.',
      ({ LineCounter, parse }) => {
        const lineCounter = new LineCounter();
        parse('a: 1\nb: 2', { lineCounter });
        assert.deepEqual([lineCounter.lineCount(), lineCounter.linePos(6)], [2, { line: 2, col: 2 }]);
      },
    ),
    ['src/parse/line-counter.js', 'class LineCounter {\n', '$&    lineCount() { return this.lineStarts.length; }\n'],
  ),
  replacing(
    task(
      'two-messages',
      'Reword two errors: "Set items must all have null values" becomes "A set has no values", and "Merge sources must be maps or map aliases" becomes "Only maps merge".',
      ({ parse }, { text }) => {
        assert.throws(() => parse('<<: 1', { merge: true }), { message: 'Only maps merge' });
        assert.match(text('src/schema/yaml-1.1/set.js'), /A set has no values/);
        assert.doesNotMatch(text('src/schema/yaml-1.1/set.js'), /must all have null values/);
      },
    ),
    ['src/schema/yaml-1.1/set.js', 'Set items must all have null values', 'A set has no values'],
    ['src/schema/yaml-1.1/merge.js', 'Merge sources must be maps or map aliases', 'Only maps merge'],
  ),
];
