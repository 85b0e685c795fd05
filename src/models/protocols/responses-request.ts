// A conversation in the form of OpenAI's Responses API.
import type OpenAI from 'openai';
import type { Image, PromptMessage } from '../../core/model';
import { safeName } from '../../core/tool-names';
import { addressOf } from './adapter';

type Item = OpenAI.Responses.ResponseInputItem;

/** The items of a reply, in their order. A `call` stands for the next of its calls, and `text` for its text. */
export type KeptItem =
  | OpenAI.Responses.ResponseReasoningItem
  | { type: 'text'; phase?: OpenAI.Responses.EasyInputMessage['phase'] }
  | { type: 'call' };

export const toInput = (messages: PromptMessage[], protocol: string): Item[] =>
  messages.flatMap((message): Item[] => {
    if (message.role === 'assistant') return fromAssistant(message, protocol);
    const content = contentOf(message.text, message.images);
    if (message.role === 'user') return [{ role: 'user', content }];
    return [{ type: 'function_call_output', call_id: message.callId, output: content }];
  });

function contentOf(text: string, images: Image[] = []) {
  const parts = images.map((image) => ({ type: 'input_image', image_url: addressOf(image), detail: 'auto' }) as const);
  return parts.length ? [{ type: 'input_text', text } as const, ...parts] : text;
}

/** Texts and calls go back without their ids, which would name stored items. */
function fromAssistant(message: Extract<PromptMessage, { role: 'assistant' }>, protocol: string): Item[] {
  const kept = message.carry?.protocol === protocol ? (message.carry.data as KeptItem[]) : [];
  const phase = kept.findLast((item) => item.type === 'text')?.phase ?? undefined;
  const texts: Item[] = message.text ? [{ role: 'assistant', content: message.text, phase }] : [];
  const calls = message.calls.map(
    ({ id, name, arguments: input }): Item => ({
      type: 'function_call',
      call_id: id,
      name: safeName(name),
      arguments: JSON.stringify(input),
    }),
  );
  const items = kept.flatMap((item): Item[] => {
    if (item.type === 'reasoning') return [item];
    return (item.type === 'text' ? texts : calls).splice(0, 1);
  });
  items.push(...texts, ...calls);
  // Reasoning with nothing after it, as when a call was cut off, is refused.
  return items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
}
