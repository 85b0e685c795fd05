// Stand-ins for the hosts that speak OpenAI's protocols, with the rules of their documentation and their users' reports.
import { json } from 'node:stream/consumers';
import { listen } from '../../../bin/server.js';
import { allowPage, answer, inPieces, streamChat } from './wire.js';

/** A route returns the words of its refusal, or else answers with `next()`: a string, or a list of [name, input] calls. */
async function serveHost(models, routes) {
  const server = { script: [], closing: 'Done.', requests: [], refusals: [] };
  const listening = await listen(async (request, response) => {
    allowPage(request, response);
    if (request.method !== 'POST') return answer(response, 200, { data: models });
    const body = await json(request);
    const route = routes[request.url.split('/').at(-1)];
    const next = () => {
      server.requests.push(body);
      return server.script.shift() ?? server.closing;
    };
    const message = route ? route(body, { response, next, id: server.requests.length + 1 }) : 'No such route';
    if (!message) return;
    server.refusals.push(message);
    answer(response, route ? 400 : 404, { error: { message, type: 'invalid_request_error' } });
  });
  return Object.assign(server, listening);
}

function toolsFault(tools) {
  if (tools.length > 128)
    return `Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length ${tools.length} instead.`;
  for (const { name, parameters } of tools) {
    const invalid = `Invalid schema for function '${name}'`;
    if (parameters.type !== 'object' || ['oneOf', 'anyOf', 'allOf', 'enum', 'not'].some((key) => key in parameters))
      return `${invalid}: schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.`;
    const properties = Object.values(parameters.properties);
    if (properties.some(({ type, items }) => type === 'array' && !items))
      return `${invalid}: array schema missing items.`;
    if (properties.some(({ type }) => type === 'any'))
      return `${invalid}: 'any' is not valid under any of the given schemas.`;
  }
}

function inputFault({ input, store }) {
  for (const [at, item] of input.entries()) {
    if (item.id && store === false && !item.encrypted_content)
      return `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`;
    if (item.type === 'reasoning') {
      const after = input[at + 1];
      if (!item.summary) return `Missing required parameter: 'input[${at}].summary'.`;
      if (item.encrypted_content !== `sealed-${item.id}`)
        return `The encrypted content for item ${item.id} could not be verified.`;
      if (after?.type !== 'function_call' && after?.role !== 'assistant')
        return `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
    }
    const isAnswer = ({ type, call_id }) => type === 'function_call_output' && call_id === item.call_id;
    if (item.type === 'function_call' && !input.some(isAnswer))
      return `No tool output found for function call ${item.call_id}.`;
  }
}

function streamResponse(body, { response, next, id }) {
  const reply = next();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type, data) =>
    response.write(`event: response.${type}\ndata: ${JSON.stringify({ type: `response.${type}`, ...data })}\n\n`);
  let output_index = 0;
  const item = (whole, kind, text) => {
    send('output_item.added', { output_index, item: { ...whole, arguments: '', encrypted_content: undefined } });
    for (const delta of inPieces(text)) send(`${kind}.delta`, { output_index, delta });
    send('output_item.done', { output_index: output_index++, item: whole });
  };
  if (body.model === 'gpt-reasons') {
    const text = body.reasoning?.summary ? 'One step will do.' : '';
    const encrypted_content = body.include?.includes('reasoning.encrypted_content') ? `sealed-rs_${id}` : null;
    const summary = text ? [{ type: 'summary_text', text }] : [];
    item({ type: 'reasoning', id: `rs_${id}`, summary, encrypted_content }, 'reasoning_summary_text', text);
  }
  if (typeof reply === 'string')
    item({ type: 'message', id: `msg_${id}`, phase: 'final_answer' }, 'output_text', reply);
  else {
    for (const [at, [name, input]] of reply.entries()) {
      const call = { id: `fc_${id}_${at}`, call_id: `call_${id}_${at}`, name, arguments: JSON.stringify(input) };
      item({ type: 'function_call', ...call }, 'function_call_arguments', call.arguments);
    }
  }
  send('completed', {
    response: { usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 800 }, output_tokens: 30 } },
  });
  response.end();
}

/** `gpt-reasons` always reasons, and `gpt-plain` cannot. */
export const serveOpenAi = () =>
  serveHost([{ id: 'gpt-reasons' }, { id: 'gpt-plain' }, { id: 'sora-2' }], {
    completions: ({ model }) =>
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
    responses(body, exchange) {
      const { model, tools = [], reasoning = {}, include, temperature } = body;
      const unsupported = (name) => `Unsupported parameter: '${name}' is not supported with this model.`;
      if (model === 'gpt-plain') {
        if (include?.length) return 'Encrypted content is not supported with this model.';
        if (Object.keys(reasoning).length) return unsupported(`reasoning.${Object.keys(reasoning)[0]}`);
      } else if (temperature !== undefined) return unsupported('temperature');
      if (reasoning.effort === 'none') return `Unsupported value: 'none' is not supported with the '${model}' model.`;
      return toolsFault(tools) ?? inputFault(body) ?? streamResponse(body, exchange);
    },
  });

/** It caches only what ends at a mark, and bills a millionth of a dollar for a token, or a tenth of that from the cache. */
export function serveOpenRouter() {
  const cache = new Set();
  const model = { id: 'anthropic/claude-test', context_length: 1_000_000, supported_parameters: ['tools'] };
  return serveHost([model], {
    completions({ messages, tools }, { response, next, id }) {
      const unmarked = messages.map(({ content, cache_control, ...rest }) => ({
        ...rest,
        text: content[0]?.text ?? content,
      }));
      const upTo = (count) => JSON.stringify([tools, unmarked.slice(0, count)]);
      const isMarked = ({ cache_control, content }) => cache_control ?? content[0]?.cache_control;
      const marked = messages.flatMap((message, at) => (isMarked(message) ? upTo(at + 1) : []));
      if (marked.length > 4) return 'A maximum of 4 blocks with cache_control may be provided.';
      const [all, cached_tokens] = [upTo(), marked.findLast((one) => cache.has(one)) ?? ''].map(
        ({ length }) => length >> 2,
      );
      for (const prefix of marked) cache.add(prefix);
      const cost = (all - 0.9 * cached_tokens) / 1e6;
      const usage = { prompt_tokens: all, completion_tokens: 30, prompt_tokens_details: { cached_tokens }, cost };
      streamChat(response, next(), { id, usage });
    },
  });
}

export const serveDeepSeek = () =>
  serveHost([{ id: 'deepseek-test' }], {
    completions({ messages, tools }, { response, next, id }) {
      if (tools && messages.some(({ role, reasoning_content }) => role === 'assistant' && !reasoning_content))
        return 'The `reasoning_content` in the thinking mode must be passed back to the API.';
      const usage = { prompt_tokens: 1000, completion_tokens: 30, prompt_cache_hit_tokens: 640 };
      streamChat(response, next(), { id, usage, first: { reasoning_content: `Thought ${id}.` } });
    },
  });

/** Its quota, named by `quotaId`, is always used up. */
export const serveGemini = (quotaId) =>
  serveHost([{ id: 'gemini-test' }], {
    completions(_, { response }) {
      const details = [
        { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '47s' },
      ];
      const message = 'You exceeded your current quota, please check your plan and billing details.';
      answer(response, 429, [{ error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details } }]);
    },
  });
