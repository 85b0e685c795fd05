import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { listen } from '../../bin/server.js';
import { connect } from './connect';

const tools = ['read_file', 'write_file'].map((name) => ({
  name,
  description: 'Does it',
  parameters: { type: 'object' },
}));
const request = {
  system: 'Be brief.',
  messages: [{ role: 'user', text: 'Go' }],
  tools,
  isTool: (name) => /_file$/.test(name),
};
const ask = (model, more = {}, signal = new AbortController().signal, onProgress = () => {}) =>
  model.reply({ ...request, ...more }, signal, onProgress);

const sse = (...events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');
const delta = (change, finish_reason = null) => ({ choices: [{ delta: change, finish_reason }] });
const said = (text) => sse(delta({ content: text }), delta({}, 'stop'));
const lines = (...all) => all.map((line) => `${JSON.stringify(line)}\n`).join('');

let close = () => {};
afterEach(() => {
  close();
  vi.unstubAllGlobals();
});

/** An answer is a stream's text, `[status, body, headers]`, or a function of the response. */
async function modelOn(protocol, answers, { settings = {}, key = undefined, listed = {} } = {}) {
  const seen = [];
  const server = await listen(async (incoming, response) => {
    if (incoming.method === 'GET') return response.end();
    const body = await json(incoming);
    if (incoming.url === '/api/show') return response.end(JSON.stringify({ capabilities: ['tools', 'thinking'] }));
    seen.push({ ...body, headers: incoming.headers });
    const answer = answers.shift();
    if (typeof answer === 'function') answer(response);
    else if (typeof answer === 'string') response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer);
    else
      response
        .writeHead(answer[0], { 'content-type': 'application/json', ...answer[2] })
        .end(JSON.stringify(answer[1]));
  });
  close = server.close;
  const target = {
    server: { id: 'a', name: 'Server', protocol, url: `http://127.0.0.1:${server.port}`, key },
    model: { name: 'm', ...listed },
    settings,
  };
  return { model: await connect(target), seen };
}

const plain = ({ calls }) =>
  calls.map(({ name, arguments: input }) => ({
    name,
    arguments: typeof input === 'string' ? JSON.parse(input || '{}') : input,
  }));

describe('any chunking of a stream gives the same calls', () => {
  const asText = (calls) =>
    `<think>Hm…</think>Voilà\n${calls.map((call) => `<tool_call>${JSON.stringify(call)}</tool_call>`).join('\n')}`;
  const STREAMS = {
    'openai, native': (calls, cut) =>
      sse(
        delta({ content: 'Voilà' }),
        ...calls.flatMap(({ name, arguments: input }, index) => [
          delta({ tool_calls: [{ index, id: `c${index}`, function: { name } }] }),
          ...cut(JSON.stringify(input)).map((piece) =>
            delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
          ),
        ]),
        delta({}, 'tool_calls'),
      ),
    'openai, as text': (calls, cut) =>
      sse(...cut(asText(calls)).map((content) => delta({ content })), delta({}, 'stop')).replaceAll('\n', '\r\n'),
    'ollama, native': (calls) =>
      lines(...calls.map((call) => ({ message: { tool_calls: [{ function: call }] } })), {
        message: { content: 'Voilà' },
        done: true,
      }),
    'ollama, as text': (calls, cut) =>
      lines(...cut(asText(calls)).map((content) => ({ message: { content } })), { done: true }),
    'anthropic, native': (calls, cut) =>
      sse(
        { type: 'content_block_start', index: 9, content_block: { type: 'text', text: '' } },
        { type: 'content_block_delta', index: 9, delta: { type: 'text_delta', text: 'Voilà' } },
        ...calls.flatMap(({ name, arguments: input }, index) => [
          { type: 'content_block_start', index, content_block: { type: 'tool_use', id: `c${index}`, name } },
          ...cut(JSON.stringify(input)).map((partial_json) => ({
            type: 'content_block_delta',
            index,
            delta: { type: 'input_json_delta', partial_json },
          })),
        ]),
        { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: {} },
      ),
  };
  const someCalls = fc.array(
    fc.record({ name: fc.constant('write_file'), arguments: fc.record({ content: fc.string({ unit: 'grapheme' }) }) }),
    { minLength: 1, maxLength: 3 },
  );
  const someSizes = fc.oneof(fc.constant([1]), fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 }));
  const cutBy = (sizes) => (whole) => {
    const pieces = [];
    for (let at = 0; at < whole.length; at += pieces.at(-1).length)
      pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]));
    return pieces;
  };

  test.each(Object.entries(STREAMS))('%s', async (name, write) => {
    // A socket would join the chunks again.
    let chunks = [];
    vi.stubGlobal('fetch', async (url) =>
      String(url).endsWith('/show') ? Response.json({}) : new Response(ReadableStream.from(chunks)),
    );
    const model = await connect({
      server: { protocol: name.split(',')[0], url: 'http://localhost' },
      model: { name: 'm' },
      settings: {},
    });
    const property = fc.asyncProperty(someCalls, someSizes, someSizes, async (calls, deltaSizes, byteSizes) => {
      chunks = cutBy(byteSizes)(new TextEncoder().encode(write(calls, cutBy(deltaSizes))));
      const reply = await ask(model);
      expect([reply.text, plain(reply), reply.cutOff]).toEqual(['Voilà', calls, false]);
    });
    await fc.assert(property, {
      numRuns: 20,
      examples: [[[{ name: 'write_file', arguments: { content: 'é😀\n' } }], [1], [1]]],
    });
  });
});

