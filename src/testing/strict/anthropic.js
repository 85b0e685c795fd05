// A stand-in for Anthropic that refuses what its documentation says the real one refuses.
import { json } from 'node:stream/consumers';
import { listen } from '../../../bin/server.js';
import { allowPage, answer, inPieces } from './wire.js';

function anthropicFault({ max_tokens, temperature, thinking, system = [], tools = [], messages }) {
  if (!(max_tokens > 0 && max_tokens <= 64_000)) return 'max_tokens: out of range';
  if (temperature !== undefined) return '`temperature` is deprecated for this model.';
  if (thinking?.budget_tokens) return '"thinking.type.enabled" is not supported for this model.';
  if (tools.some(({ input_schema }) => input_schema?.type !== 'object')) return 'tools: input_schema must be an object';
  const combined = tools.findIndex(({ input_schema: schema }) => schema.oneOf ?? schema.anyOf ?? schema.allOf);
  if (combined >= 0)
    return `tools.${combined}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`;
  const blocks = messages.flatMap(({ content }) => content);
  if ([...system, ...tools, ...blocks].filter((block) => block.cache_control).length > 4)
    return 'A maximum of 4 blocks with cache_control may be provided.';
  if (blocks.some(({ type, text }) => type === 'text' && !text.trim())) return 'text content blocks must be non-empty';
  if (messages[0].role !== 'user' || messages.at(-1).role !== 'user')
    return 'messages must start and end with the user';
  let waiting = [];
  for (const { content } of messages) {
    if (!content.length) return 'all messages must have non-empty content';
    const results = content.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
    const leading = content.slice(0, waiting.length).map((block) => block.tool_use_id);
    if (`${results}` !== `${waiting}` || `${leading}` !== `${waiting}`)
      return 'tool_use ids were found without tool_result blocks immediately after';
    waiting = content.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    if (waiting.some((id) => !/^[\w-]+$/.test(id))) return 'tool_use.id: String should match pattern';
  }
}

/** What a thinking block is bound to: all that was sent before its reply, but for cache marks and other thinking. */
const prefixOf = ({ system, tools, messages }, count) =>
  JSON.stringify([system, tools, messages.slice(0, count)], (key, value) => {
    if (key === 'cache_control') return undefined;
    return Array.isArray(value) ? value.filter((block) => block?.type !== 'thinking') : value;
  });

/** The signatures of the blocks that the model gets to read, or else a `fault`. */
function checkThinking(body, headers, signed) {
  const binding = body.thinking?.block_binding;
  if (binding && !headers['anthropic-beta']?.includes('thinking-binding-controls-2026-08-01'))
    return { fault: 'thinking.adaptive.block_binding: Extra inputs are not permitted' };
  const read = [];
  for (const [index, { content }] of body.messages.entries()) {
    for (const { thinking, signature } of content.filter(({ type }) => type === 'thinking')) {
      const issued = signed.get(signature);
      const invalid = `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block`;
      if (issued?.thinking !== thinking) return { fault: invalid };
      if (issued.prefix === prefixOf(body, index) && issued.previous === read.at(-1)) read.push(signature);
      else if (binding?.prefix_mismatch_behavior !== 'drop_block') {
        const cure = 'Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".';
        return { fault: `${invalid}. The block is bound to a different conversation. ${cure}` };
      }
    }
  }
  return { read };
}

/** A reply in `script` is a string or a list of [name, input] calls; each comes after thinking. `read` is by request. */
export async function serveAnthropic(key) {
  const server = { script: [], closing: 'Done.', requests: [], refusals: [], read: [] };
  const signed = new Map();

  function stream(response, reply, bound) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    let index = 0;
    const block = (content_block, deltas) => {
      send('content_block_start', { index, content_block });
      for (const delta of deltas) send('content_block_delta', { index, delta });
      send('content_block_stop', { index: index++ });
    };
    const end = (stop_reason) => send('message_delta', { delta: { stop_reason }, usage: { output_tokens: 30 } });
    send('message_start', { message: { usage: { input_tokens: 20, cache_read_input_tokens: 900 } } });
    send('ping', {});
    const thought = { thinking: 'One step will do. ', signature: `signature-${signed.size}` };
    signed.set(thought.signature, { ...thought, ...bound });
    block({ type: 'thinking', thinking: '', signature: '' }, [
      ...inPieces(thought.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: thought.signature },
    ]);
    if (typeof reply === 'string') {
      block(
        { type: 'text', text: '' },
        inPieces(reply).map((text) => ({ type: 'text_delta', text })),
      );
      end('end_turn');
    } else {
      for (const [at, [name, input]] of reply.entries()) {
        const deltas = inPieces(JSON.stringify(input) ?? '').map((partial_json) => ({
          type: 'input_json_delta',
          partial_json,
        }));
        block({ type: 'tool_use', id: `toolu_${signed.size}_${at}`, name, input: {} }, deltas);
      }
      end('tool_use');
    }
    send('message_stop', {});
    response.end();
  }

  const listening = await listen(async (request, response) => {
    const { headers, method, url } = request;
    const refuse = (status, type, message) => {
      server.refusals.push(message);
      answer(response, status, { type: 'error', error: { type, message } });
    };
    if (method === 'OPTIONS' || headers['anthropic-dangerous-direct-browser-access']) allowPage(request, response);
    if (method === 'OPTIONS') return response.writeHead(204).end();
    const given = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    if (given !== key) return refuse(401, 'authentication_error', `invalid x-api-key ${given}`);
    if (!headers['anthropic-version'])
      return refuse(400, 'invalid_request_error', 'anthropic-version: header is required');
    if (url.startsWith('/v1/models')) {
      const capabilities = {
        image_input: { supported: true },
        thinking: { supported: true, types: { adaptive: { supported: true } } },
      };
      return answer(response, 200, {
        data: [{ id: 'claude-test', max_input_tokens: 200_000, max_tokens: 64_000, capabilities }],
      });
    }
    if (url !== '/v1/messages') return refuse(404, 'not_found_error', 'Not found');
    const body = await json(request);
    const { read, fault: stale } = checkThinking(body, headers, signed);
    const fault = anthropicFault(body) ?? stale;
    if (fault) return refuse(400, 'invalid_request_error', fault);
    server.requests.push(body);
    server.read.push(read);
    stream(response, server.script.shift() ?? server.closing, { prefix: prefixOf(body), previous: read.at(-1) });
  });
  return Object.assign(server, listening);
}
