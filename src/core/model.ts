// What the agent needs of a model, whatever serves it.
import type { ToolSpec } from './tool';

/** `data` is base64. */
export type Image = { mediaType: string; data: string };

/** `arguments` is as the model sent it: an object, or text that may not be valid JSON. */
export type RawCall = { id: string; name: string; arguments: unknown };

/** What a protocol wants back unchanged (signed thinking, thought signatures). Other protocols ignore it. */
export type Carry = { protocol: string; data: unknown };

export type PromptCall = { id: string; name: string; arguments: Record<string, unknown> };

/** Each call of an assistant message is followed by its result, in order. Neighbouring user messages do occur. */
export type PromptMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'assistant'; text: string; thinking?: string; calls: PromptCall[]; carry?: Carry }
  | { role: 'tool'; callId: string; name: string; text: string; failed: boolean; images?: Image[] };

export type ModelRequest = {
  system: string;
  /** The project's rules and map. They are sent after all that is the same in every project, the tools included. */
  project?: string;
  messages: PromptMessage[];
  /** Those offered. With none, the reply is plain text and is not searched for calls. */
  tools: ToolSpec[];
  /** Whether a name means a tool, offered or not: it tells a call written as bare JSON from other JSON. */
  isTool(name: string): boolean;
  /** Used where the person has set none for the model. */
  temperature?: number;
  /** In tokens, thinking included. Used where the person has set none for the model. */
  longestReply?: number;
  /** Asks a local model for as little thinking as it allows, whatever the person has set. */
  withoutThinking?: boolean;
  /** The reply will mostly repeat the request, so a local server's penalty on repeats is turned off. */
  copies?: boolean;
};

/** In tokens. `cached` is the part of `input` that came from the server's cache, and `cost` is in US dollars. */
export type Usage = { input: number; output: number; cached?: number; cost?: number };

/** Why Lathe ended a reply: it kept repeating a passage, or thought past its budget. */
export type Runaway = 'repetition' | 'thinking';

export type ModelReply = {
  /** Without thinking, and without the markup of calls. */
  text: string;
  thinking: string;
  /** Only whole calls. Ids are present and differ within the reply. */
  calls: RawCall[];
  /** The reply hit the token limit, or ended inside a call, which was dropped. */
  cutOff: boolean;
  /** Set if it was Lathe that cut it off. */
  runaway?: Runaway;
  usage?: Usage;
  carry?: Carry;
};

/** The reply so far, fit to show. `calling` is set while a call is being written: its name, or `''`. */
export type ReplyProgress = { text: string; thinking: string; calling?: string; status?: string };

export type ModelInfo = {
  name: string;
  /** Tokens for a request and its reply together. */
  window: number;
  /** The longest reply in tokens, where one is set. */
  longestReply?: number;
  vision: boolean;
  /** Served on this machine or its network: such a model gets the core tools, not all. */
  local: boolean;
  /** Best shown files and asked for files back: the person chose that, or it is small. It still takes tools. */
  direct: boolean;
  /** Tokens that the adapter adds to every request, such as a lesson in writing calls as text. */
  overhead: number;
  /** One sentence on how to get a larger window from this server. */
  howToRaiseWindow: string;
};

export interface Model {
  readonly info: ModelInfo;
  /** One attempt; the agent retries. Rejects with a `ModelError`, or with the signal's reason. */
  reply(request: ModelRequest, signal: AbortSignal, onProgress: (progress: ReplyProgress) => void): Promise<ModelReply>;
}

/** `busy` and `connection` are retried, `overflow` is retried with a smaller request, `refused` ends the turn. */
export class ModelError extends Error {
  constructor(
    readonly kind: 'busy' | 'connection' | 'overflow' | 'refused',
    message: string,
    readonly hints: { retryAfterMs?: number; window?: number; promptTokens?: number } = {},
  ) {
    super(message);
  }
}