const piece = (more, name, input) => delta({ tool_calls: [{ ...more, function: { name, arguments: input } }] });
const [A, B] = ['a', 'b'].map((path) => ({ name: 'read_file', arguments: { path } }));

test.each([
  [
    'no index and no id',
    [piece({}, 'read_file', '{"path":"a"}'), piece({}, 'read_file', '{"path":'), piece({}, undefined, '"b"}')],
  ],
  [
    'index 0 for each',
    [
      piece({ index: 0, id: 'x' }, 'read_file', '{"path":"a"}'),
      piece({ index: 0, id: 'y' }, 'read_file', { path: 'b' }),
    ],
  ],
  [
    'one id for both',
    [
      piece({ index: 0, id: 'x' }, 'read_file', '{"path":"a"}'),
      piece({ index: 1, id: 'x' }, 'read_file', '{"path":"b"}'),
    ],
  ],
  [
    'pieces in turns',
    [
      piece({ index: 0 }, 'read_', ''),
      piece({ index: 1 }, 'read_file', '{"path"'),
      piece({ index: 0 }, 'file', '{"path":"a"}'),
      piece({ index: 1 }, 'read_file', ':"b"}'),
    ],
  ],
  [
    'an empty object first, and a call sent again at its end',
    [
      piece({ index: 0, id: 'x' }, 'read_file', '{}'),
      piece({ index: 0 }, undefined, '{"path":"a"}'),
      piece({ index: 0, id: 'x' }, 'read_file', '{"path":"a"}'),
      piece({ index: 1, id: 'y' }, 'read_file', '{"path":"b"}'),
      piece({ index: 1 }, undefined, '{"path":"b"}'),
    ],
  ],
  [
    'faults in their JSON',
    [piece({ index: 0 }, 'read_file', "{'path': 'a'}"), piece({ index: 1 }, 'read_file', '{"path":"b",}')],
  ],
  [
    'one of them in the text too',
    [
      delta({ content: `<tool_call>${JSON.stringify(A)}</tool_call><tool_call>${JSON.stringify(B)}</tool_call>` }),
      piece({}, 'read_file', '{"path":"a"}'),
    ],
  ],
])('two calls are told apart with %s', async (_, deltas) => {
  const { model } = await modelOn('openai', [sse(...deltas, delta({}, 'stop'))]);
  const reply = await ask(model);
  expect(plain(reply)).toEqual([A, B]);
  expect(new Set(reply.calls.map(({ id }) => id)).size).toBe(2);
});

test('the token limit drops only the call that it cut', async () => {
  const { model } = await modelOn('openai', [
    sse(
      piece({ index: 0 }, 'read_file', '{"path":"a"}'),
      piece({ index: 1 }, 'write_file', '{"content":"f() {}'),
      delta({}, 'length'),
    ),
  ]);
  const reply = await ask(model);
  expect([plain(reply), reply.cutOff]).toEqual([[A], true]);
});

test('a server that does not stream is understood', async () => {
  const { model } = await modelOn('openai', [
    [200, { choices: [{ message: { content: 'Hello' } }], usage: { prompt_tokens: 9, completion_tokens: 1 } }],
  ]);
  expect(await ask(model)).toMatchObject({ text: 'Hello', usage: { input: 9, output: 1 } });
});

