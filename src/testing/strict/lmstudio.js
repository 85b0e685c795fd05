// A stand-in for LM Studio, with the rules of its documentation and its bug tracker.
import { json } from 'node:stream/consumers';
import { listen } from '../../../bin/server.js';
import { allowPage, answer, streamChat } from './wire.js';

const MODELS = ['qwen/qwen3-8b', 'google/gemma-3-12b'];

/**
 * No model is loaded at first, and its memory holds one. It loads with at most `largestWindow`; `loaded` has the window
 * by model. A reply in `script` is a string, or a list of [name, input] calls.
 */
export async function serveLmStudio({ largestWindow = 12_000 } = {}) {
  const server = { script: [], closing: 'Done.', requests: [], refusals: [], loaded: {} };

  function faultIn({ model, messages, tools = [], tool_choice }) {
    if (!MODELS.includes(model)) return `Invalid model identifier "${model}"`;
    if (tool_choice && typeof tool_choice !== 'string') return "Invalid tool_choice type: 'object'";
    if (tools.some(({ function: { parameters } }) => parameters?.type !== 'object' || !parameters.properties))
      return 'Invalid tool parameters';
    const images = messages.flatMap(({ content }) => content).flatMap((part) => part?.image_url?.url ?? []);
    if (images.some((url) => !/^data:image\/(png;base64,iVBOR|jpeg;base64,\/9j\/)/.test(url)))
      return "'url' field must be a base64 encoded image.";
    const sent = JSON.stringify([messages, tools], (key, value) => (key === 'image_url' ? undefined : value));
    const [tokens, window] = [Math.ceil(sent.length / 4), server.loaded[model]];
    if (tokens >= window) return `Cannot truncate prompt with n_keep (${tokens}) >= n_ctx (${window})`;
  }

  function chat(response, body) {
    server.loaded[body.model] ??= 4096;
    const fault = faultIn(body);
    if (!fault) {
      server.requests.push(body);
      return streamChat(response, server.script.shift() ?? server.closing, { id: server.requests.length });
    }
    server.refusals.push(fault);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`event: error\ndata: ${JSON.stringify({ error: { message: fault } })}\n\n`);
  }

  function load(response, { model, context_length }) {
    if (Object.keys(server.loaded).length) {
      const message = `Failed to load LLM '${model}': Model loading was stopped due to insufficient system resources.`;
      return answer(response, 500, { error: { type: 'model_load_failed', message } });
    }
    server.loaded[model] = Math.min(context_length, largestWindow);
    answer(response, 200, { type: 'llm', instance_id: model, status: 'loaded' });
  }

  function unload(response, { instance_id }) {
    delete server.loaded[instance_id];
    answer(response, 200, { instance_id });
  }

  const entryOf = (key) => ({
    key,
    type: 'llm',
    max_context_length: 32_768,
    loaded_instances: server.loaded[key] ? [{ id: key, config: { context_length: server.loaded[key] } }] : [],
    capabilities: { trained_for_tool_use: true, vision: true },
  });

  const posts = { '/v1/chat/completions': chat, '/api/v1/models/load': load, '/api/v1/models/unload': unload };
  const listening = await listen(async (request, response) => {
    const { method, url } = request;
    allowPage(request, response);
    if (method === 'POST' && posts[url]) return posts[url](response, await json(request));
    if (method !== 'GET' || url !== '/api/v1/models')
      return answer(response, 200, { error: `Unexpected endpoint or method. (${method} ${url})` });
    const embedding = { key: 'nomic-text', type: 'embedding', loaded_instances: [] };
    answer(response, 200, { models: [embedding, ...MODELS.map(entryOf)] });
  });
  return Object.assign(server, listening);
}
