// A conversation in the form of OpenAI's chat completions.

import type { Image, ModelRequest, PromptMessage } from '../../core/model';
import { safeName } from '../../core/tool-names';
import { alternating } from '../text/lesson';
import { addressOf, asFunction } from './adapter';

/** What came with a reply and must go back with it. `extras` are by the place of the call. */
export type ChatCarry = { thinkingField?: string; details?: unknown[]; extras?: unknown[] };

type Sent = { role: string; content: string | object[]; [field: string]: unknown };

export type ChatStyle = {
  /** Whose `Carry` to send back. */
  protocol: string;
  /** The older `functions` and `function_call`, in place of `tools`. */
  functions?: boolean;
  /** The person and the model take turns. */
  alternates?: boolean;
  /** The system prompt leads the first message. */
  noSystem?: boolean;
  /** Each call has a message of its own, followed by its result. */
  oneCallEach?: boolean;
  /** Ids have nine letters and digits. */
  shortIds?: boolean;
  /** Every reply has `reasoning_content`, a closing answer and another model's reply too. */
  allThinking?: boolean;
  /** The server is told what to cache. */
  cacheMarks?: boolean;
  /** For a call that came with no `extra_content`, where the server demands one. */
  missingExtra?: unknown;
};

export function chatRequest({ system, messages: given, tools }: ModelRequest, style: ChatStyle) {
  const sent: Sent[] = style.noSystem ? [] : [{ role: 'system', content: system }];
  const all: PromptMessage[] = style.noSystem ? [{ role: 'user', text: system }, ...given] : given;
  const messages = style.alternates || style.noSystem ? alternating(all) : all;
  const ids = new Map<string, string>();
  const idOf = (id: string) => {
    if (!ids.has(id)) ids.set(id, style.shortIds ? `c${String(ids.size).padStart(8, '0')}` : id);
    return ids.get(id);
  };
  // A result holds only text, so its images follow the last result of the reply.
  let images: Image[] = [];
  let waiting: Sent[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') sent.push(fromUser(message.text, message.images));
    else if (message.role === 'assistant') {
      waiting = fromAssistant(message, style, idOf);
      sent.push(...waiting.splice(0, 1));
    } else {
      const { callId, name, text: content } = message;
      sent.push(
        style.functions
          ? { role: 'function', name: safeName(name), content }
          : { role: 'tool', tool_call_id: idOf(callId), content },
      );
      sent.push(...waiting.splice(0, 1));
      images.push(...(message.images ?? []));
      if (!images.length || messages[index + 1]?.role === 'tool') continue;
      sent.push(fromUser('The images that were read:', images));
      images = [];
    }
  }
  if (style.cacheMarks) markForCache(sent);
  if (!tools.length) return { messages: sent };
  if (style.functions) return { messages: sent, functions: tools.map(asFunction) };
  return { messages: sent, tools: tools.map((tool) => ({ type: 'function', function: asFunction(tool) })) };
}

/** On the system prompt, on the end of the last request, which reads the cache, and on the end of this one, which writes it. */
function markForCache(sent: Sent[]): void {
  const mark = { cache_control: { type: 'ephemeral' } };
  const lastReply = sent.findLastIndex(({ role }) => role === 'assistant');
  for (const message of new Set([sent[0], sent[lastReply - 1], sent.at(-1)])) {
    if (!message?.content) continue;
    if (message.role === 'tool') Object.assign(message, mark);
    else if (typeof message.content === 'string') message.content = [{ type: 'text', text: message.content, ...mark }];
    else Object.assign(message.content[0] ?? {}, mark);
  }
}

function fromUser(text: string, images: Image[] = []): Sent {
  const parts = images.map((image) => ({ type: 'image_url', image_url: { url: addressOf(image) } }));
  return { role: 'user', content: parts.length ? [{ type: 'text', text }, ...parts] : text };
}

/** One message, or one for each call. */
function fromAssistant(
  message: Extract<PromptMessage, { role: 'assistant' }>,
  style: ChatStyle,
  idOf: (id: string) => string | undefined,
): Sent[] {
  const { role, text: content, thinking, calls, carry } = message;
  const { thinkingField, details, extras }: ChatCarry =
    carry?.protocol === style.protocol ? (carry.data as ChatCarry) : {};
  // DeepSeek takes a space for thinking that is no longer there.
  const demanded = style.allThinking ? { reasoning_content: thinking || ' ' } : undefined;
  const signed = details && { reasoning_details: details };
  if (!calls.length) return [{ role, content, ...signed, ...demanded }];
  const written = calls.map(({ name, arguments: input }) => ({
    name: safeName(name),
    arguments: JSON.stringify(input),
  }));
  if (style.functions)
    return written.map((call, index) => ({ role, content: index ? '' : content, function_call: call }));
  const tool_calls = calls.map(({ id }, index) => ({
    id: idOf(id),
    type: 'function',
    function: written[index],
    extra_content: extras?.[index] ?? (index ? undefined : style.missingExtra),
  }));
  if (style.oneCallEach)
    return tool_calls.map((call, index) => ({ role, content: index ? '' : content, tool_calls: [call] }));
  const thought = signed ?? (thinkingField && { [thinkingField]: thinking ?? '' });
  return [{ role, content, tool_calls, ...thought, ...demanded }];
}