const error = (message, more = {}) => ({ error: { message, ...more } });

test.each([
  ['openai', [400, error('Model is out of memory')], 'refused', 'out of memory', {}],
  [
    'openai',
    [
      400,
      {
        object: 'error',
        message: "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens",
      },
    ],
    'overflow',
    'maximum',
    { window: 4096, promptTokens: 5000 },
  ],
  [
    'openai',
    [500, error('the request exceeds the available context size', { n_prompt_tokens: 6000, n_ctx: 2048 })],
    'overflow',
    'exceeds',
    { window: 2048, promptTokens: 6000 },
  ],
  [
    'openai',
    [
      200,
      {
        error:
          'Trying to keep the first 5100 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens',
      },
    ],
    'overflow',
    'Trying',
    { window: 4096, promptTokens: 5100 },
  ],
  [
    'openai',
    sse(error('Cannot truncate prompt with n_keep (5100) >= n_ctx (4096)')),
    'overflow',
    'n_keep',
    { window: 4096, promptTokens: 5100 },
  ],
  [
    'openai',
    [
      400,
      error(
        "This model's maximum context length is 4096 tokens. However, you requested 512 output tokens and your prompt contains at least 3585 input tokens",
      ),
    ],
    'overflow',
    'maximum',
    { window: 4096, promptTokens: 3585 },
  ],
  ['openai', sse(error('Reached context length of 4096 tokens with model')), 'overflow', 'Reached', { window: 4096 }],
  ['openai', sse(delta({ content: 'Hel' }, 'abort')), 'connection', 'lost', {}],
  ['openai', [429, error('Slow down'), { 'retry-after': '2' }], 'busy', 'Slow down', { retryAfterMs: 2000 }],
  ['openai', [429, error('No money', { code: 'insufficient_quota' })], 'refused', 'No money', {}],
  ['openai', [400, [error('Bad thing')]], 'refused', 'Bad thing', {}],
  ['openai', [401, error('Wrong key sk-secret')], 'refused', 'Wrong key [key]', {}],
  ['openai', sse(delta({ content: 'Hel' }), error('Provider failed', { code: 502 })), 'busy', 'Provider failed', {}],
  ['openai', sse(delta({ content: 'Hel' })), 'connection', 'lost', {}],
  ['openai', `${sse(delta({ content: 'Hel' }))}data: {"cho\n\n`, 'connection', 'lost', {}],
  ['openai', (response) => response.destroy(), 'connection', 'failed', {}],
  ['ollama', [400, { error: 'the input length exceeds the context length' }], 'overflow', 'input length', {}],
  ['ollama', [500, { error: 'model requires more system memory (9 GiB) than is available' }], 'refused', '9 GiB', {}],
  ['ollama', lines({ message: { content: 'Hel' } }, { error: 'runner stopped' }), 'busy', 'runner stopped', {}],
  ['ollama', lines({ message: { content: 'Hel' } }), 'connection', 'lost', {}],
  [
    'anthropic',
    [400, error('prompt is too long: 210000 tokens > 200000 maximum')],
    'overflow',
    'too long',
    { window: 200_000, promptTokens: 210_000 },
  ],
  ['anthropic', [529, error('Overloaded')], 'busy', 'Overloaded', {}],
  ['anthropic', sse({ type: 'error', ...error('Overloaded', { type: 'overloaded_error' }) }), 'busy', 'Overloaded', {}],
])('a failure is classified after one attempt: %s, %j', async (protocol, answer, kind, words, hints) => {
  const { model, seen } = await modelOn(protocol, [answer], { key: 'sk-secret' });
  const failure = await ask(model).catch((thrown) => thrown);
  expect([failure.kind, failure.hints, failure.message, seen.length]).toEqual([
    kind,
    hints,
    expect.stringContaining(words),
    1,
  ]);
});

test.each(['openai', 'ollama', 'anthropic'])('Stop rejects with its reason while %s is silent', async (protocol) => {
  const stop = new AbortController();
  const { model } = await modelOn(protocol, [() => stop.abort('stopped')]);
  await expect(ask(model, {}, stop.signal)).rejects.toBe('stopped');
});

