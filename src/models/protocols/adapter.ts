// What a protocol has to provide. All that protocols share is in connect.ts.
import type { Carry, Image, ModelRequest, Usage } from '../../core/model';
import { fetchOptions } from '../http';
import type { Listed, ModelSettings, Server } from '../server';

export type Target = { server: Server; model: Listed; settings: ModelSettings };

export type ArrivingCall = { id?: string; name: string; arguments: unknown; extra?: unknown };

/** A reply as far as it has come. An adapter fills it in, and calls `changed`. */
export type Arriving = {
  text: string;
  thinking: string;
  calls: ArrivingCall[];
  /** Absent until the server has said that the reply is over. */
  ending?: 'whole' | 'cut';
  status?: string;
  usage?: Usage;
  carry?: Carry;
  changed(): void;
};

export type Exchange = {
  /** As the server is to get it: with the person's settings, and in the text format with no tools. */
  request: ModelRequest;
  /** The tools that were taught as text, if any. */
  taught?: ModelRequest['tools'];
  signal: AbortSignal;
  reply: Arriving;
};

export type Adapter = {
  /** May change once the model is loaded. */
  window: number;
  longestReply?: number;
  /** Where the adapter knows better than the list of models. */
  parameters?: number;
  tools: boolean;
  /** The most tools that a request may have, where that is known beforehand. */
  mostTools?: number;
  vision: boolean;
  howToRaiseWindow: string;
  stream(exchange: Exchange): Promise<void>;
  /** Given a refusal, leaves out of later requests what it objects to. False if there is nothing to leave out. */
  adapt?(refusal: string): boolean;
};

/** The part of an adapter that differs where one server has two APIs. */
export type Dialect = Required<Pick<Adapter, 'stream' | 'adapt'>>;

/** Undefined leaves it to the model. */
export const thinkingLevelOf = (settings: ModelSettings, request: ModelRequest): ModelSettings['thinking'] =>
  request.withoutThinking ? 'off' : settings.thinking;

export const addressOf = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;

/** Whether Lathe may choose the form in which tools are offered. The direct way says nothing about that. */
export const choosesCallForm = ({ calls }: ModelSettings): boolean => !calls || calls === 'direct';

/** For the makers' packages: one attempt, which waits as long as a timer can, since a first token may take minutes. */
export const clientOptions = (server: Server) =>
  ({
    baseURL: server.url,
    apiKey: server.key ?? 'none',
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetchOptions: fetchOptions(server),
  }) as const;

/** A tool as OpenAI's protocol and Ollama's describe it. Some servers refuse one without `properties`. */
export const asFunction = ({ name, description, parameters }: ModelRequest['tools'][number]) => ({
  name,
  description,
  parameters: { type: 'object', properties: {}, ...parameters },
});

/** Whether streamed arguments have come to their end. */
export function isWhole(input: unknown): boolean {
  if (typeof input !== 'string') return true;
  try {
    return /\}\s*$/.test(input) && Boolean(JSON.parse(input));
  } catch {
    return false;
  }
}
