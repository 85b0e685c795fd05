// A conversation in the form of Anthropic's Messages API.
import type Anthropic from '@anthropic-ai/sdk';
import type { Image, PromptMessage } from '../../core/model';
import { safeName } from '../../core/tool-names';

/** The blocks of a reply that had thinking, in their order. A `call` stands for the next of its calls. */
export type Kept =
  Anthropic.ThinkingBlockParam | Anthropic.RedactedThinkingBlockParam | Anthropic.TextBlockParam | { type: 'call' };

type Block = Anthropic.ContentBlockParam;

export const CACHED = { cache_control: { type: 'ephemeral' } } as const;

export function toMessages(messages: PromptMessage[], protocol: string): Anthropic.MessageParam[] {
  const sent: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = toBlocks(message, protocol);
    const last = sent.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length) sent.push({ role, content });
  }
  // One mark writes the cache for the next step; the other reads what the last step wrote.
  for (const { content } of sent.filter(({ role }) => role === 'user').slice(-2))
    Object.assign(content.at(-1) ?? {}, CACHED);
  return sent as Anthropic.MessageParam[];
}

/** Other servers' ids hold characters that this one refuses. */
const safeId = (id: string) => id.replace(/[^\w-]/g, (odd) => `-${odd.charCodeAt(0)}`);

const textBlocks = (text: string): Anthropic.TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : []);

const imageBlocks = (images: Image[] = []): Anthropic.ImageBlockParam[] =>
  images.map(({ mediaType, data }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType as Anthropic.Base64ImageSource['media_type'], data },
  }));

function toBlocks(message: PromptMessage, protocol: string): Block[] {
  if (message.role === 'user') return [...imageBlocks(message.images), ...textBlocks(message.text)];
  if (message.role === 'tool') {
    const content = [...textBlocks(message.text), ...imageBlocks(message.images)];
    return [
      {
        type: 'tool_result',
        tool_use_id: safeId(message.callId),
        is_error: message.failed,
        ...(content.length && { content }),
      },
    ];
  }
  const calls = message.calls.map(
    ({ id, name, arguments: input }): Block => ({
      type: 'tool_use',
      id: safeId(id),
      name: safeName(name),
      input,
    }),
  );
  if (message.carry?.protocol !== protocol) return [...textBlocks(message.text), ...calls];
  const blocks = message.carry.data as Kept[];
  // An answer's thinking goes back too: a block that is missing between two others spoils all after it.
  if (!calls.length) {
    const thoughts = blocks.filter((block) => block.type === 'thinking' || block.type === 'redacted_thinking');
    return message.text.trim() ? [...thoughts, ...textBlocks(message.text)] : [];
  }
  const kept = blocks.flatMap((block): Block[] => {
    if (block.type === 'call') return calls.splice(0, 1);
    return block.type === 'text' ? textBlocks(block.text) : [block];
  });
  return [...kept, ...calls];
}
