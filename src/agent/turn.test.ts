import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelError } from '../core/model';
import { Calls } from '../executor/calls';
import { prepare } from '../executor/prepare';
import { folderRules, topRules } from '../executor/rules';
import { edit, lines, read } from '../testing/calls.js';
import { newDraft, nodeWorkspace, tempFolder } from '../testing/node-workspace.js';
import { filesSet } from '../tools/files/set';
import { Registry } from '../tools/registry';
import { Scheduler } from './scheduler';
import { beginSteps } from './turn';

let models = 0;

/** A turn with the real file tools on a real folder. A reply is text, a list of calls, or a function of the request. */
function turnOf(script, { files = {}, window = 100_000, tools = [], settings = {} } = {}) {
  const registry = new Registry();
  for (const tool of [...filesSet().tools, ...tools]) registry.register(tool, 'files');
  const workspace = nodeWorkspace(tempFolder(files));
  const calls = new Calls({ workspace, registry }, [], newDraft(workspace), {});
  const messages = [{ role: 'user', text: 'THE INSTRUCTION', attachments: [], images: [], sightings: [] }];
  const requests = [];
  const model = {
    info: { name: `model ${++models}`, window, local: true, overhead: 0, howToRaiseWindow: 'Raise it.' },
    async reply(request) {
      requests.push(request);
      let next = request.tools.length ? (script.shift() ?? 'Done.') : 'A summary.';
      if (typeof next === 'function') next = next(request);
      const reply = { text: '', thinking: '', calls: [], cutOff: false };
      if (!Array.isArray(next)) return { ...reply, ...(typeof next === 'string' ? { text: next } : next) };
      return { ...reply, calls: next.map(([name, input], at) => ({ id: `call_${at}`, name, arguments: input })) };
    },
  };
  const ports = {
    chat: {
      messages: () => messages,
      add: (message) => messages.push(message) - 1,
      updateCall(index, id, change) {
        messages[index] = {
          ...messages[index],
          calls: messages[index].calls.map((call) => (call.id === id ? { ...call, ...change } : call)),
        };
      },
    },
    tools: {
      catalogue: () => ({ specs: registry.specs(), names: registry.names() }),
      prepare: async (raw) => raw.map((call) => prepare(registry, call.name, call.arguments)),
      run: (...args) => calls.run(...args),
      lateRemarks: () => calls.lateRemarks(),
      cancel: (id) => calls.cancel(id),
    },
    draft: { add() {}, refresh: async () => {}, state: () => 'changed' },
    project: {
      instructions: (characters) => topRules(workspace, characters),
      folderRules: (paths, characters) => folderRules(workspace, paths, characters),
      map: async () => '',
      testCommand: async () => undefined,
    },
    settings: () => ({ mode: 'agent', timing: 'end', rules: {}, stepLimit: 200, ...settings }),
    model: async () => model,
    takeMessages: async () => [],
    show() {},
    showUse() {},
  };
  const stopper = new AbortController();
  const done = beginSteps({ ports, scheduler: new Scheduler(ports), signal: stopper.signal, start: 0 }).then(
    async (next) => {
      while (await next());
    },
  );
  const results = () => messages.flatMap((message) => message.calls ?? []).map(({ result }) => result);
  return { done, messages, requests, results, stopper };
}

const toolOf = (name, run, more) => ({
  name,
  description: '',
  effect: 'read',
  parameters: { type: 'object', properties: {} },
  parse: (input) => input,
  summarize: () => name,
  run,
  ...more,
});
const fail = (kind, hints) => () => {
  throw new ModelError(kind, kind, hints);
};

test('neighbouring reads run together, changes run alone, and results keep the order of the calls', async () => {
  const log = [];
  const gate = { first: undefined };
  const tools = [
    toolOf('slow', () => new Promise((resolve) => (gate.first = resolve)).finally(() => log.push('slow'))),
    toolOf('quick', async () => {
      log.push('quick');
      gate.first('slow');
      return 'quick';
    }),
    toolOf('change', async () => String(log.push('change')), { effect: 'change' }),
  ];
  const turn = turnOf([[['slow'], ['quick'], ['change']]], { tools });
  await turn.done;
  expect([log, turn.results()]).toEqual([
    ['quick', 'slow', 'change'],
    ['slow', 'quick', '3'],
  ]);
});

test('a call past its deadline is cancelled, and the next one runs', async () => {
  let signal;
  const hang = toolOf('hang', (_, context) => new Promise(() => (signal = context.signal)), {
    effect: 'change',
    deadline: 0.01,
  });
  const turn = turnOf([[['hang'], read('a.txt')]], { tools: [hang], files: { 'a.txt': 'a' } });
  await turn.done;
  expect(turn.results()).toEqual([expect.stringContaining('"timeout"'), expect.stringContaining('1: a')]);
  expect(signal.aborted).toBe(true);
});

test('after Stop every call has a result, and none that was queued has run', async () => {
  const stop = toolOf('stop', () => new Promise(() => turn.stopper.abort()), { effect: 'change' });
  const turn = turnOf([[['stop'], edit('a.txt', 'a', 'b')]], { tools: [stop], files: { 'a.txt': 'a' } });
  await expect(turn.done).rejects.toThrow();
  expect(turn.results()).toEqual(Array(2).fill(expect.stringContaining('"cancelled"')));
});

test('a repeated read is a short note, unless an edit of the file has just failed', async () => {
  const turn = turnOf([[read('a.txt')], [read('a.txt')], [edit('a.txt', 'absent', 'x')], [read('a.txt')]], {
    files: { 'a.txt': lines(300) },
  });
  await turn.done;
  const [first, second, , fourth] = turn.results();
  expect([second, fourth]).toEqual([expect.stringContaining('unchanged'), first]);
});