test('progress shows prose and thinking, and only the name of a call', async () => {
  const stop = new AbortController();
  const start = sse(
    delta({ content: '<think>Hm.</think>Writing.\n<tool_call>{"name":"write_file","arguments":{"content":"abc' }),
  );
  const { model } = await modelOn('openai', [(response) => response.write(start)]);
  const progress = await ask(model, {}, stop.signal, (now) => stop.abort(now)).catch((reason) => reason);
  expect(progress).toEqual({ text: 'Writing.', thinking: 'Hm.', calling: 'write_file' });
});

test.each(['openai', 'ollama', 'anthropic'])('a key does not follow a redirect from %s', async (protocol) => {
  const { model, seen } = await modelOn(protocol, [[307, {}, { location: '/elsewhere' }], said('Hello')], {
    key: 'sk-secret',
  });
  await expect(ask(model)).rejects.toThrow();
  expect(seen).toHaveLength(1);
});

const history = (carry = undefined) => ({
  messages: [
    ...request.messages,
    {
      role: 'assistant',
      text: '',
      thinking: 'Hm.',
      calls: [
        { id: '1', ...A },
        { id: '2', ...B },
      ],
      carry,
    },
    {
      role: 'tool',
      callId: '1',
      name: 'read_file',
      text: 'one',
      images: [{ mediaType: 'image/png', data: 'iVBORw0K' }],
    },
    { role: 'tool', callId: '2', name: 'read_file', text: 'two' },
    { role: 'user', text: 'Go on' },
  ],
});
const roles = ({ messages }) => messages.map(({ role }) => role).join(' ');

test('a server that refuses tools is taught the text format from then on', async () => {
  const refusal = [400, error('"auto" tool choice requires --enable-auto-tool-choice')];
  const { model, seen } = await modelOn('openai', [refusal, said('READ: a'), said('Done')]);
  expect(plain(await ask(model))).toEqual([A]);
  await ask(model, history());
  expect([seen[2].tools, roles(seen[2])]).toEqual([undefined, 'system user assistant user']);
  expect(seen[2].messages[0].content).toContain('- read_file(): Does it');
  expect(model.info.overhead).toBeGreaterThan(0);
});

test.each([
  ['System role not supported', 'user assistant tool tool assistant user', '1 2'],
  ['This model only supports single tool-calls at once!', 'system user assistant tool assistant tool user', '1 2'],
  [
    'Tool call IDs should be alphanumeric strings with length 9!',
    'system user assistant tool tool user',
    'c00000000 c00000001',
  ],
  ['Unknown filter: safe', 'system user assistant user', ''],
])('a chat template that fails with "%s" gets a plainer conversation', async (words, expected, ids) => {
  const { model, seen } = await modelOn('openai', [[500, error(`Jinja Exception: ${words}`)], said('Done')]);
  await ask(model, history());
  const { messages } = seen[1];
  const called = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  const answered = messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  expect([roles(seen[1]), called.join(' '), answered.join(' ')]).toEqual([expected, ids, ids]);
  expect(messages[0].content).toMatch(/^Be brief/);
});

test('a server that knows only functions gets one call in each message', async () => {
  const answer = sse(delta({ function_call: { name: 'read_file', arguments: '{"path":"a"}' } }, 'function_call'));
  const { model, seen } = await modelOn('openai', [
    [400, error('Unrecognized request argument supplied: tools')],
    answer,
  ]);
  expect(plain(await ask(model, history()))).toEqual([A]);
  expect([seen[1].functions.length, roles(seen[1])]).toEqual([
    2,
    'system user assistant function assistant function user',
  ]);
});

test('an option that the server refuses by name is left out, once', async () => {
  const refusal = [400, error("'temperature' is not supported")];
  const { model, seen } = await modelOn('openai', [refusal, refusal], {
    settings: { temperature: 0.2, longestReply: 99 },
  });
  await expect(ask(model)).rejects.toThrow('temperature');
  expect(seen.map((body) => [body.temperature, body.max_tokens])).toEqual([
    [0.2, 99],
    [undefined, 99],
  ]);
});

