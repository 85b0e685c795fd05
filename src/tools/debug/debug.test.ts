import 'fake-indexeddb/auto';
import '../../testing/node-python.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toFailure } from '../../core/failure';
import { Debugger } from '../../runtimes/debug/debugger';
import { programs } from '../../runtimes/node/programs';
import { python } from '../../runtimes/python/program';
import { invocationOf } from '../../runtimes/shell/run';
import { debugPrograms } from '../../testing/debug-programs.js';
import { newDraft, nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { beginWork } from '../../workspace/workspace';
import { panelApi } from './panel-api';
import { debugSet } from './set';
import { debuggers } from './shared';

function open(files, patienceMs = 60_000) {
  const workspace = nodeWorkspace(tempFolder(files));
  const proposed = [];
  const owner = new Debugger(workspace, async (_, { changes }) => proposed.push(...changes) > 0, patienceMs);
  const set = debugSet({ workspace });
  debuggers.set(workspace, owner);
  const drafted = newDraft(workspace);
  onTestFinished(() => owner.current?.run.end('is over'));
  async function call(name, input = {}, signal = new AbortController().signal) {
    const tool = set.tools.find((one) => one.name === name);
    try {
      const result = await tool.run(tool.parse(input), { ...beginWork(workspace, { draft: drafted }), signal });
      return result.text ?? result;
    } catch (error) {
      return `${toFailure(error).type}: ${error.message}`;
    }
  }
  const draft = (path, text) =>
    drafted.files.set(path, { kind: 'file', size: text.length, modified: 1, load: async () => Buffer.from(text) });
  const step = (action) => call('debug_step', { action });
  return { call, step, draft, drafted, owner, proposed, workspace, panel: panelApi(owner, workspace) };
}

const SHOP = {
  'main.ts': `import { RATE, type Item, total } from './lib/cart';
const items: Item[] = [{ cents: 100 }, { cents: 250 }];
const sum = await total(items);
console.log('sum', sum * RATE, process.argv.slice(2));`,
  'lib/cart.ts': `export interface Item {
  cents: number;
}
export const RATE = 2;
export async function total(items: Item[]): Promise<number> {
  let sum = 0;
  for (const item of items) {
    await null;
    sum += item.cents;
  }
  return sum;
}`,
  'main.py': `import asyncio, sys
from lib.cart import RATE, total
sum = asyncio.run(total([{"cents": 100}, {"cents": 250}]))
print("sum", sum * RATE, sys.argv[1:])`,
  'lib/cart.py': `import asyncio

RATE = 2

async def total(items):
    sum = 0
    for item in items:
        await asyncio.sleep(0)
        sum += item["cents"]
    return sum`,
};

test.each(['ts', 'py'])('a session crosses files and awaits, and reads any frame: %s', async (kind) => {
  const { call, step } = open(SHOP);
  await call('debug_set_breakpoint', { file: `lib/cart.${kind}`, line: 9, condition: 'sum > 0' });
  const stop = await call('debug_start', { program: `main.${kind}`, args: ['x y'] });
  expect(stop).toMatch(/^Breakpoint at lib\/cart\.\w+:9 in total\n[\s\S]*> 9: +sum \+= item/);
  expect(await call('get_call_stack')).toMatch(/^#0 total at lib\/cart\.\w+:9\n#1 \(top level\) at main\.\w+:3/);
  expect(await call('get_variables')).toMatch(/^Local:\n[\s\S]*sum = 100\n[\s\S]*Module:\nRATE = 2$/);
  expect(await call('debug_evaluate', { expression: 'RATE * 21', frame: 1 })).toBe('42');
  expect(await call('debug_evaluate', { expression: 'nothing' })).toMatch(/^invalid: (Name|Reference)Error/);
  expect(await call('get_variables', { frame: 2 })).toMatch(/^invalid: There is no frame 2/);
  await call('debug_evaluate', { expression: 'sum = 1000' });
  expect(await step('out')).toMatch(/^Stepped at main\.\w+:4/);
  expect(await step('continue')).toMatch(/sum 2500 \[ ?'x y' ?\]\nThe program ended with exit code 0\.$/);
  expect(await step('over')).toMatch(/^invalid: .*debug_start/);
});

test.each([
  [
    'vi',
    "import { expect, test, vi } from 'vitest';\nimport { rate } from './rate';\nvi.mock('./rate', () => ({ rate: () => 2 }));",
  ],
  ['jest', "const { rate } = require('./rate');\n\njest.mock('./rate', () => ({ rate: () => 2 }));"],
])('mocks are hoisted and timers faked in a debugged test: %s', async (mocker, head) => {
  const body = `test('t', () => {\n  ${mocker}.useFakeTimers();\n  expect(rate()).toBe(2);\n});`;
  const { call, step } = open({ 'a.test.js': `${head}\n${body}`, 'rate.js': 'exports.rate = () => 1;' });
  await call('debug_set_breakpoint', { file: 'a.test.js', line: 6 });
  expect(await call('debug_start', { program: 'a.test.js' })).toContain('Breakpoint at a.test.js:6');
  expect(await call('debug_evaluate', { expression: 'rate()' })).toBe('2');
  expect(await step('continue')).toMatch(/exit code 0\.$/);
});

const TESTS = {
  'package.json': '{ "scripts": { "test": "cross-env UNIT=cm vitest run" } }',
  'size.ts': 'export function size(n: number) {\n  return n + process.env.UNIT;\n}',
  'a.test.ts': "import { size } from './size';\ntest('size one', () => size(1));\ntest('size two', () => size(2));",
  'b.test.ts': "import { size } from './size';\ntest('size three', () => size(3));",
  'vitest.config.js': 'export default { test: { globals: true } };',
  'lib/package.json': '{}',
  'lib/vitest.config.js': "export default { test: { globals: true, env: { UNIT: 'mm' } } };",
  'lib/own.spec.js': "test('unit', () => {\n  expect(process.env.UNIT).toBe('mm');\n});",
  'shop/size.py': 'def size(n):\n    "Doubles."\n    return n * 2',
  'shop/cli.py': 'import sys\nfrom .size import size\nsize(sys.argv[1])',
  'test_a.py': 'from shop.size import size\ndef test_one(): size(1)\ndef test_two(): size(2)',
};

test.each([
  ['npm test -- -t "size t"', 'size.ts:2', '(n as number) + process.env.UNIT!', ['"2cm"', '"3cm"']],
  ['lib/own.spec.js', 'lib/own.spec.js:1', 'process.env.UNIT', ['"mm"']],
  ['shop/cli.py "a b"', 'shop/size.py:3', 'n', ["'a b'"]],
  ['python3 -m pytest -q test_a.py::test_two', 'shop/size.py:3', 'n', ['2']],
])('%s is debugged, and a breakpoint on a heading stops in each call', async (program, place, expression, values) => {
  const { call, step } = open(TESTS);
  await call('debug_set_breakpoint', { file: place.split(':')[0], line: 1 });
  const seen = [];
  let said = await call('debug_start', { program });
  for (; said.startsWith(`Breakpoint at ${place}`); said = await step('continue'))
    seen.push(await call('debug_evaluate', { expression }));
  expect([seen.sort(), said]).toEqual([values, expect.stringContaining('exit code 0')]);
});

test('an error shows its own fields, and what is required is not listed', async () => {
  const source =
    "const fs = require('fs');\nconst e = Object.assign(new Error('no', { cause: 1 }), { code: 'E' });\ndebugger;";
  const { call } = open({ 'a.js': source });
  await call('debug_start', { program: 'a.js' });
  expect(await call('get_variables')).toBe('Local:\ne = Error: no { cause: 1, code: "E" }');
});

test('a line with a comprehension is one stop, and a loop on one line is a stop for each turn', async () => {
  const { call, step } = open({ 'a.py': 'a = [n for n in range(9)] + list(n for n in range(9))\nfor n in a: pass\n' });
  for (const line of [1, 2]) await call('debug_set_breakpoint', { file: 'a.py', line });
  const stops = [await call('debug_start', { program: 'a.py' }), await step('continue'), await step('over')];
  expect(stops.map((stop) => /a\.py:(\d)/.exec(stop)[1])).toEqual(['1', '2', '2']);
});

test('lines are the original ones in TypeScript that has to be compiled', async () => {
  const source =
    'enum Unit {\n  Cm,\n}\n\n\nnamespace Size {\n  export function of(n: number) {\n    type T = 1;\n\n    return n + Unit.Cm;\n  }\n}\nSize.of(3);';
  const { call } = open({ 'a.ts': source });
  await call('debug_set_breakpoint', { file: 'a.ts', line: 10 });
  expect(await call('debug_start', { program: 'a.ts' })).toMatch(/^Breakpoint at a\.ts:10 in of/);
  expect(await call('get_call_stack')).toMatch(/a\.ts:13$/);
});

test.each([
  [
    'a.test.js',
    "import { test } from 'node:test'; import assert from 'node:assert';\ntest('t', () => {\n  const got = 41;\n  assert.equal(got, 42);\n});",
  ],
  [
    'a.test.ts',
    "import { expect, test } from 'vitest';\ntest('t', async () => {\n  const got: number = await 41;\n  expect(got).toBe(42);\n});",
  ],
  ['a.spec.js', "describe('d', () => {\n  it('t', () => {\n    const got = 41;\n    expect(got).toBe(42);\n  });\n});"],
  ['test_a.py', 'def test_it():\n    got = 41\n\n    assert got == 42\n'],
])('a failing test stops at its assertion: %s', async (program, source) => {
  const { call, step } = open({ [program]: source });
  expect(await call('debug_start', { program })).toContain(`Uncaught error at ${program}:4`);
  expect(await call('get_variables')).toMatch(/^Local:\ngot = 41$/);
  expect(await step('continue')).toMatch(/fail[\s\S]*exit code 1\./i);
});

const MODULES = {
  'modules.mjs': `#!/usr/bin/env node
import anonymous, * as cycle from './cycle.mjs'
import { named } from './common.cjs'
export function hoisted() { return 'hoisted' }
export let early = 1, [late] = [2]
export default class {}
cycle.bump()
const { Shape } = await import('./typed.ts')
console.log(anonymous.name, cycle.count, cycle.seen, named, import.meta.url, new Shape(2).area)
await import('./throws.mjs').catch((error) => console.log(error.message))`,
  'cycle.mjs': `import { hoisted } from './modules.mjs';\r\nexport const seen = hoisted();\r\nexport let count = 0;\r\nexport const bump = () => count++;\r\nexport default () => 1`,
  'common.cjs': `\ufeff'use strict';\nexports.named = this === module.exports;\nif (exports.named) return;\nthrow 1;`,
  'typed.ts': `enum Sides { Four = 4 }\nexport class Shape {\n  area?: number;\n  constructor(private side: number) { this.area = side! * Sides.Four as number }\n}`,
  'throws.mjs': `throw new Error('at the top');`,
};

test.each([
  [
    'javascript',
    'js',
    programs.node,
    (names) => `${names.map((name) => `require('./${name}');`).join('')} import('./modules.mjs');`,
    /at the top/,
  ],
  ['python', 'py', python, (names) => names.map((name) => `import ${name}`).join('\n'), /too deep/],
])('the %s programs print the same in the debugger as in the terminal', async (language, kind, program, main, last) => {
  const sources = debugPrograms(language).filter(({ name }) => !name.includes('knows of itself'));
  const files = Object.fromEntries(sources.map(({ source }, at) => [`p${at}.${kind}`, source]));
  const { call, workspace } = open({ ...files, ...MODULES, [`all.${kind}`]: main(sources.map((_, at) => `p${at}`)) });
  const printed = [];
  const [stdout, signal] = [(bytes) => printed.push(bytes), new AbortController().signal];
  const argv = [kind === 'js' ? 'node' : 'python', `all.${kind}`];
  await program(invocationOf(beginWork(workspace), { argv, signal, stdout, stderr: stdout }));
  const plain = String(Buffer.concat(printed));
  expect(plain).toMatch(last);
  expect(await call('debug_start', { program: `all.${kind}` })).toContain(
    `Output:\n${plain}The program ended with exit code 0.`,
  );
});

describe('a program that never stops', () => {
  test.each([
    ['a.js', 'let n = 0;\nwhile (true) n++;', 'for (;;);'],
    ['a.py', 'n = 0\nwhile True: n += 1', 'while True: pass'],
  ])('is paused where it is, and an endless expression ends it: %s', async (program, source, endless) => {
    const { call, step, owner } = open({ [program]: source }, 500);
    let said = await call('debug_start', { program });
    while (said.startsWith('Still running')) said = await step('continue');
    expect(said).toContain(`Paused at ${program}:2`);
    const { options } = owner.current.run;
    options.patienceMs = 60_000;
    expect(await call('debug_evaluate', { expression: 'n >= 0' })).toMatch(/true/i);
    options.patienceMs = 100;
    expect(await call('debug_evaluate', { expression: endless })).toMatch(/^timeout: .*debug_start/);
  });

  test('gives control back while it only waits', async () => {
    const { call } = open({ 'a.js': "setTimeout(() => {}, 1e9);\nconsole.log('up');" }, 1000);
    expect(await call('debug_start', { program: 'a.js' })).toMatch(/^Still running/);
    expect(await call('debug_stop')).toMatch(/up\nThe program was stopped\./);
  });
});

describe('what a run writes', () => {
  const files = { 'a.js': "require('fs').writeFileSync('out.txt', 'x');\ndebugger;\nfor (;;);" };

  test('goes to review when it ends, and not before', async () => {
    const { call, proposed } = open(files);
    await call('debug_start', { program: 'node a.js' });
    expect(proposed).toEqual([]);
    expect(await call('debug_stop')).toMatch(/It changed out\.txt/);
    expect(proposed).toMatchObject([{ path: 'out.txt' }]);
  });

  test('is thrown away when the call is cancelled', async () => {
    const { call, owner, proposed } = open(files);
    await call('debug_start', { program: 'a.js' });
    expect(await call('debug_step', { action: 'continue' }, AbortSignal.abort())).toMatch(/^cancelled/);
    expect([await owner.current.reviewed, proposed]).toEqual(['', []]);
  });

  test('is thrown away when the change that it started from is rejected', async () => {
    const { call, step, draft, drafted, owner, proposed } = open({});
    draft('a.js', files['a.js']);
    await call('debug_start', { program: 'a.js' });
    owner.rejected([{ path: 'other.js' }], drafted);
    expect(await call('get_call_stack')).toContain('a.js:2');
    owner.rejected([{ path: 'a.js' }], drafted);
    expect(await step('over')).toMatch(/the person rejected/);
    expect([await owner.current.reviewed, proposed]).toEqual(['', []]);
  });
});

test('a stop shows the code that runs, and says when the file has been edited since', async () => {
  const { call, step, draft } = open({ 'a.js': 'debugger;\nlet old;' });
  await call('debug_start', { program: 'a.js' });
  draft('a.js', 'let fresh;');
  expect(await step('over')).toMatch(/> 2: let old;\na\.js has been edited since/);
});

test('while the person drives, the model may look but not move', async () => {
  const { call, step, panel, owner } = open({ 'a.js': 'debugger;\nlet a = 1;\na++;\na++;' });
  await call('debug_start', { program: 'a.js' });
  await panel.step('over');
  await owner.current.run.settle();
  expect(await step('over')).toMatch(/^conflict: The person has taken over/);
  expect(await call('get_call_stack')).toContain('a.js:2');
  panel.handTo('model');
  expect(await step('over')).toContain('a.js:3');
});

test.each([
  ['debug_start', { program: 'notes.md' }, /^invalid: notes\.md cannot be debugged/],
  ['debug_start', { program: 'cd a && node a.js' }, /^invalid: .*one command/],
  ['debug_start', { program: 'b.js' }, /^not_found/],
  ['debug_start', { program: '../a.js' }, /^security/],
  ['debug_start', { program: 'broken.js' }, /SyntaxError[\s\S]*exit code 1/],
  ['debug_set_breakpoint', { file: 'a.js', line: 3 }, /^invalid: a\.js has 1 line,/],
  ['debug_set_breakpoint', { file: 'a.js', line: 0 }, /^invalid: line/],
  ['debug_remove_breakpoint', { file: 'a.js', line: 1 }, /^not_found: .*Breakpoints: none/],
  ['get_variables', {}, /^invalid: .*debug_start/],
])('%s explains what is wrong with %j', async (name, input, message) => {
  expect(await open({ 'a.js': 'let a;\n', 'broken.js': 'let (', 'notes.md': '' }).call(name, input)).toMatch(message);
});
