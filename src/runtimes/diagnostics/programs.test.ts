import { expect, test } from 'vitest';
import '../../testing/inline-worker.js';
import { openTerminal } from '../../testing/node-shell.js';

const config = (options) => JSON.stringify({ compilerOptions: { strict: true, lib: ['es5'], ...options } });

test('a native tsc gives way to our own, which checks types, says so, and writes nothing', async () => {
  const terminal = openTerminal({
    'node_modules/typescript/package.json': '{ "name": "typescript", "version": "7.0.1", "bin": { "tsc": "bin/tsc" } }',
    'tsconfig.json': '{ "files": [], "references": [{ "path": "./app" }] }',
    'app/tsconfig.json': config({ noEmit: true }),
    'app/a.ts': "export const n: number = 'one';\n",
    'lib/tsconfig.json': config({}),
    'lib/b.ts': 'export const n: number = 1;\n',
  });
  const run = async (command) => ({ ...(await terminal.run(command)), kinds: terminal.gaps.map(({ kind }) => kind) });
  expect(await run('tsc -b')).toMatchObject({
    stdout: "app/a.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.\n",
    exitCode: 1,
    kinds: ['difference'],
  });
  expect(await run('npx tsc --noEmit -p lib')).toMatchObject({ stdout: '', exitCode: 0, kinds: ['difference'] });
  expect(await run('npx tsc -p lib')).toMatchObject({ exitCode: 1, kinds: ['refusal'] });
});

test("ruff checks and formats by the project's settings", async () => {
  const terminal = openTerminal({
    '.venv/bin/ruff': '\x7fELF\0',
    'ruff.toml': 'exclude = ["old"]\n[lint]\nselect = ["F"]\n[format]\nquote-style = "single"\n',
    'a.py': 'import os\r\nprint( "a" )\r\n',
    'old/b.py': 'import os\n',
  });
  expect(await terminal.run('.venv/bin/ruff check')).toMatchObject({
    stdout: 'a.py:1:8: F401 `os` imported but unused\nFound 1 error.\n',
    exitCode: 1,
  });
  expect((await terminal.run('ruff format --check')).exitCode).toBe(1);
  expect((await terminal.run('ruff format && ruff format --check')).exitCode).toBe(0);
  expect((await terminal.tree())['a.py']).toBe("import os\r\n\r\nprint('a')\r\n");
});
