import { expect, test } from 'vitest';
import '../../testing/node-sandbox.js';
import { besideBash, openTerminal } from '../../testing/node-shell.js';
import { AGREEMENTS } from './agreements.test.cases.js';
import { CONNECTIONS } from './connections.test.cases.js';

test.each(Object.entries({ ...AGREEMENTS, ...CONNECTIONS }))('%s as in real Node', async (_, given) => {
  const { $: command = 'node main.js', ...files } = typeof given === 'string' ? { 'main.js': given } : given;
  const { here, real, stderr } = await besideBash(files, command);
  expect(here, stderr).toEqual(real);
});

test.each([
  [
    'TypeScript runs, with enums, type imports and tsconfig paths',
    {
      'tsconfig.json': '{ // ours\n"compilerOptions": { "paths": { "@/*": ["./src/*"] }, }, }',
      'a.ts': "import { E, type T, U } from '@/b.js';\nconst n: T | U = E.A;\nconsole.log(n * 2, typeof require);",
      'src/b.ts': 'export enum E { A = 21 }\nexport type T = number;\nexport interface U {}',
    },
    'node a.ts',
    /^42 function\n$/,
    0,
  ],
  [
    'an error points at its line',
    { 'a.ts': 'type A = 1;\n\nthrow new Error("boom");' },
    'node a.ts',
    /a\.ts:3\n.*\n +\^/,
    1,
  ],
  ['a syntax error points at its line', { 'a.js': 'let a;\n\nlet b = (;' }, 'node a.js', /a\.js:3\n.*SyntaxError/s, 1],
  [
    'namespaces and decorators run, and keep their lines',
    {
      'a.ts':
        'namespace N {\n  export const a = 1;\n}\nconst d = (m: any) => m;\nclass C {\n  @d\n  m() { throw new Error("n" + N.a); }\n}\nnew C().m();',
    },
    'node a.ts',
    /Error: n1\n +at C\.m \(\/project\/a\.ts:7:/,
    1,
  ],
  ['globs match', { 'a/b.js': '', 'a/c.md': '' }, `node -p "fs.globSync('**/*.js')"`, /^\[ 'a\/b.js' ]\n$/, 0],
  ['a UTF-16 script runs', { 'a.js': Buffer.from('\ufeffconsole.log(1)', 'utf16le') }, 'node a.js', /^1\n$/, 0],
  ['a missing script is named', { 'package.json': '{"scripts":{"a":"x"}}' }, 'npm test', /Missing script.*: a\./, 1],
  [
    'a test that catches a refusal does not pass',
    { 'a.test.js': "require('node:test')('t', (t) => t.assert.throws(() => require('child_process').fork('x')))" },
    'node --test',
    /✖ t.*cannot work/s,
    1,
  ],
  ['a test file that breaks fails the run', { 'a.test.js': 'nope();' }, 'node --test', /✖ \/project\/a\.test\.js/, 1],
  [
    'a test that never settles fails',
    { 'a.js': "require('node:test')('t', () => new Promise(() => {}))" },
    'node a.js',
    /still pending/,
    1,
  ],
])('%s', async (_, files, command, says, code) => {
  const { stdout, stderr, exitCode } = await openTerminal(files).run(command);
  expect(Buffer.from(stdout + stderr, 'latin1').toString()).toMatch(says);
  expect(exitCode).toBe(code);
});
