import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openTerminal } from '../../testing/node-shell.js';
import { completions } from './completions';
import { toBytes, toText } from './lossless';
import { NEW_SHELL } from './machine';

const pieces = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.string({ unit: 'binary', maxLength: 3 }).map((text) => Buffer.from(text)),
  fc.constantFrom('\ufeff', 'Ã©', '\r\n', '\n').map((text) => Buffer.from(text)),
);
const anyBytes = fc.array(pieces).map((all) => Buffer.concat(all));

test('any bytes come back from text, and UTF-8 reads as itself', () => {
  fc.assert(
    fc.property(anyBytes, (bytes) => bytes.equals(toBytes(toText(bytes)))),
    { numRuns: 2000 },
  );
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary' }),
      (text) => toText(Buffer.from([...Buffer.from(text), 0xff])) === `${text}\udcff`,
    ),
  );
});

test.each([
  "cp in out && sed -i 's/never there/x/' out",
  "cat in | sed '' > out",
  'awk 1 in > out',
  "grep -a '' < in | cat > out",
  'tac in | tac > out',
  '{ head -c 3 in; tail -c +4 in; } > out',
  'for f in in; do cat $f; done 2>&1 | tee out > /dev/null',
  "echo in | xargs cat | bash -c 'cat' > out",
  'cat <(base64 in | base64 -d) >> out',
  `while IFS= read -r line; do printf '%s\\n' "$line"; done < in > out`,
])('every byte survives %s', (command) =>
  fc.assert(
    fc.asyncProperty(anyBytes, async (bytes) => {
      const terminal = openTerminal({ in: Buffer.from([...bytes, 10]) });
      expect((await terminal.run(command)).stderr).toBe('');
      const tree = await terminal.tree();
      expect(tree.out).toBe(tree.in);
    }),
    { numRuns: 15 },
  ),
);

test('the folder, variables, functions, aliases and /tmp last between lines, also past an exit; options do not', async () => {
  const { run, tree } = openTerminal({ 'src/a': '' });
  await run('set -e; cd src; export A=1; B=(x y); f() { echo f; }; alias g="echo g"; echo t > /tmp/t; exit 3');
  expect((await run('echo $? $PWD ${B[1]}; false; f; g; cat /tmp/t; bash -c "echo \\$A\\$B"')).stdout).toBe(
    '3 /project/src y\nf\ng\nt\n1\n',
  );
  expect(await tree()).toEqual({ 'src/': '', 'src/a': '' });
});

test('a line is not run in another folder when its own has gone', async () => {
  const { run } = openTerminal({ 'src/a': '' });
  await run('cd src; rm -r ../src');
  expect(await run('echo ran')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('no longer exists'),
    exitCode: 1,
  });
  expect((await run('pwd')).stdout).toBe('/project\n');
});

test.each([
  'echo early; sleep 9',
  'for i in 1; do if true; then echo early && sleep 9; fi; done',
  'f() { echo $(echo early) | cat; sleep 9; }; f 2>&1',
  "bash -c 'echo early; sleep 9'",
])('output arrives while %j is still running', async (command) => {
  const stop = new AbortController();
  const onOutput = ({ stdout }) => stop.abort(stdout);
  await expect(openTerminal().run(command, { signal: stop.signal, onOutput })).rejects.toBe('early\n');
});

test('a missing program is named, with what is here and the way out', async () => {
  expect(await openTerminal().run('go test ./...')).toMatchObject({
    exitCode: 127,
    stderr: expect.stringMatching(/go: command not found.*node.*python/s),
  });
});

test("a search does not call git's objects secret", async () => {
  const { run } = openTerminal({ '.git/objects/pack/a.pack': 'KEY', a: 'KEY\n' });
  expect(await run('grep -r KEY .')).toEqual({ stdout: './a:KEY\n', stderr: '', exitCode: 0 });
});

