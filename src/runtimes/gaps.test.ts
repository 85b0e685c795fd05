import { expect, test } from 'vitest';
import '../testing/node-python.js';
import { openTerminal } from '../testing/node-shell.js';

const ADDON = { 'node_modules/fast/fast.node': '' };
const VENV = '.venv/lib/python3.11/site-packages';
const COMPILED = { [`${VENV}/fast/_core.cpython-311-darwin.so`]: '' };
const node = (code) => `node -e "${code}"`;

async function outcomeOf(files, command) {
  const terminal = openTerminal(files);
  const { stdout, stderr, exitCode } = await terminal.run(command);
  const refused = terminal.gaps.flatMap(({ kind, text }) => (kind === 'refusal' ? text : [])).join();
  return { output: stdout + stderr, exitCode, refused };
}

test.each([
  ['an unknown program', {}, 'cargo test || true', /cargo is not among/],
  ['a native program', { tool: '\x7fELF\0' }, './tool', /tool is a native program/],
  ['an install', {}, 'npm install left-pad', /npm install needs the network/],
  ['a caught addon', ADDON, node("try { require('fast/fast.node') } catch {}"), /native addon/],
  ['a child that is not here', {}, node("child_process.spawnSync('make')"), /make is not among/],
  ['a database', {}, node("net.connect(5432).on('error', () => {})"), /Connecting to localhost:5432/],
  ['a server that nothing can reach', {}, node('http.createServer().listen(3000)'), /Serving on 3000/],
  [
    'a package that is not installed',
    { 'package.json': '{"dependencies":{"a":"1"}}' },
    node("require('a')"),
    /a is not/,
  ],
  [
    'a package that advises installing again',
    {
      ...ADDON,
      'node_modules/fast/index.js': "try { require('./fast.node') } catch { throw Error('Delete node_modules') }",
    },
    node("require('fast')"),
    /native addon/,
  ],
  [
    'a caught thread',
    { 'a.py': 'import threading\ntry: threading.Thread().start()\nexcept Exception: pass' },
    'python a.py',
    /no threads/,
  ],
  [
    'a compiled module that a test skips',
    {
      ...COMPILED,
      [`${VENV}/fast/__init__.py`]: 'try: import fast._core\nexcept ImportError: raise ImportError("Delete it")',
      'test_a.py': 'import pytest\ndef test_a(): pytest.importorskip("fast")',
    },
    'pytest -q -rs',
    /fast._core is compiled code/,
  ],
  [
    "a module that the environment's Python still has",
    { [`${VENV}/old.py`]: 'import cgi', 'test_a.py': 'import old' },
    'python -m unittest',
    /Python is 3\.\d+ in the tab and 3\.11 in the environment/,
  ],
])('%s is recorded as a refusal', async (_, files, command, says) => {
  const { output, refused } = await outcomeOf(files, command);
  expect(refused, output).toMatch(says);
  expect(output).not.toMatch(/Delete (it|node_modules)|ask_to_run/);
});

test.each([
  ['a mistyped import', { 'package.json': '{}' }, node("require('typo')")],
  ['a closed server', {}, node('http.createServer().listen(80).close(() => net.connect(80))')],
  [
    'a package that does without its addon',
    { ...ADDON, 'node_modules/fast/index.js': "try { require('./fast.node') } catch {}" },
    node("require('fast'); assert(false)"),
  ],
  [
    'a Python package that does without its compiled part, in an environment of another version',
    {
      ...COMPILED,
      [`${VENV}/fast/__init__.py`]: 'try: import fast._core\nexcept ImportError: pass',
      'test_a.py': 'import fast\ndef test_a(): assert 1 == 2\ndef test_b(): typo()',
    },
    'pytest -q',
  ],
])("a failure beside %s is the project's own", async (_, files, command) => {
  expect(await outcomeOf(files, command)).toMatchObject({ exitCode: 1, refused: '' });
});

test('the watch on imports shows in no warning and no traceback', async () => {
  const { output } = await outcomeOf(
    { [`${VENV}/old.py`]: 'import warnings\nwarnings.warn("old", stacklevel=2)\n1 / 0', 'a.py': 'import old' },
    'python a.py',
  );
  expect(output).toMatch(/a\.py:1: UserWarning: old.*ZeroDivisionError/s);
  expect(output).not.toMatch(/lathe|importlib/);
});
