// How much of a model's window a request takes. No tokenizer is at hand, so this estimates, and learns from servers.
import { MOST_CHARACTERS } from '../core/cut';
import type { ModelError, ModelInfo, ModelRequest, PromptMessage } from '../core/model';

export const CHARACTERS_PER_TOKEN = 3.6;
const TOKENS_PER_IMAGE = 1000;
/** The roles, ids and marks that a template puts around a message. */
const TOKENS_PER_MESSAGE = 16;
const USUAL_REPLY = 8192;
const SHORTEST_RESULT = 400;

function tokensOfText(text: string): number {
  const wide = text.replace(/[ -~\n\t]+/g, '').length;
  return (text.length - wide) / CHARACTERS_PER_TOKEN + wide;
}

const counted = new WeakMap<object, number>();

function once<T extends object>(part: T, count: (part: T) => number): number {
  const tokens = counted.get(part) ?? count(part);
  counted.set(part, tokens);
  return tokens;
}

function tokensOfMessage(message: PromptMessage): number {
  const { text } = message;
  const content = message.role === 'assistant' ? [text, message.thinking, message.calls] : text;
  const images = message.role === 'assistant' ? 0 : (message.images?.length ?? 0);
  return tokensOfText(JSON.stringify(content)) + images * TOKENS_PER_IMAGE + TOKENS_PER_MESSAGE;
}

const estimateMessages = (messages: readonly PromptMessage[]) =>
  messages.reduce((sum, message) => sum + once(message, tokensOfMessage), 0);

const estimate = ({ system, project = '', messages, tools }: ModelRequest) =>
  tokensOfText(system + project) +
  estimateMessages(messages) +
  tools.reduce(
    (sum, tool) =>
      sum + once(tool, () => tokensOfText(JSON.stringify([tool.name, tool.description, tool.parameters])) + 16),
    0,
  );

/** What servers have taught, for each model and the window that it was said to have. */
const learnt = new Map<string, { scale: number; window: number }>();

export function budgetFor(info: ModelInfo) {
  const key = `${info.name} ${info.window}`;
  const known = learnt.get(key) ?? { scale: 1, window: info.window };
  learnt.set(key, known);
  const tokensOf = (request: ModelRequest) => Math.ceil(estimate(request) * known.scale + info.overhead);
  const room = () => known.window - Math.min(Math.floor(known.window / 4), info.longestReply ?? USUAL_REPLY);

  return {
    window: () => known.window,
    /** The tokens that a request may take and leave room for a reply. */
    room,
    tokensOf,
    tokensOfMessages: (messages: readonly PromptMessage[]) => estimateMessages(messages) * known.scale,

    /** The characters that each of one reply's results may have. */
    resultLimit(request: ModelRequest, calls: number): number {
      const free = room() - tokensOf({ ...request, messages: [] });
      const share = ((free / 2 / known.scale) * CHARACTERS_PER_TOKEN) / calls;
      return Math.round(Math.min(MOST_CHARACTERS, Math.max(SHORTEST_RESULT, share)));
    },

    /** A count below the estimate may leave out cached tokens, so it is trusted only so far. */
    learnCount(request: ModelRequest, tokens: number): void {
      if (tokens > 0) known.scale = Math.min(4, Math.max(0.9, (tokens - info.overhead) / estimate(request)));
    },

    /** Afterwards the same request no longer fits. */
    learnOverflow(request: ModelRequest, { window, promptTokens }: ModelError['hints']): void {
      if (promptTokens) this.learnCount(request, promptTokens);
      if (window) known.window = Math.min(known.window, window);
      if (tokensOf(request) <= room()) known.window = Math.floor(Math.min(known.window, tokensOf(request)) * 0.85);
    },
  };
}

export type Budget = ReturnType<typeof budgetFor>;
