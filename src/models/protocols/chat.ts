// OpenAI's chat completions, as the many compatible servers speak them.
import type OpenAI from 'openai';
import type { ModelRequest } from '../../core/model';
import { failureOf } from '../errors';
import { bodyOf } from '../http';
import { placeOf } from '../server';
import { RESULT_TAG } from '../text/lesson';
import { choosesCallForm, type Dialect, type Target, thinkingLevelOf } from './adapter';
import { type Chunk, chunkReader } from './chat-reply';
import { type ChatStyle, chatRequest } from './chat-request';
import { clientFor, streamFailure } from './openai-client';

/** What Gemini takes for a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** How chat templates and hosts ask for another form of conversation. */
const DEMANDS = [
  ['alternates', /must alternate|role 'user' after role 'tool'/i],
  ['noSystem', /system role not supported|only user and assistant roles|developer instruction is not enabled/i],
  ['oneCallEach', /only supports single tool-calls/i],
  ['shortIds', /tool call ids? .{0,120}length (?:of )?9/i],
  ['allThinking', /reasoning_content.{0,60}(?:passed back|is missing)|missing `?reasoning_content/i],
] as const;

export function chatCompletions({ server, model, settings }: Target): Dialect {
  const client = clientFor(server);
  const { hostname } = new URL(server.url);
  const local = placeOf(server.url) !== 'internet';
  const style: ChatStyle = {
    protocol: `${server.url} ${model.name}`,
    functions: settings.calls === 'functions',
    allThinking: hostname === 'api.deepseek.com',
    // As OpenRouter and other gateways name the models that are cached only on request.
    cacheMarks: /^~?anthropic\//.test(model.name),
    missingExtra: hostname === 'generativelanguage.googleapis.com' ? UNSIGNED : undefined,
  };
  let limitField = hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
  /** Optional fields that the server has refused by name, each with its value: another level of thinking may be taken. */
  const refused = new Set<string>();
  let lastOptional: [string, unknown][] = [];

  function optionalFields(request: ModelRequest): Record<string, unknown> {
    const thinking = thinkingLevelOf(settings, request);
    const wanted = {
      stream_options: { include_usage: true },
      return_progress: model.reportsProgress,
      temperature: request.temperature,
      repeat_penalty: local && request.copies ? 1 : undefined,
      reasoning_effort: thinking === 'off' ? 'none' : thinking,
      chat_template_kwargs: local && thinking ? { enable_thinking: thinking !== 'off' } : undefined,
    };
    const allowed = Object.entries(wanted).filter(
      (field) => field[1] !== undefined && !refused.has(JSON.stringify(field)),
    );
    return Object.fromEntries(allowed);
  }

  return {
    async stream({ request, taught, signal, reply }) {
      const optional = optionalFields(request);
      lastOptional = Object.entries(optional);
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
        throw streamFailure(server, error);
      }
    },

    adapt(refusal) {
      const demand = DEMANDS.find(([key, words]) => !style[key] && words.test(refusal));
      if (demand) {
        style[demand[0]] = true;
        return true;
      }
      if (style.cacheMarks && refusal.includes('cache_control')) {
        style.cacheMarks = false;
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
      const named = lastOptional.find(([name]) => refusal.includes(name));
      if (named) refused.add(JSON.stringify(named));
      return Boolean(named);
    },
  };
}
