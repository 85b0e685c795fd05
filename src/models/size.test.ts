import { afterEach, expect, test, vi } from 'vitest';
import { listModels } from './catalogue';
import { connect } from './connect';

afterEach(() => vi.unstubAllGlobals());

const ollama = (parameter_size, model_info = {}) => [
  'ollama',
  { '/api/tags': { models: [{ name: 'tiny:1b', details: { parameter_size } }] }, '/api/show': { model_info } },
];
const lmStudio = (params_string) => [
  'lmstudio',
  { '/api/v1/models': { models: [{ key: 'tiny-1b', type: 'llm', params_string }] } },
];
const llamaCpp = (n_params) => ['openai', { '/models': { data: [{ id: 'tiny-1b', meta: { n_params } }] } }];

test.each([
  [...ollama('3.1B'), undefined, true],
  [...ollama('494.03M'), undefined, true],
  [...ollama('7B'), undefined, false],
  [...ollama(''), undefined, false],
  [...ollama('', { 'general.parameter_count': 3e9 }), undefined, true],
  [...lmStudio('4B'), undefined, true],
  [...lmStudio('26B-A4B'), undefined, false],
  [...lmStudio('8x3B'), undefined, false],
  [...lmStudio(null), undefined, false],
  [...llamaCpp(1.7e9), undefined, true],
  [...llamaCpp(undefined), undefined, false],
  [...llamaCpp(1.7e9), 'tools', false],
  [...llamaCpp(1.7e9), 'text', false],
  [...llamaCpp(70e9), 'direct', true],
])('%s that answers %j, with Tool calls %s, works directly: %s', async (protocol, answers, calls, direct) => {
  vi.stubGlobal('fetch', async (url) => Response.json(answers[new URL(url).pathname] ?? {}));
  const server = { protocol, url: 'http://localhost' };
  const [model] = await listModels(server, new AbortController().signal);
  expect((await connect({ server, model, settings: { calls } })).info.direct).toBe(direct);
});

test.each([
  [{ supports_tools: true, supports_tool_calls: true }, true],
  [{ supports_tools: true }, true],
  [{ supports_tools: true, supports_tool_calls: false }, false],
])("llama.cpp's tools are used only if its template keeps the model's calls: %j", async (chat_template_caps, tools) => {
  const answers = { '/models': { data: [{ id: 'm', owned_by: 'llamacpp' }] }, '/props': { chat_template_caps } };
  vi.stubGlobal('fetch', async (url) => Response.json(answers[new URL(url).pathname]));
  const server = { protocol: 'openai', url: 'http://localhost' };
  expect(await listModels(server, new AbortController().signal)).toMatchObject([{ tools }]);
});
