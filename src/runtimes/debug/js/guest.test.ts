import fs from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import vm from 'node:vm';
import { rolldown } from 'rolldown';
import { describe, expect, test } from 'vitest';
import { debugPrograms } from '../../../testing/debug-programs.js';

const FILE = '/project/main.js';
const programs = debugPrograms('javascript');
const bundle = await rolldown({ input: `${import.meta.dirname}/guest.ts` });
const guest = new vm.Script((await bundle.generate({ format: 'iife', name: 'attach' })).output[0].code);
const settle = () => new Promise((done) => setImmediate(done));

function realm() {
  const printed = [];
  return {
    printed,
    context: vm.createContext({ URL, URLSearchParams, console: { log: (...all) => printed.push(all.join(' ')) } }),
  };
}

/** `onStop` is a generator: it yields queries, is given their answers, and returns how to go on. */
async function debug(source, traps, onStop) {
  const { printed, context } = realm();
  const all = traps.map((trap) => ({ file: FILE, ...trap }));
  let visit;
  guest.runInContext(context);
  const hooks = context.attach((sent) => {
    const report = JSON.parse(JSON.stringify(sent));
    if (report.is === 'running') return { traps: all, pause: false };
    if (report.is === 'stopped') visit = onStop(report.stop);
    const { value, done } = visit.next(report.answer);
    return done ? { do: 'step', action: value ?? 'continue', traps: all } : value;
  });
  try {
    vm.runInContext(hooks.instrument(source, FILE), context, FILE);
    await context.pending;
  } catch (error) {
    hooks.failed(error);
  }
  await settle();
  return printed;
}

/** The stops of V8's own debugger, each with the lines of its stack and the plain values that are in scope. */
async function inspect(source, lines, method) {
  const session = new Session();
  const ask = (name, params) => {
    let reply;
    session.post(name, params, (_, result) => {
      reply = result;
    });
    return reply;
  };
  const [stops, url] = [[], `${crypto.randomUUID()}.js`];
  session.connect();
  ask('Debugger.enable');
  for (const line of lines) ask('Debugger.setBreakpointByUrl', { url, lineNumber: line - 1 });
  session.on('Debugger.paused', ({ params: { callFrames } }) => {
    const own = callFrames.findIndex((frame) => frame.location.scriptId !== callFrames[0].location.scriptId);
    const frames = own < 0 ? callFrames : callFrames.slice(0, own);
    const { scriptSource } = ask('Debugger.getScriptSource', { scriptId: frames[0].location.scriptId });
    if (scriptSource !== source) return ask('Debugger.stepOut');
    const values = {};
    for (const { object } of frames[0].scopeChain.filter(({ type }) => type !== 'global').reverse()) {
      for (const { name, value } of ask('Runtime.getProperties', { objectId: object.objectId }).result) {
        if (/number|string/.test(value?.type)) values[name] = JSON.stringify(value.value);
        else delete values[name];
      }
    }
    const stack = frames.map(({ location }) => location.lineNumber + 1);
    stops.push({ stack, values });
    ask(`Debugger.${method}`);
  });
  vm.runInContext(source, realm().context, url);
  await settle();
  session.disconnect();
  return stops;
}

async function stopsOf(source, lines, action) {
  const stops = [];
  const traps = lines.map((line) => ({ line }));
  await debug(source, traps, function* ({ frames }) {
    const { variables } = yield { do: 'variables', frame: 0 };
    const stack = frames.filter(({ waiting }) => !waiting).map(({ line }) => line);
    stops.push({ stack, values: Object.fromEntries(variables.map(({ name, value }) => [name, value])) });
    return action;
  });
  return stops;
}

