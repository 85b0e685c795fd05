import { execFile, spawn } from 'node:child_process';
import readline from 'node:readline';
import { describe, expect, test } from 'vitest';
import { debugPrograms } from '../../../testing/debug-programs.js';
import { tempFolder } from '../../../testing/node-workspace.js';
import { driverSource } from './source';

/** Runs main.py under the driver, whose calls go out on descriptor 3 and are answered on standard input. */
const HOST = `
import os, runpy, sys
space, out = {}, os.fdopen(3, "w")
exec(compile(sys.argv.pop(), "<debugger>", "exec"), space)
def call(text):
    print(text, file=out, flush=True)
    return sys.stdin.readline()
sys.path.insert(0, os.getcwd())
space["drive"](lambda: runpy.run_path("main.py", run_name="__main__"), call)`;

/** Prints each stop of pdb's own engine: the lines of its stack, and the plain values of its frame. */
const PDB = `
import io, json, os, pdb, sys
file, command, lines, stops = os.path.abspath("main.py"), sys.argv[1], json.loads(sys.argv[2]), []
class Recording(pdb.Pdb):
    def interaction(self, frame, trace):
        own = frame.f_code.co_filename == file
        if own and self.at_line:
            stack = [line for one, line in self.get_stack(frame, None)[0] if one.f_code.co_filename == file]
            values = {k: repr(v) for k, v in frame.f_locals.items() if type(v) in (int, str) and k[0] != "_"}
            stops.append({"stack": stack[::-1], "values": values})
        self.setup(frame, None)
        self.onecmd(command if own else "step")
    def trace_dispatch(self, frame, event, arg):
        self.at_line = event == "line"
        if not stops and not (self.at_line and frame.f_code.co_filename == file and frame.f_lineno in lines):
            self.botframe = self.botframe or frame.f_back
            return self.trace_dispatch
        return super().trace_dispatch(frame, event, arg)
debugger = Recording(stdout=io.StringIO(), nosigint=True, readrc=False)
for line in lines: debugger.set_break(file, line)
debugger.run(compile(open(file).read(), file, "exec"), {"__name__": "__main__"})
print(json.dumps(stops))`;

const python = (cwd, ...args) =>
  new Promise((done) =>
    execFile('python3', args, { cwd }, (error, printed) => done({ printed, code: error?.code ?? 0 })),
  );

