// Model servers and their models, as plain data.

export type Protocol = 'ollama' | 'lmstudio' | 'openai' | 'anthropic' | 'built-in';

/** `model` is one that the person named, for a server that does not list it. */
export type Server = { id: string; name: string; protocol: Protocol; url: string; key?: string; model?: string };

/** A model as its server lists it. What the server does not say is absent. */
export type Listed = {
  name: string;
  /** The window that it is served with. */
  window?: number;
  /** The window that it was trained for. */
  largestWindow?: number;
  longestReply?: number;
  tools?: boolean;
  vision?: boolean;
  /** How its thinking is asked for. */
  thinking?: 'none' | 'switch' | 'levels' | 'budget';
  loaded?: boolean;
  /** Its server can tell how far it has read a request. */
  reportsProgress?: boolean;
  /** The server only relays it to a host elsewhere. */
  relayed?: boolean;
  bytes?: number;
  /** All of them, in a mixture of experts too. */
  parameters?: number;
};

export type CallStyle = 'tools' | 'functions' | 'text' | 'direct';

/** What the person set for one model. What is absent is left to the server. */
export type ModelSettings = {
  window?: number;
  temperature?: number;
  longestReply?: number;
  thinking?: 'off' | 'low' | 'medium' | 'high';
  calls?: CallStyle;
  vision?: boolean;
  /** For the built-in engine: never use the GPU. */
  cpuOnly?: boolean;
};

/** Asked of a local server that lets Lathe choose. A 7B model with this window fits a laptop of 16 GB. */
export const USUAL_WINDOW = 16_384;

/** The most that is used of a hosted model's window unless the person sets more, since each step pays for all that it sends. */
export const USUAL_HOSTED_WINDOW = 200_000;

export const USUAL_SERVERS: Server[] = [
  { id: 'lmstudio', name: 'LM Studio', protocol: 'lmstudio', url: 'http://localhost:1234' },
  { id: 'ollama', name: 'Ollama', protocol: 'ollama', url: 'http://localhost:11434' },
];

export const BUILT_IN: Server = { id: 'built-in', name: 'Built-in engine', protocol: 'built-in', url: '' };

/** Its default port, and the one that older builds have. */
export const LLAMA_CPP_ADDRESSES = ['http://localhost:9931/v1', 'http://localhost:8080/v1'] as const;

export const PRESETS: Omit<Server, 'id'>[] = [
  { name: 'llama.cpp', protocol: 'openai', url: LLAMA_CPP_ADDRESSES[0] },
  { name: 'vLLM', protocol: 'openai', url: 'http://localhost:8000/v1' },
  ...USUAL_SERVERS,
  { name: 'Anthropic', protocol: 'anthropic', url: 'https://api.anthropic.com' },
  { name: 'OpenAI', protocol: 'openai', url: 'https://api.openai.com/v1' },
  { name: 'OpenRouter', protocol: 'openai', url: 'https://openrouter.ai/api/v1' },
  { name: 'Gemini', protocol: 'openai', url: 'https://generativelanguage.googleapis.com/v1beta/openai' },
  { name: 'OpenAI-compatible', protocol: 'openai', url: '' },
];

export type Place = 'machine' | 'network' | 'internet';

export function placeOf(url: string): Place {
  const host = url && new URL(url).hostname;
  if (/^(|(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host)) return 'machine';
  const privateV4 =
    /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}$/;
  const privateName = /^[^.:]+$|\.(local|lan|internal|home\.arpa|ts\.net)$|^\[(f[cd][\da-f]{2}|fe80):/;
  return privateV4.test(host) || privateName.test(host) ? 'network' : 'internet';
}

export const placeOfModel = (server: Server, model: Listed): Place =>
  model.relayed ? 'internet' : placeOf(server.url);

/** An address as a person types or pastes it, in the form that its protocol needs. Throws if it is none. */
export function tidyAddress(typed: string, protocol: Protocol): string {
  const text = typed.trim();
  const hasScheme = /^[a-z][\w+.-]*:\/\//i.test(text);
  const url = URL.parse(hasScheme ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || /\s/.test(text)) {
    throw new Error('Enter the address of the server, such as http://localhost:8080.');
  }
  if (url.username || url.password || url.search) {
    throw new Error('Leave passwords and "?…" out of the address. A key goes in the field for it.');
  }
  if (!hasScheme && placeOf(url.href) === 'internet') url.protocol = 'https:';
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|models|api\/chat)$/, '');
  return url.origin + (protocol === 'openai' ? path || '/v1' : path.replace(/\/(v1|api)$/, ''));
}

/** A key as pasted, or undefined for none. Throws if no header could carry it. */
export function tidyKey(typed: string): string | undefined {
  const key = typed.trim().replace(/^Bearer\s+/i, '');
  if (/[^!-~]/.test(key)) throw new Error('The key holds a space or an unusual character. Copy it again.');
  return key || undefined;
}