test('a search passes over a secret without asking, and opening it asks once', async () => {
  const asked = [];
  const { run } = openTerminal(
    { '.env': 'KEY=made-up\n', a: 'KEY=\n' },
    { allow: async ({ rule }) => !asked.push(rule) },
  );
  expect(await run('grep -r KEY .')).toMatchObject({
    stdout: './a:KEY=\n',
    stderr: expect.stringContaining('skipped /project/.env'),
  });
  expect(asked).toEqual([]);
  const tried = await run('cat .env; cp .env /tmp/e; mv .env e; cat e /tmp/e; source e; echo $KEY');
  expect(tried).toMatchObject({ stdout: '\n', stderr: expect.stringContaining('is a secret file') });
  expect(asked).toEqual(['secret:.env', 'secret:e']);
});

test.each([
  ['echo x > .git/HEAD', 'inside .git'],
  ['rm -rf .git', 'inside .git'],
  ['echo x > /etc', 'outside the folder'],
  ['ln -s a b', 'cannot make links'],
  ['echo x > "a?"', 'cannot write a?'],
])('%j fails with its reason, and changes nothing', async (command, reason) => {
  const { run, work } = openTerminal({ '.git/HEAD': 'ref', a: '' });
  expect(await run(command)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(reason) });
  expect((await work.finish()).changes).toEqual([]);
});

test('a file that is too large is refused before it is read', async () => {
  const { run, dir } = openTerminal({ 'huge.log': '' });
  fs.truncateSync(`${dir}/huge.log`, 3e9);
  expect(await run('tail huge.log')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('limit of 128 MB') });
});

test('patch changes every file or none', async () => {
  const { run, tree } = openTerminal({ a: 'one\n', b: 'two\n' });
  const hunk = (name, from) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${from}\n+new\n`;
  expect((await run(`patch -p1 <<END\n${hunk('a', 'one')}${hunk('b', 'other')}END`)).exitCode).toBe(1);
  expect(await tree()).toEqual({ a: 'one\n', b: 'two\n' });
  await run(`patch -p1 <<END\n${hunk('a', 'one')}${hunk('b', 'two')}END`);
  expect(await tree()).toEqual({ a: 'new\n', b: 'new\n' });
});

test('commands and paths are completed', async () => {
  const { workspace } = openTerminal({ 'src/main.ts': '', 'src/map/a': '', 'src/.mine': '' }).work;
  expect(await completions(workspace, NEW_SHELL, 'src/', false)).toEqual(['src/main.ts', 'src/map/']);
  expect(await completions(workspace, NEW_SHELL, 'pyt', true)).toEqual(['pytest', 'python', 'python3']);
});

const JSON_FILE = '{"b":1.50,"404":"  é\\n","200":12345678901234567890}';

// The machine that runs the tests may have none of these programs.
test.each([
  ['jq -c . a.json', `${JSON_FILE}\n`],
  [`jq -j '."404", [.b]' a.json; jq -e .no a.json; echo $?`, '  é\n[\n  1.50\n]null\n1\n'],
  [`A=1 jq -nr --arg b 'x=y' --slurpfile c a.json '[env.A, $b, $c[0].b] | @csv'`, '"1","x=y",1.50\n'],
  ['rg --no-heading -S todo', 'src/a.ts:// TODO 12\n'],
  ["rg -n -tts -or '<$1>' '(\\d+)' .; rg -l TODO dist; rg --files -g '!src'", './src/a.ts:1:<12>\ndist/b.js\na.json\n'],
  ["tree -I 'dist|*.json'", '.\n└── src\n    └── a.ts\n\n2 directories, 1 file\n'],
  [
    `awk -i inplace 'match($0, /([0-9])2/, m) { print m[1], gensub(/O/, "0", 2) }' src/a.ts; cat src/*`,
    '1 // TOD0 12\n',
  ],
])('%s prints what the real one does', async (command, expected) => {
  const files = { 'a.json': JSON_FILE, '.gitignore': 'dist', 'dist/b.js': 'TODO', 'src/a.ts': '// TODO 12\n' };
  const { stdout, stderr } = await openTerminal(files).run(command);
  expect(Buffer.from(stdout + stderr, 'latin1').toString()).toBe(expected);
});
