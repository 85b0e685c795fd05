// Any server that speaks OpenAI's chat completions, through the `openai` package.
import OpenAI, { APIError } from 'openai';
import type { ModelRequest } from '../../core/model';
import { failureOf } from '../errors';
import { bodyOf } from '../http';
import { placeOf, type Server } from '../server';
import { RESULT_TAG } from '../text/lesson';
import { type Adapter, choosesCallForm, clientOptions, type Target } from './adapter';
import { type Chunk, chunkReader } from './chat-reply';
import { type ChatStyle, chatRequest } from './chat-request';

/** Several hosts refuse a page's request if it names these. */
const TELEMETRY = ['arch', 'lang', 'os', 'package-version', 'retry-count', 'runtime', 'runtime-version', 'timeout'];

/** What Gemini takes for a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** How chat templates and hosts ask for a plainer conversation. */
const DEMANDS = [
  ['alternates', /must alternate|role 'user' after role 'tool'/i],
  ['noSystem', /system role not supported|only user and assistant roles|developer instruction is not enabled/i],
  ['oneCallEach', /only supports single tool-calls/i],
  ['shortIds', /tool call ids? .{0,120}length (?:of )?9/i],
] as const;

function clientFor(server: Server): OpenAI {
  class Client extends OpenAI {
    // The package's own error keeps only one of the shapes that an error's body has.
    protected override makeStatusError(
      status: number,
      body: object,
      text: string | undefined,
      headers: Headers,
    ): never {
      throw failureOf(server, body ?? text, status, headers);
    }
  }
  const unsent = [
    ...TELEMETRY.map((name) => `x-stainless-${name}`),
    'user-agent',
    ...(server.key ? [] : ['authorization']),
  ];
  return new Client({
    ...clientOptions(server),
    defaultHeaders: Object.fromEntries(unsent.map((name) => [name, null])),
  });
}

export function openAi({ server, model, settings }: Target): Adapter {
  const client = clientFor(server);
  const { hostname } = new URL(server.url);
  const local = placeOf(server.url) !== 'internet';
  const style: ChatStyle = {
    protocol: `${server.url} ${model.name}`,
    functions: settings.calls === 'functions',
    missingExtra: hostname === 'generativelanguage.googleapis.com' ? UNSIGNED : undefined,
  };
  const { thinking } = settings;
  let limitField = hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
  /** Optional fields that the server has refused by name. */
  const refused = new Set<string>();
  let lastOptional: string[] = [];

  function optionalFields({ temperature }: ModelRequest): Record<string, unknown> {
    const wanted = {
      stream_options: { include_usage: true },
      temperature,
      reasoning_effort: thinking === 'off' ? 'none' : thinking,
      chat_template_kwargs: local && thinking ? { enable_thinking: thinking !== 'off' } : undefined,
    };
    const allowed = Object.entries(wanted).filter(([name, value]) => value !== undefined && !refused.has(name));
    return Object.fromEntries(allowed);
  }

  return {
    window: Math.min(
      settings.window ?? model.window ?? (local ? 8192 : 128_000),
      model.window ?? Number.POSITIVE_INFINITY,
    ),
    tools: model.tools ?? true,
    vision: model.vision ?? false,
    howToRaiseWindow: !model.window
      ? 'If the server allows more, enter its figure as "Context window" in Settings, under Models.'
      : local
        ? 'Restart the server with a larger window: -c for llama-server, --max-model-len for vLLM.'
        : 'Choose a model with a larger window.',

    async stream({ request, taught, signal, reply }) {
      const optional = optionalFields(request);
      lastOptional = Object.keys(optional);
      const body = {
        model: model.name,
        ...chatRequest(request, style),
        ...optional,
        [limitField]: request.longestReply,
        stop: taught && local ? [RESULT_TAG] : undefined,
        stream: true,
      };
      const read = chunkReader(reply, style.protocol);
      try {
        const { data, response } = await client.chat.completions
          .create(body as unknown as OpenAI.ChatCompletionCreateParamsStreaming, { signal })
          .withResponse();
        if (/json|html/.test(response.headers.get('content-type') ?? '')) {
          const whole = (await bodyOf(response)) as Chunk | null;
          if (!whole?.choices) throw failureOf(server, whole, response.status);
          read(whole);
          reply.ending ??= 'whole';
        } else for await (const chunk of data) read(chunk as Chunk);
      } catch (error) {
        throw error instanceof APIError && error.error ? failureOf(server, error.error) : error;
      }
    },

    adapt(refusal) {
      const demand = DEMANDS.find(([key, words]) => !style[key] && words.test(refusal));
      if (demand) {
        style[demand[0]] = true;
        return true;
      }
      const unknownTools = /(?:unrecognized|unknown|unexpected|extra)[^.]{0,40}\btools\b/i.test(refusal);
      if (unknownTools && !style.functions && choosesCallForm(settings)) {
        style.functions = true;
        return true;
      }
      if (limitField === 'max_tokens' && /max_tokens.*max_completion_tokens/.test(refusal)) {
        limitField = 'max_completion_tokens';
        return true;
      }
      const named = lastOptional.find((name) => refusal.includes(name));
      if (named) refused.add(named);
      return Boolean(named);
    },
  };
}