/** `onStop` is a generator: it yields queries, is given their answers, and returns how to go on. */
async function debug(source, traps, onStop) {
  const dir = tempFolder({ 'main.py': source });
  const all = traps.map((trap) => ({ file: `${dir}/main.py`, ...trap }));
  const child = spawn('python3', ['-c', HOST, driverSource(dir)], {
    cwd: dir,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  const printed = child.stdout.setEncoding('utf8').toArray();
  const code = new Promise((done) => child.on('close', done));
  let visit;
  for await (const line of readline.createInterface(child.stdio[3])) {
    const report = JSON.parse(line);
    let reply = { traps: all, pause: false };
    if (report.is === 'stopped') visit = onStop(report.stop);
    if (report.is !== 'running') {
      const { value, done } = visit.next(report.answer);
      reply = done ? { do: 'step', action: value ?? 'continue', traps: all } : value;
    }
    child.stdin.write(`${JSON.stringify(reply)}\n`);
  }
  return { printed: (await printed).join(''), code: await code };
}

describe.each(debugPrograms('python'))('$name', ({ source, plain, linesLike }) => {
  test('prints the same when it runs freely, and when every line is stepped into and looked at', async () => {
    const expected = await python(tempFolder({ 'main.py': source }), 'main.py');
    expect(expected.printed).not.toBe('');
    expect(await debug(source, [], () => expect.unreachable())).toEqual(expected);
    let stops = 0;
    const stepped = await debug(source, [{ line: 1 }], function* () {
      if (++stops > 100) return 'continue';
      yield { do: 'variables', frame: 0 };
      return 'into';
    });
    expect([stepped, stops > 3]).toEqual([expected, true]);
  });

  if (!plain) return;

  test.each([
    ['continue', 'continue', /^ +(?!nonlocal|def|else|finally)\w/],
    ['into', 'step', /^\w+ = |^guarded/],
    ['over', 'next', /^\w+ = |^guarded|^print|^ +(left|before|count|at|outcome) = /],
  ])('has the stops, stacks and values of pdb when told "%s"', async (action, command, pattern) => {
    const lines = linesLike(pattern);
    const { printed } = await python(tempFolder({ 'main.py': source }), '-c', PDB, command, JSON.stringify(lines));
    const stops = [];
    const traps = lines.map((line) => ({ line }));
    await debug(source, traps, function* ({ frames }) {
      const { variables } = yield { do: 'variables', frame: 0 };
      const values = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
      stops.push({ stack: frames.map(({ line }) => line), values });
      return action;
    });
    expect(stops.length).toBeGreaterThan(3);
    expect(stops).toMatchObject(JSON.parse(printed.trim().split('\n').at(-1)));
  });
});

/** Each stop as `line detail = value`, where the value is that of `expression`. */
async function trail(source, traps, { actions = [], expression = '' } = {}) {
  const seen = [];
  await debug(source, traps, function* ({ frames, detail }) {
    const answer = expression && (yield { do: 'evaluate', frame: 0, expression });
    const value = answer && `= ${answer.error ?? answer.variables[0].value}`;
    seen.push([frames.map(({ line }) => line).join('<'), detail, value].filter(Boolean).join(' '));
    return actions.shift();
  });
  return seen;
}

const ASYNC = `import asyncio
async def load(n):
    await asyncio.sleep(0)
    return n
async def main():
    got = await load(1)
    [one] = await asyncio.gather(load(2))
    print(got, one)
asyncio.run(main())`;

test.each([
  ['a comment', 'a = 1\n# note\n\na = 2', [{ line: 2 }], {}, ['4']],
  ['breakpoint()', 'a = 1\nbreakpoint()\na = 2', [], { actions: ['over'] }, ['2', '3']],
  ['a broken condition', 'a = 1', [{ line: 1, condition: 'b' }], {}, [expect.stringMatching(/^1 .*NameError/)]],
  [
    'a step out through a library',
    'import json\ndef odd(o):\n    return 5\ndef f():\n    return json.dumps(f, default=odd)\nf()\npass',
    [{ line: 3 }],
    { actions: ['out', 'out'] },
    ['3<5<6', '5<6 odd returned 5', `7 f returned '5'`],
  ],
  [
    'a step over an await',
    ASYNC,
    [{ line: 3, condition: 'n == 1' }],
    { actions: ['over', 'out'] },
    ['3<6<9', '4<6<9', '7<9 load returned 1'],
  ],
  [
    'a step off the end of a task',
    ASYNC,
    [{ line: 4, condition: 'n == 2' }],
    { actions: ['over'] },
    ['4<9', '8<9 load returned 2'],
  ],
  [
    'an uncaught error',
    'def f(n):\n    return {}[n]\nf(7)',
    [],
    { expression: 'sum(n for _ in "ab")' },
    ['2<3 KeyError: 7 = 14'],
  ],
  [
    'a test that fails',
    'import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        n = 2\n        self.assertEqual(n, 3)\nunittest.main(argv=["t"])',
    [],
    { expression: 'n' },
    ['5 AssertionError: 2 != 3 = 2'],
  ],
])('it stops in the right place after %s', async (_, source, traps, options, stops) => {
  expect(await trail(source, traps, options)).toEqual(stops);
});

test.each([
  ['cycle', /^\[1, \[circular\]\]$/],
  ['list(range(10**6))', /^\[0, .*… 999980 more\]$/],
  ['"x" * 10**7', /x'… \(10000000 characters\)$/],
  ['{"a": (Plain(),), 2: {3}}', /^\{'a': \(Plain\(n=1\),\), 2: \{3\}\}$/],
  ['10 ** 9999', /unreadable int/],
])('%s is shown within bounds', async (expression, shown) => {
  const source = 'class Plain:\n  def __init__(self): self.n = 1\ncycle = [1]\ncycle.append(cycle)\npass';
  const [stop] = await trail(source, [{ line: 5 }], { expression });
  expect(stop.slice(4)).toMatch(shown);
  expect(stop.length).toBeLessThan(2000);
});