test('thinking and signatures go back to the server that sent them, and images follow the last result', async () => {
  const signed = sse(
    delta({ reasoning_content: 'Hm.' }),
    piece({ extra_content: { signature: 's' } }, 'read_file', '{}'),
    delta({}, 'stop'),
  );
  vi.stubGlobal('createImageBitmap', async () => ({ width: 1, height: 1, close() {} }));
  const { model, seen } = await modelOn('openai', [signed, said('Done'), said('Done')], { listed: { vision: true } });
  const { carry } = await ask(model);
  await ask(model, history(carry));
  await ask(model, history({ ...carry, protocol: 'another' }));
  expect(seen[1].messages[2]).toMatchObject({
    reasoning_content: 'Hm.',
    tool_calls: [{ extra_content: { signature: 's' } }, { id: '2' }],
  });
  expect(JSON.stringify(seen[2])).not.toMatch(/Hm\.|signature/);
  expect([roles(seen[1]), seen[1].messages[5].content[1].image_url.url]).toEqual([
    'system user assistant tool tool user user',
    'data:image/png;base64,iVBORw0K',
  ]);
  expect(Object.keys(seen[0].headers).filter((name) => /stainless|authorization/.test(name))).toEqual([]);
});

test('Ollama is told never to truncate, and is asked for text once after it has lost a call', async () => {
  const done = (more) => lines({ done: true, prompt_eval_count: 100, eval_count: 40, ...more });
  const hello = done({ message: { content: 'Hello' } });
  const { model, seen } = await modelOn('ollama', [done(), hello, hello], {
    settings: { window: 9000, thinking: 'off' },
  });
  for (let step = 0; step < 3; step++) await ask(model, history());
  expect(seen.map((body) => body.tools?.length)).toEqual([2, undefined, 2]);
  expect(seen[0]).toMatchObject({
    truncate: false,
    shift: false,
    think: false,
    keep_alive: '60m',
    options: { num_ctx: 9000 },
  });
  expect(seen[0].messages[2]).toMatchObject({ thinking: 'Hm.', tool_calls: [{ function: A }, { function: B }] });
  expect(seen[0].messages[3].content).toContain('cannot see images');
});

test.each([
  ['openai', ({ temperature, max_tokens }) => [temperature, max_tokens]],
  ['anthropic', ({ temperature, max_tokens }) => [temperature, max_tokens]],
  ['ollama', ({ options }) => [options.temperature, options.num_predict]],
])("%s gets a request's temperature and longest reply, unless the person set them", async (protocol, sampling) => {
  const sent = async (settings) => {
    const { model, seen } = await modelOn(protocol, [[400, error('No')]], { settings });
    await ask(model, { temperature: 0, longestReply: 500 }).catch(close);
    return sampling(seen[0]);
  };
  expect(await sent({})).toEqual([0, 500]);
  expect(await sent({ temperature: 0.7, longestReply: 99 })).toEqual([0.7, 99]);
});

test('a model that works directly still takes tools, in the form that its server accepts', async () => {
  const answers = [[400, error('This model does not support tools')], said('READ: a')];
  const { model, seen } = await modelOn('openai', answers, { settings: { calls: 'direct' } });
  expect(plain(await ask(model))).toEqual([A]);
  expect(seen.map((body) => body.tools?.length)).toEqual([2, undefined]);
});

test('an image that cannot be decoded is left out, so that the chat can go on', async () => {
  vi.stubGlobal('createImageBitmap', () => Promise.reject(new Error('Damaged')));
  const { model, seen } = await modelOn('openai', [said('Done')], { listed: { vision: true } });
  await ask(model, history());
  expect([roles(seen[0]), seen[0].messages[3].content]).toEqual([
    'system user assistant tool tool user',
    expect.stringContaining('damaged'),
  ]);
});

test('Ollama is sent the level of thinking, or only a switch if it is too old for levels', async () => {
  const refusal = [400, { error: 'think value "low" is not supported for this model' }];
  const answers = [refusal, lines({ message: { content: 'Hello' }, done: true })];
  const { model, seen } = await modelOn('ollama', answers, { settings: { thinking: 'low' } });
  await ask(model);
  expect(seen.map(({ think }) => think)).toEqual(['low', true]);
});

test("llama.cpp's progress through the part of a request that it has not cached is shown", async () => {
  const stop = new AbortController();
  const progress = sse({ ...delta({}), prompt_progress: { total: 1400, cache: 1000, processed: 1100 } });
  const { model, seen } = await modelOn('openai', [(response) => response.write(progress)], {
    listed: { reportsProgress: true },
  });
  const status = await ask(model, {}, stop.signal, (now) => stop.abort(now.status)).catch((reason) => reason);
  expect([seen[0].return_progress, status]).toEqual([true, 'Reading the request, 25%']);
});
