// Turns what a server says when it fails into an error that the agent can act on.
import { ModelError } from '../core/model';
import type { Server } from './server';

const OVERFLOW =
  /exceeds? (?:the )?(?:available |maximum |model's )?context|exceed_context_size|context[_ ]length[_ ]exceeded|longer than the (?:context|maximum model) length|maximum context length|context (?:size|length|window) (?:has been |is )?exceeded|prompt is too long|input (?:is )?too long|trying to keep the first|cannot truncate prompt|greater than the context length|input token count.{0,40}exceeds|reduce the length of the (?:messages|input)|reached context length|maximum prompt length|exceeded model token limit|request_too_large/i;
const WINDOW =
  /(?:"n_ctx":|n_ctx[ :(]+|context (?:length|size|window) (?:is|of)(?: only)? |context size \(|maximum (?:model|prompt) length (?:of|is) |token limit: |tokens > |tokens allowed \()(\d+)/i;
const PROMPT =
  /(?:"n_prompt_tokens":|n_keep[ :(]+|keep the first |resulted in |you requested (?:about )?(?!\d+ output)|request (?:has |\()|(?:prompt|request) contains (?:at least )?|you passed |too long: |token count \()(\d+)/i;
/** An error inside a stream has no status to tell that the request was at fault. */
const BAD_REQUEST = /invalid|unrecognized|not (?:supported|found)|template/i;
/** A model's chat template failed on the request, which servers report as a fault of their own. */
export const TEMPLATE_FAULT =
  /jinja (?:exception|template)|at row \d+, column \d+|roles must alternate|system role not supported|only supports single tool-calls/i;
/** OpenAI's refusal of a model, or of tools with reasoning, on chat completions. */
export const NAMES_RESPONSES = /v1\/responses|responses api/i;
/** Waiting does not mend these, whatever their status. */
const LASTING =
  /insufficient_quota|credit balance|out of memory|more system memory|(?:unable|failed) to load|--jinja|does not support/i;

/** Gemini names a wait of seconds for this too. */
const DAILY_QUOTA = /quotaId\W+\w*PerDay/;

/** The message in any of the shapes that servers give their errors. */
export function wordsOf(body: unknown): string {
  if (typeof body === 'string') return /^\s*<(?:!doctype|html)/i.test(body) ? '' : body.trim();
  if (Array.isArray(body)) return body.map(wordsOf).join('; ');
  if (typeof body !== 'object' || !body) return '';
  const { error, message, detail, metadata } = body as Record<string, unknown>;
  const upstream = (metadata as { raw?: unknown } | undefined)?.raw;
  return [wordsOf(error) || wordsOf(message) || wordsOf(detail) || JSON.stringify(body), wordsOf(upstream)]
    .filter(Boolean)
    .join(': ');
}

export const withoutKey = (text: string, { key }: Server): string =>
  key && key.length > 3 ? text.replaceAll(key, '[key]') : text;

/** `status` is absent for an error inside a stream that began well. */
export function failureOf(server: Server, body: unknown, status?: number, headers?: Headers): ModelError {
  const all = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
  const words = withoutKey(wordsOf(body), server).slice(0, 1000) || `status ${status}, with no reason given`;
  const message = `${server.name} says: ${words}`;
  const code = status ?? Number(/"(?:code|status)":"?([45]\d\d)\b/.exec(all)?.[1]);
  if (code === 413 || (code !== 429 && OVERFLOW.test(all))) {
    const figure = (pattern: RegExp) => Number(pattern.exec(all)?.[1]) || undefined;
    return new ModelError('overflow', message, { window: figure(WINDOW), promptTokens: figure(PROMPT) });
  }
  if (code === 401) return new ModelError('refused', `${message}\nCheck its key in Settings, under Models.`);
  const passing = code ? code === 408 || code === 429 || (code >= 500 && code !== 501) : !BAD_REQUEST.test(all);
  if (!passing || LASTING.test(all) || TEMPLATE_FAULT.test(all)) return new ModelError('refused', message);
  if (DAILY_QUOTA.test(all)) {
    return new ModelError(
      'refused',
      `${message}\nThe quota for today is used up. Choose another model, or try tomorrow.`,
    );
  }
  return new ModelError('busy', message, { retryAfterMs: waitOf(headers?.get('retry-after')) ?? waitInBody(all) });
}

function waitOf(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms >= 0 ? ms : undefined;
}

/** Gemini sends no header, and a page may not be allowed to read one. Its `retryDelay` is rounded down, so a second is added. */
function waitInBody(body: string): number | undefined {
  const [, minutes = 0, seconds] = /(?:retryDelay\W+|(?:retry|try again) in )(?:(\d+)m)?([\d.]+)s/i.exec(body) ?? [];
  return seconds ? Math.ceil(Number(minutes) * 60 + Number(seconds) + 1) * 1000 : undefined;
}

export const brokeOff = (server: Server): ModelError =>
  new ModelError('connection', `The connection to ${server.name} was lost before the reply was complete.`);
