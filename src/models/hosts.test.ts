import { afterEach, expect, test, vi } from 'vitest';
import { serveAnthropic } from '../testing/strict/anthropic.js';
import { serveDeepSeek, serveGemini, serveOpenAi, serveOpenRouter } from '../testing/strict/hosts.js';
import { listModels } from './catalogue';
import { connect } from './connect';

const { signal } = new AbortController();
const tool = (name, parameters = {}, set = 'files') => ({ name, description: 'Does it.', parameters, set });
const READ = [['read_file', { path: 'a' }]];
const realFetch = fetch;

let close = () => {};
afterEach(() => {
  close();
  vi.unstubAllGlobals();
});

/** Whatever `url` says, every request goes to the stand-in. */
async function modelAt(url, serving, { name = undefined, settings = {} } = {}) {
  const host = await serving;
  close = host.close;
  vi.stubGlobal('fetch', (to, options) => realFetch(`http://127.0.0.1:${host.port}${new URL(to).pathname}`, options));
  const server = { name: 'Host', protocol: /anthropic/.test(url) ? 'anthropic' : 'openai', url, key: 'key' };
  const models = await listModels(server, signal);
  const model = await connect({ server, model: models.find((one) => one.name === name) ?? models[0], settings });

  /** A new chat. Each `turn` is a message of the person, and the model's scripted replies to it. */
  function chat(tools = [tool('read_file')]) {
    const request = { system: 'Be brief.', messages: [], tools, isTool: () => true };
    async function turn(...script) {
      host.script.push(...script);
      request.messages.push({ role: 'user', text: 'Go' });
      const replies = [];
      for (const _ of script) {
        const reply = await model.reply(request, signal, () => {});
        const calls = reply.calls.map((call) => ({ ...call, arguments: { path: 'a' } }));
        const results = calls.map(({ id, name }) => ({
          role: 'tool',
          callId: id,
          name,
          text: 'A line.\n'.repeat(200),
        }));
        request.messages.push({ role: 'assistant', ...reply, calls }, ...results);
        replies.push(reply);
      }
      return replies;
    }
    return { request, turn };
  }
  return { host, model, models, chat };
}

const OPENAI = 'https://api.openai.com/v1';
const ANTHROPIC = 'https://api.anthropic.com';

test.each([
  [OPENAI, 0],
  ['https://proxy.example/v1', 1],
])('%s is spoken to through Responses, which stores nothing and gets its reasoning back', async (url, refusals) => {
  const { host, chat } = await modelAt(url, serveOpenAi(), { settings: { thinking: 'high' } });
  const { turn } = chat();
  const [first, second] = await turn(READ, 'It has one line.');
  await turn('Yes.');
  expect(first).toMatchObject({ thinking: 'One step will do.', calls: [{ arguments: '{"path":"a"}' }] });
  expect(second).toMatchObject({ text: 'It has one line.', usage: { input: 1000, cached: 800, output: 30 } });
  const { store, reasoning, tools, input } = host.requests.at(-1);
  expect([store, reasoning.effort, tools[0].strict, host.refusals.length]).toEqual([false, 'high', false, refusals]);
  expect(input.map(({ type, phase, role }) => type ?? phase ?? role).join(' ')).toBe(
    'user reasoning function_call function_call_output reasoning final_answer user',
  );
});

test.each([
  ['gpt-plain', { temperature: 0.2, reasoning: undefined }],
  ['gpt-reasons', { temperature: undefined, reasoning: { effort: 'low', summary: 'auto' } }],
])('%s is sent only the options that it takes', async (name, expected) => {
  const settings = { temperature: 0.2, thinking: 'off' };
  const { host, chat, models } = await modelAt(OPENAI, serveOpenAi(), { name, settings });
  await chat().turn('Hello');
  const [{ temperature, reasoning }] = host.requests;
  expect([{ temperature, reasoning }, models.length]).toEqual([expected, 2]);
});

test('reasoning that another account sealed is left out, and later reasoning is sent again', async () => {
  const { host, chat } = await modelAt(OPENAI, serveOpenAi());
  const { turn } = chat();
  const [{ carry }] = await turn('One.');
  carry.data[0].encrypted_content = 'foreign';
  await turn(READ, 'Two.');
  expect(host.requests.at(-1).input.flatMap(({ id }) => id ?? [])).toEqual(['rs_2']);
});

const EITHER = {
  $defs: { byName: { properties: { kind: { const: 'name' }, name: { type: 'string' } }, required: ['kind', 'name'] } },
  oneOf: [
    { $ref: '#/$defs/byName' },
    { properties: { kind: { const: 'id' }, ids: { type: 'array' } }, required: ['kind', 'ids'] },
  ],
  allOf: [{ properties: { team: { type: 'string' } }, required: ['team'] }, { $ref: '#/allOf/1' }],
};

test.each([
  [OPENAI, serveOpenAi],
  [ANTHROPIC, () => serveAnthropic('key')],
])('%s takes a tool whose schema has alternatives at its top', async (url, serve) => {
  const { host, chat } = await modelAt(url, serve());
  await chat([tool('find', EITHER)]).turn('Hello');
  const [{ description, input_schema, parameters = input_schema }] = host.requests[0].tools;
  expect([host.refusals, description]).toEqual([[], 'Does it. Give kind and name, or kind and ids.']);
  expect(parameters).toMatchObject({
    required: ['team', 'kind'],
    properties: { team: {}, name: {}, ids: { items: {} }, kind: { anyOf: [{ const: 'name' }, { const: 'id' }] } },
  });
});

