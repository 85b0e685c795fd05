// Anthropic's Messages API, through its own package, with prompt caching.
import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { ModelError, type ModelRequest } from '../../core/model';
import { failureOf } from '../errors';
import { USUAL_HOSTED_WINDOW } from '../server';
import { isAboutStaleThinking } from '../stale-thinking';
import { asText } from '../text/lesson';
import {
  type Adapter,
  type Arriving,
  type ArrivingCall,
  asFunction,
  clientOptions,
  type Target,
  thinkingLevelOf,
} from './adapter';
import { CACHED, type Kept, toMessages } from './anthropic-request';

/** Only older models take a temperature, so the package has no type for it. */
type Sampling = Pick<Anthropic.MessageCreateParams, 'thinking' | 'output_config'> & { temperature?: number };

const BUDGETS = { low: 2048, medium: 8192, high: 16_384 };
const USUAL_REPLY = 32_000;
const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
const DROP_MISMATCHED = { block_binding: { prefix_mismatch_behavior: 'drop_block' } };

export function anthropic({ server, model, settings }: Target): Adapter {
  const client = new Anthropic(clientOptions(server));
  const protocol = `anthropic ${model.name}`;
  const replyLimit = (wanted?: number) => Math.min(wanted ?? USUAL_REPLY, model.longestReply ?? wanted ?? 8192);
  let takesLevels = true;
  let takesTemperature = true;
  /** When `wanted`, the server drops thinking whose conversation has changed since, as by a compaction or another set of tools. */
  let dropping: 'unasked' | 'wanted' | 'refused' = 'unasked';

  function thinkingFor(request: ModelRequest, messages: Anthropic.MessageParam[]): Sampling {
    const temperature = takesTemperature ? request.temperature : undefined;
    const level = takesLevels ? thinkingLevelOf(settings, request) : undefined;
    if (!level || model.thinking === 'none') return { temperature };
    if (level === 'off') return { temperature, thinking: { type: 'disabled' } };
    if (model.thinking === 'levels')
      return { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort: level } };
    // With a budget, calls that are being answered must follow thinking, and another model's do not.
    const last = messages.findLast(({ role }) => role === 'assistant')?.content;
    const types = Array.isArray(last) ? last.map(({ type }) => type) : [];
    const opening = messages.findLastIndex(
      ({ role, content }) => role === 'user' && Array.isArray(content) && content[0]?.type !== 'tool_result',
    );
    const [first] = messages[opening + 1]?.content ?? [];
    const unthought = types.includes('tool_use') && !(typeof first === 'object' && first.type.endsWith('thinking'));
    const budget_tokens = Math.min(BUDGETS[level], Math.floor(replyLimit(request.longestReply) / 2));
    return unthought || budget_tokens < 1024 ? { temperature } : { thinking: { type: 'enabled', budget_tokens } };
  }

  return {
    window: Math.min(settings.window ?? USUAL_HOSTED_WINDOW, model.window ?? Number.POSITIVE_INFINITY),
    longestReply: replyLimit(settings.longestReply),
    tools: true,
    vision: model.vision ?? true,
    howToRaiseWindow: 'If the model allows more, raise "Context window" in Settings, under Models.',

    async stream({ request: given, signal, reply }) {
      // Calls in the history are refused when no tools are defined.
      const request = given.tools.length ? given : asText(given);
      const messages = toMessages(request.messages, protocol);
      const sampling = thinkingFor(request, messages);
      const binds = dropping === 'wanted' && sampling.thinking?.type !== 'disabled';
      if (binds) sampling.thinking = { type: 'adaptive', ...sampling.thinking, ...DROP_MISMATCHED };
      const tools = request.tools
        .map(asFunction)
        .map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters as Anthropic.Tool.InputSchema }));
      try {
        const events = await client.messages.create(
          {
            model: model.name,
            max_tokens: replyLimit(request.longestReply),
            system: request.system ? [{ type: 'text', text: request.system, ...CACHED }] : undefined,
            tools: tools.length ? tools : undefined,
            messages,
            ...sampling,
            stream: true,
          },
          { signal, headers: binds ? { 'anthropic-beta': BINDING_BETA } : undefined },
        );
        await readEvents(events, reply, protocol);
      } catch (error) {
        if (!(error instanceof APIError) || !(error.status || error.error)) throw error;
        throw failureOf(server, error.error ?? error.message, error.status, error.headers);
      }
    },

    adapt(refusal) {
      if (takesTemperature && refusal.includes('temperature')) takesTemperature = false;
      else if (dropping === 'unasked' && refusal.includes('prefix_mismatch_behavior')) dropping = 'wanted';
      else if (dropping === 'wanted' && /block_binding: |anthropic-beta`? header\.?$/.test(refusal))
        dropping = 'refused';
      else if (takesLevels && /thinking|effort/.test(refusal) && !isAboutStaleThinking(refusal)) takesLevels = false;
      else return false;
      return true;
    },
  };
}

/** From the raw events: the package's own summary would close a call that was cut off. */
async function readEvents(events: AsyncIterable<Anthropic.RawMessageStreamEvent>, reply: Arriving, protocol: string) {
  const blocks = new Map<number, Kept>();
  const calls = new Map<number, ArrivingCall>();
  let [input, cached] = [0, 0];
  for await (const event of events) {
    if (event.type === 'message_start') {
      const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = event.message.usage;
      cached = cache_read_input_tokens ?? 0;
      input = input_tokens + (cache_creation_input_tokens ?? 0) + cached;
    } else if (event.type === 'content_block_start') {
      const { index, content_block: block } = event;
      if (block.type === 'thinking' || block.type === 'redacted_thinking') blocks.set(index, { ...block });
      else if (block.type === 'text') blocks.set(index, { type: 'text', text: '' });
      else if (block.type === 'tool_use') {
        const call = { id: block.id, name: block.name, arguments: '' };
        blocks.set(index, { type: 'call' });
        calls.set(index, call);
        reply.calls.push(call);
      }
    } else if (event.type === 'content_block_delta') {
      const { index, delta } = event;
      const block = blocks.get(index);
      const call = calls.get(index);
      if (delta.type === 'input_json_delta' && call) call.arguments += delta.partial_json;
      else if (delta.type === 'text_delta' && block?.type === 'text') {
        block.text += delta.text;
        reply.text += delta.text;
      } else if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
        block.thinking += delta.thinking;
        reply.thinking += delta.thinking;
      } else if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
    } else if (event.type === 'message_delta' && event.delta.stop_reason) {
      const { stop_reason: reason, stop_details: details } = event.delta;
      if (reason === 'refusal')
        throw new ModelError('refused', `The model declined to answer. ${details?.explanation ?? ''}`.trim());
      reply.ending = ['end_turn', 'tool_use', 'stop_sequence'].includes(reason) ? 'whole' : 'cut';
      reply.usage = { input, output: event.usage.output_tokens, cached };
    }
    reply.changed();
  }
  const kept = [...blocks.values()].filter((block) => block.type !== 'thinking' || block.signature);
  if (kept.some(({ type }) => type.endsWith('thinking'))) reply.carry = { protocol, data: kept };
}
