// Joins the chunks of a chat completion, in all the shapes that compatible servers give them.
import { ModelError, type Usage } from '../../core/model';
import { type Arriving, type ArrivingCall, isWhole } from './adapter';
import type { ChatCarry } from './chat-request';

type Written = { name?: string | null; arguments?: unknown };
type Piece = { index?: number | null; id?: string | null; function?: Written | null; extra_content?: unknown };
type Detail = { type?: string; index?: number; text?: string; summary?: string };
type Part = { text?: string; thinking?: Part[] };

type Delta = {
  content?: string | Part[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: Piece[] | null;
  function_call?: Written | null;
};

/** A reply that was not streamed is one chunk, with `message` for `delta`. */
export type Chunk = {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[] | null;
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number } | null;
    /** DeepSeek's name for it. */
    prompt_cache_hit_tokens?: number;
    /** OpenRouter's. With the person's own key for the provider, `cost` is only OpenRouter's fee. */
    cost?: unknown;
    is_byok?: boolean;
    cost_details?: { upstream_inference_cost?: number | null } | null;
  } | null;
  /** llama.cpp's, in tokens. */
  prompt_progress?: { total?: number; cache?: number; processed?: number };
};

const BROKEN_OFF = ['error', 'abort', 'insufficient_system_resource'];

const textOf = (parts: Part[] = []) => parts.map(({ text }) => text ?? '').join('');

function usageOf(usage: NonNullable<Chunk['usage']>): Usage {
  const upstream = usage.is_byok ? (usage.cost_details?.upstream_inference_cost ?? 0) : 0;
  return {
    input: usage.prompt_tokens ?? 0,
    output: usage.completion_tokens ?? 0,
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cost: typeof usage.cost === 'number' ? usage.cost + upstream : undefined,
  };
}

function readingStatus({ total = 0, cache = 0, processed = 0 }: NonNullable<Chunk['prompt_progress']>) {
  const share = Math.max(0, processed - cache) / (total - cache);
  return processed < total ? `Reading the request, ${Math.floor(100 * share)}%` : undefined;
}

export function chunkReader(reply: Arriving, protocol: string): (chunk: Chunk) => void {
  const byIndex = new Map<number, ArrivingCall>();
  const details: Detail[] = [];
  let thinkingField: string | undefined;

  function addPiece({ index, id, function: written, extra_content }: Piece) {
    const { name, arguments: input } = written ?? {};
    const numbered = typeof index === 'number';
    let call = numbered
      ? byIndex.get(index)
      : (reply.calls.findLast((one) => id && one.id === id) ?? reply.calls.at(-1));
    // Some servers end a call by sending all of it again.
    if (call && input === call.arguments && isWhole(input) && (name ? id && id === call.id : true)) return;
    // Some servers give every call the index 0, or none; some repeat the name in every piece.
    const differs = call && (id && call.id ? id !== call.id : !numbered && name !== call.name);
    if (!call || (name && call.name && (differs || (input && isWhole(call.arguments))))) {
      call = { name: '', arguments: '' };
      reply.calls.push(call);
      if (numbered) byIndex.set(index, call);
    }
    call.id ||= id ?? undefined;
    call.extra ??= extra_content;
    if (name && name !== call.name) call.name += name;
    if (typeof input !== 'string') call.arguments = input ?? call.arguments;
    else if (input)
      call.arguments = typeof call.arguments === 'string' && call.arguments !== '{}' ? call.arguments + input : input;
  }

  function addDetail(detail: Detail) {
    const last = details.at(-1);
    const key = detail.type === 'reasoning.text' ? 'text' : detail.type === 'reasoning.summary' ? 'summary' : undefined;
    if (!key || !last || last.type !== detail.type || last.index !== detail.index) details.push({ ...detail });
    else Object.assign(last, detail, { [key]: (last[key] ?? '') + (detail[key] ?? '') });
  }

  return ({ choices, usage, prompt_progress: progress }) => {
    const { message, delta = message, finish_reason: reason } = choices?.[0] ?? {};
    const { content, refusal, reasoning, reasoning_content, reasoning_details, tool_calls, function_call } =
      delta ?? {};
    if (Array.isArray(content)) {
      reply.text += textOf(content);
      reply.thinking += textOf(content.flatMap(({ thinking }) => thinking ?? []));
    } else reply.text += content || refusal || '';
    reply.thinking += reasoning_content || reasoning || '';
    if (reasoning_content || reasoning) thinkingField = reasoning_content ? 'reasoning_content' : 'reasoning';
    reasoning_details?.forEach(addDetail);
    if (tool_calls?.length) tool_calls.forEach(addPiece);
    else if (function_call?.name || function_call?.arguments) addPiece({ function: function_call });
    if (usage?.prompt_tokens) reply.usage = usageOf(usage);
    if (progress) reply.status = readingStatus(progress);
    if (reason === 'content_filter') throw new ModelError('refused', "The server's content filter stopped the reply.");
    if (reason && !BROKEN_OFF.includes(reason)) reply.ending = /length|max_tokens/i.test(reason) ? 'cut' : 'whole';
    const extras = reply.ending && reply.calls.map(({ extra }) => extra);
    if (extras && (details.length || (extras.length && (thinkingField || extras.some(Boolean))))) {
      const data: ChatCarry = { thinkingField, details: details.length ? details : undefined, extras };
      reply.carry = { protocol, data };
    }
    reply.changed();
  };
}