test.each([
  [OPENAI, 1],
  ['http://localhost/v1', 3],
])('tools past the limit of %s, and one whose schema it refuses, are taught as text', async (url, refusals) => {
  const { host, chat } = await modelAt(url, serveOpenAi());
  const many = Array.from({ length: 140 }, (_, at) => tool(`shop_${at}`, {}, 'mcp-shop'));
  const odd = tool('odd', { properties: { value: { type: 'any' } } }, 'mcp-shop');
  const written = '<tool_call>\n<function=shop_139>\n</function>\n</tool_call>';
  const [reply] = await chat([odd, ...many, tool('load_tools')]).turn(written);
  const [{ tools, instructions }] = host.requests;
  expect([tools.length, tools[0].name, host.refusals.length]).toEqual([128, 'load_tools', refusals]);
  expect(instructions).toMatch(/- odd\(.*- shop_139\(/s);
  expect(reply.calls).toMatchObject([{ name: 'shop_139' }]);
});

test('Claude through OpenRouter reads each request from the cache in the next, in a capped window', async () => {
  const { model, chat } = await modelAt('https://openrouter.ai/api/v1', serveOpenRouter());
  const { turn } = chat();
  const used = [...(await turn(READ, [...READ, ...READ], 'Done.')), ...(await turn('Yes.'))].map(({ usage }) => usage);
  expect(used.map(({ cached }) => cached)).toEqual([0, ...used.slice(0, -1).map(({ input }) => input)]);
  expect(used[0].cost).toBe(used[0].input / 1e6);
  expect(model.info).toMatchObject({ window: 200_000, howToRaiseWindow: expect.stringMatching(/^Raise/) });
});

test.each([
  ['https://api.deepseek.com/v1', 0],
  ['https://proxy.example/v1', 1],
])("DeepSeek at %s gets the reasoning of every reply back, the closing answer's too", async (url, refusals) => {
  const { host, chat } = await modelAt(url, serveDeepSeek());
  const { turn, request } = chat();
  await turn(READ, 'Done.');
  request.messages.push({ role: 'user', text: 'And?' }, { role: 'assistant', text: 'By another model.', calls: [] });
  const [{ usage }] = await turn('Yes.');
  const thoughts = host.requests.at(-1).messages.flatMap(({ reasoning_content }) => reasoning_content ?? []);
  expect([thoughts, host.refusals.length, usage.cached]).toEqual([['Thought 1.', 'Thought 2.', ' '], refusals, 640]);
});

test.each([
  ['GenerateRequestsPerMinutePerProjectPerModel-FreeTier', { kind: 'busy', hints: { retryAfterMs: 48_000 } }],
  ['GenerateRequestsPerDayPerProjectPerModel-FreeTier', { kind: 'refused', message: expect.stringContaining('today') }],
])("Gemini's quota %s is waited for only if it resets soon", async (quota, expected) => {
  const { chat } = await modelAt('https://generativelanguage.googleapis.com/v1beta/openai', serveGemini(quota));
  await expect(chat().turn('Hello')).rejects.toMatchObject(expected);
});

test("after a chat's tools change, Anthropic loses only the thinking from before, and only in that chat", async () => {
  const { host, chat } = await modelAt(ANTHROPIC, serveAnthropic('key'));
  const [changed, other] = [chat(), chat()];
  await other.turn(READ, 'Done.');
  await changed.turn(READ, 'Done.');
  changed.request.tools = [tool('read_file'), tool('grep')];
  await changed.turn(READ, 'Done.');
  expect(host.read.at(-1)).toEqual(['signature-4']);
  await other.turn(READ, 'Done.');
  expect([host.read.at(-1), host.refusals.length]).toEqual([['signature-0', 'signature-1', 'signature-6'], 1]);
});

test('a damaged thinking block is left out with those after it, and the others are still sent', async () => {
  const { host, chat } = await modelAt(ANTHROPIC, serveAnthropic('key'), { settings: { thinking: 'high' } });
  const { turn } = chat();
  const [, { carry }] = await turn(READ, READ, 'Done.');
  carry.data[0].thinking = 'Altered.';
  await turn(READ, 'Done.');
  expect([host.read.at(-1), host.refusals.length]).toEqual([['signature-0', 'signature-3'], 1]);
  expect(host.requests.at(-1).output_config).toEqual({ effort: 'high' });
});

test.each([
  ['https://api.deepseek.com', ['Be brief.\n\nTHE MAP', 'Go']],
  ['http://localhost:8000', ['Be brief.', 'THE MAP\n\n---\n\nGo']],
])('at %s the project comes after the tools, which a chat template puts below the system prompt', async (url, sent) => {
  const { host, chat } = await modelAt(url, serveDeepSeek());
  const { request, turn } = chat();
  request.project = 'THE MAP';
  await turn('Yes.');
  expect(host.requests.at(-1).messages.map(({ content }) => content)).toEqual(sent);
});