describe.each(programs)('$name', ({ source, plain, linesLike }) => {
  test('prints the same when it runs freely, and when every line is stepped into and looked at', async () => {
    const { printed, context } = realm();
    vm.runInContext(source, context, FILE);
    await settle();
    expect(printed).not.toEqual([]);
    expect(await debug(source, [], () => expect.unreachable())).toEqual(printed);
    let stops = 0;
    const stepped = await debug(source, [{ line: 1 }, { line: linesLike(/./).at(-1) }], function* () {
      if (++stops > 300) return 'continue';
      yield { do: 'variables', frame: 0 };
      return 'into';
    });
    expect([stepped, stops > 0]).toEqual([printed, true]);
  });

  if (!plain) return;

  test("hits breakpoints with the stack and the values that Node's inspector has", async () => {
    const lines = linesLike(/^(?!\s*(static|#|\}|for)).*;$|^\s*(if|while|switch) /);
    const [ours, theirs] = [await stopsOf(source, lines, 'continue'), await inspect(source, lines, 'resume')];
    expect(theirs.length).toBeGreaterThan(5);
    expect(ours).toMatchObject(theirs);
  });

  // Out of an async function, V8 goes to whatever runs next. Here the step ends in the caller that awaits it.
  const out = source.includes('await') ? [] : [['out', 'stepOut']];
  test.each([['into', 'stepInto'], ['over', 'stepOver'], ...out])(
    "steps %s through the lines that Node's inspector does",
    async (action, method) => {
      // V8 also stops in the middle of a line, at braces and at class fields, so a line counts once per visit.
      const skipped = linesLike(/^\s*(\}\)?;?$|static |#|class )/);
      const visits = (stops) =>
        stops
          .filter(({ stack }, at) => stops[at - 1]?.stack.slice(-stack.length).join() !== stack.join())
          .map(({ stack }) => stack[0])
          .filter((line) => !skipped.includes(line));
      const [first] = linesLike(action === 'out' ? /^ {2,}(const|let|total) / : /^(const|let|guarded|\[)|const both/);
      const theirs = await inspect(source, [first], method);
      expect(visits(await stopsOf(source, [first], action))).toEqual(visits(theirs));
    },
  );
});

test('a real library gives the same result when it is instrumented', async () => {
  const library = fs.readFileSync(createRequire(import.meta.url).resolve('acorn'), 'utf8');
  const use = `console.log(JSON.stringify(acorn.parse(${JSON.stringify(programs[3].source)}, { ecmaVersion: 2024 })))`;
  const { printed, context } = realm();
  vm.runInContext(`${library};${use}`, context);
  expect(await debug(`${library};${use}`, [], () => expect.unreachable())).toEqual(printed);
});

/** Each stop as `line detail = value`, where the value is that of `expression` in `frame`. */
async function trail(source, traps, { actions = [], expression = '', frame = 0 } = {}) {
  const seen = [];
  await debug(source, traps, function* ({ frames, detail }) {
    const answer = expression && (yield { do: 'evaluate', frame, expression });
    const value = answer && `= ${answer.error ?? answer.variables[0].value}`;
    seen.push([frames.map(({ line }) => line).join('<'), detail, value].filter(Boolean).join(' '));
    return actions.shift();
  });
  return seen;
}

test.each([
  ['in a callback on its line', '[1, 2, 3].map((x) => x * 2);', { line: 1, condition: 'x == 2' }, ['1<1']],
  ['in a loop on one line', 'let t = 0;\nfor (const x of [1, 2]) t += x;', { line: 2, condition: 'x == 2' }, ['2']],
  ['on the next code after a comment', 'let a;\n// note\n\na = 1;', { line: 2 }, ['4']],
  ['on the statement that spans its line', 'Math.max(\n1,\n2);\nlet b;', { line: 2 }, ['1']],
  ['in the body, given a header', 'function f() {\n  return 1;\n}\nf();', { line: 1 }, ['2<4']],
  ['at a debugger statement too', 'let a;\ndebugger;', { line: 9 }, ['2']],
  [
    'and says so, when its condition is broken',
    'let a;',
    { line: 1, condition: 'b > 1' },
    ['1 The condition b > 1 could not be tested: ReferenceError: b is not defined'],
  ],
])('a breakpoint stops %s', async (_, source, trap, stops) => {
  expect(await trail(source, [trap])).toEqual(stops);
});

test.each([
  ['past a finally', 'function f(id) {\ntry {\nnull.x;\n} finally {\nid;\n}\n}\nf(7);', /^3<8 TypeError.* = 7$/],
  [
    'after an await',
    'async function f(id) {\nawait 0;\nthrow "plain";\n}\npending = (async () => {\nawait f(7);\n})()',
    /^3<6 "plain" = 7$/,
  ],
  ['at the top level', 'const id = 7;\nconst o = {\n  a: id.x.y,\n};', /^3 TypeError.* = 7$/],
  [
    'given to reject',
    'const f = (id) => new Promise((_, no) => {\nno(new Error("no"));\n});\npending = f(7)',
    /^2<1<4 Error: no = 7$/,
  ],
])('an uncaught error stops where it arose: %s', async (_, source, stop) => {
  expect(await trail(source, [], { expression: 'id' })).toEqual([expect.stringMatching(stop)]);
});

test('a step out of an async function ends in the caller that awaits it, with what it returned', async () => {
  const source = `async function f(n) {\nawait 0;\nreturn n;\n}
    (async () => {\nconst got = await f(1);\nreturn got;\n})();\n(async () => { for (let i = 0; i < 9; i++) await i; })()`;
  expect(await trail(source, [{ line: 2 }], { actions: ['out'] })).toEqual(['2<6<5', '7 f returned 1']);
});

test('an expression can change a variable of an outer frame', async () => {
  const source = 'function f() {\nreturn 1;\n}\nfunction g(n) {\nf();\nconsole.log(n);\n}\ng(1);';
  const printed = await debug(source, [{ line: 2 }], function* () {
    yield { do: 'evaluate', frame: 1, expression: 'n = f() + 41' };
  });
  expect(printed).toEqual(['42']);
});

test.each([
  ['(() => { const o = { n: 1 }; o.self = o; return o; })()', /^\{ n: 1, self: \[circular\] \}$/],
  ['Array(5e6).fill(7)', /^\[7, .*… 4999980 more\]$/],
  ['"x".repeat(1e7)', /x"… \(10000000 characters\)$/],
  ['new Map([[{ a: 1 }, new Set([1n])]])', /^Map \{ \{ … 1 more \} => Set \{ 1n \} \}$/],
  ['{ get boom() { throw 1; } }', /^\{ boom: \(getter\) \}$/],
  ['(() => { const p = Proxy.revocable({}, {}); p.revoke(); return [p.proxy]; })()', /unreadable/],
  ['Array(9).fill().reduce((inner) => Array(50).fill(inner), "leaf")', /more\]$/],
  ['await 1', /cannot await/],
])('%s is shown within bounds', async (expression, shown) => {
  const [stop] = await trail('debugger;', [], { expression });
  expect(stop.slice(4)).toMatch(shown);
  expect(stop.length).toBeLessThan(2000);
});
