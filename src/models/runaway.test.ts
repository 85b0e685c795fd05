import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { connect } from './connect';
import { surplusOf } from './runaway';

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** A server that sends `deltaAt(0)`, `deltaAt(1)`… 100 ms apart, `count` in all, after `silence` ms. */
async function replyTo(deltaAt, { count = 1000, silence = 0, url = 'http://localhost', settings = {}, ...more } = {}) {
  const seen = { sent: 0, statuses: new Set(), body: undefined };
  const event = (delta, finish_reason) =>
    new TextEncoder().encode(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
  vi.stubGlobal('fetch', async (_, { signal, body }) => {
    seen.body = JSON.parse(body);
    async function* events() {
      await new Promise((resolve) => setTimeout(resolve, silence));
      for (; seen.sent < count; seen.sent++) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        signal.throwIfAborted();
        yield event(deltaAt(seen.sent));
      }
      yield event({}, 'stop');
    }
    return new Response(ReadableStream.from(events()));
  });
  const model = await connect({ server: { protocol: 'openai', url }, model: { name: 'm' }, settings });
  const tools = [{ name: 'write_file', description: '', parameters: {} }];
  const request = { system: '', messages: [], tools, isTool: () => true, ...more };
  let reply;
  const replying = model.reply(request, new AbortController().signal, ({ status }) => seen.statuses.add(status));
  replying.then(
    (result) => (reply = result),
    (error) => (reply = { error }),
  );
  while (!reply) await vi.advanceTimersByTimeAsync(100);
  return { ...seen, reply };
}

const PHRASE = 'Wait, I should look at the total once more. ';
const call = (index, name, input) => ({ tool_calls: [{ index, function: { name, arguments: input } }] });
const lettersOf = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
const musing = (at) => `Perhaps ${lettersOf(at)} rounds the other way. `;

test.each([
  ['its thinking', () => ({ reasoning_content: PHRASE }), 0],
  ['thinking that counts', (at) => ({ reasoning_content: `Try ${at}: ${PHRASE}` }), 0],
  ['thinking in tags', (at) => ({ content: at ? PHRASE : '<think>' }), 0],
  ['its text', () => ({ content: PHRASE }), 0],
  ['the arguments of a call', (at) => (at ? call(0, undefined, PHRASE) : call(0, 'write_file', '{"content":"')), 0],
  ['its calls', (at) => call(at, 'write_file', `{"content":"${PHRASE}"}`), 1],
])('a reply that repeats itself in %s is ended', async (_, deltaAt, calls) => {
  const { reply, sent } = await replyTo(deltaAt);
  expect([reply.runaway, reply.cutOff, reply.calls.length]).toEqual(['repetition', true, calls]);
  expect([sent < 120, reply.text.length < 200]).toEqual([true, true]);
});

test.each([
  ['a table whose rows differ in a number', (at) => ({ content: `| row ${at} | the same words |\n` }), 300],
  ['a run of equal lines that is soon over', () => ({ content: '0,0,0\n'.repeat(1000) }), 10],
])('%s is no loop', async (_, deltaAt, count) => {
  expect((await replyTo(deltaAt, { count })).reply).toMatchObject({ cutOff: false });
});

test('whatever is repeated often enough is found, and one copy of it is kept', () => {
  fc.assert(
    fc.property(fc.string(), fc.string({ minLength: 1, maxLength: 500, size: 'max' }), (start, passage) => {
      const text = start + passage.repeat(4 + Math.ceil(2000 / passage.length));
      expect(text.length - surplusOf(text)).toBeLessThanOrEqual(start.length + passage.length);
    }),
  );
});

test.each([
  [{ settings: { thinking: 'low' } }, 'thinking'],
  [{ settings: { thinking: 'high' } }, undefined],
  [{ settings: { thinking: 'high' }, withoutThinking: true }, 'thinking'],
  [{ settings: { thinking: 'low' }, url: 'https://host.example' }, undefined],
])('only a local model has a budget for thinking, by its level: %j', async (options, runaway) => {
  const { reply, body } = await replyTo((at) => ({ reasoning_content: musing(at) }), { count: 200, ...options });
  expect([reply.runaway, reply.thinking.startsWith(musing(0))]).toEqual([runaway, true]);
  expect(body.reasoning_effort).toBe(options.withoutThinking ? 'none' : options.settings.thinking);
});

test.each([
  [
    { silence: 5000, system: 'word '.repeat(1440) },
    ['The server is reading the request, about 2,000 new tokens', undefined],
  ],
  [{ silence: 5000, system: 'Be brief.' }, [undefined]],
  [{ silence: 0, system: 'word '.repeat(1440) }, [undefined]],
])('a server that is silent after a long request is said to be reading it (%#)', async (options, expected) => {
  const { statuses } = await replyTo(() => ({ content: 'Hello' }), { count: 30, ...options });
  expect([...statuses]).toEqual(expected);
});