test.each([
  ['repeats itself', [read('a.txt')], 7, /repeating/],
  ['says nothing', { thinking: 'Hm' }, 3, /empty/],
  ['is always cut off', { text: 'So', cutOff: true }, 3, /cut off/],
  ['loops inside each reply', { text: 'So', cutOff: true, runaway: 'repetition' }, 3, /repeating itself/],
  ['only announces its step', 'Let me read the cart.', 3, /announced a step/],
])('a model that %s is told so, then stopped with a message', async (_, reply, requests, message) => {
  const turn = turnOf(Array(30).fill(reply));
  await turn.done;
  expect(turn.requests).toHaveLength(requests);
  expect(JSON.stringify(turn.requests.at(-1).messages)).toMatch(message);
  expect(turn.messages.at(-1)).toMatchObject({ forPerson: expect.stringMatching(message), canContinue: true });
});

test('thinking that was cut off goes back to the model, which is asked for one reply without', async () => {
  const turn = turnOf([{ thinking: 'The second way keeps the halfpenny, so', cutOff: true }, [read('a')]]);
  await turn.done;
  expect(turn.requests[1].messages.at(-1).text).toMatch(/halfpenny.*Think no further/s);
  expect(turn.requests.map(({ withoutThinking }) => withoutThinking)).toEqual([undefined, true, undefined]);
});

test("a subfolder's rules are sent once, when a call first reaches the folder", async () => {
  const files = {
    'AGENTS.md': 'Top.',
    'a/AGENTS.md': 'Pence.',
    'a/b/x': '',
    'c/CLAUDE.md': 'Tabs.',
    'd/AGENTS.md': 'No.',
  };
  const parameters = { type: 'object', properties: { command: { type: 'string' } } };
  const tools = [toolOf('command', async () => '', { parameters })];
  const script = [[read('a/b/x')], [read('a/b/x')], [['command', { command: 'cd c && ls ../..' }]]];
  const turn = turnOf(script, { files, tools });
  await turn.done;
  const notesIn = ({ messages }) => messages.flatMap(({ text }) => /^\[Lathe\].*\n(.*)/.exec(text)?.[1] ?? []);
  expect(turn.requests.map(notesIn)).toEqual([[], ['Pence.'], ['Pence.'], ['Pence.', 'Tabs.']]);
  expect(turn.requests[0].project).toContain('Top.');
});

test('a busy server is tried again with growing waits, and then given up on', async () => {
  vi.useFakeTimers();
  onTestFinished(vi.useRealTimers);
  const start = Date.now();
  const turn = turnOf(Array(30).fill(fail('busy')));
  await Promise.all([expect(turn.done).rejects.toThrow('busy'), vi.runAllTimersAsync()]);
  expect([turn.requests.length, Date.now() - start]).toEqual([7, 31_500]);
});

test('an overflow teaches the real window, and the step is tried again within it', async () => {
  const turn = turnOf([[read('a.txt')], fail('overflow', { window: 4096 })], { files: { 'a.txt': lines(2000) } });
  await turn.done;
  const [, tooLarge, fitted] = turn.requests.map(({ messages }) => JSON.stringify(messages).length / 4);
  expect([tooLarge > 4096, fitted < 3072, turn.messages.at(-1).text]).toEqual([true, true, 'Done.']);
});

test('when nothing can fit, the message gives both numbers and the way out', async () => {
  await expect(turnOf([], { window: 512 }).done).rejects.toThrow(/about \d+ tokens.* is 512\. Raise it\./);
});

test.each(['text', 'thinking'])('a reply whose %s fills the window gives way to its own results', async (part) => {
  const calls = [{ id: 'a', name: 'read_file', arguments: { path: 'a' } }];
  const turn = turnOf([{ [part]: 'word '.repeat(4000), calls }], { files: { a: lines(60) }, window: 4096 });
  await turn.done;
  expect(turn.requests).toHaveLength(2);
  expect(turn.requests[1].messages.at(-1).text).toContain('60: line 60');
});

test('a reply with more calls than the window can name is summarized, and the turn goes on', async () => {
  const turn = turnOf([Array(300).fill(read('missing'))], { window: 4096 });
  await turn.done;
  const sent = turn.requests.at(-1).messages.map(({ text }) => text);
  expect(sent).toEqual([expect.stringContaining('A summary.'), 'THE INSTRUCTION']);
});

test('whatever the model does, each request fits, keeps the instruction, and pairs calls with results', () => {
  const files = { 0: lines(3), 1: lines(200), 2: lines(5000), 3: '日本語のテキスト\n'.repeat(900) };
  const calls = fc.array(
    fc.oneof(
      fc.nat(3).map((name) => read(`${name}`)),
      fc.nat(3000).map((n) => edit('0', 'x'.repeat(n), 'y')),
    ),
    { minLength: 1, maxLength: 6 },
  );
  return fc.assert(
    fc.asyncProperty(
      fc.array(calls, { minLength: 5, maxLength: 25, size: 'max' }),
      fc.constantFrom(3000, 4096, 16_000),
      async (script, window) => {
        const turn = turnOf([...script], { files, window });
        await turn.done;
        for (const { system, messages, tools } of turn.requests) {
          expect(JSON.stringify([system, messages, tools]).length / 4).toBeLessThan(window);
          if (!tools.length) continue;
          expect(messages.filter(({ text }) => text === 'THE INSTRUCTION')).toHaveLength(1);
          const ids = messages.flatMap((message) => message.calls ?? []).map(({ id }) => id);
          expect(messages.flatMap(({ callId }) => callId ?? [])).toEqual([...new Set(ids)]);
        }
      },
    ),
    { numRuns: 25 },
  );
});
