// Ollama's own API, the only one of its two that takes a window and can be told not to truncate.
import { ModelError, type ModelRequest, type PromptMessage } from '../../core/model';
import { failureOf } from '../errors';
import { bodyOf, jsonLines, send } from '../http';
import { type Server, USUAL_WINDOW } from '../server';
import { RESULT_TAG } from '../text/lesson';
import { type Adapter, asFunction, type Target, thinkingLevelOf } from './adapter';

type Shown = { capabilities?: string[]; parameters?: string; model_info?: Record<string, unknown> };

type Line = {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
};

/** Long enough for a review, so that the model and its prompt cache are still there afterwards. */
const KEEP_ALIVE = '60m';

export async function ollama({ server, model, settings }: Target): Promise<Adapter> {
  const response = await send(server, '/api/show', AbortSignal.timeout(60_000), { model: model.name });
  const body = await bodyOf(response);
  if (!response.ok) throw failureOf(server, body, response.status);
  const { capabilities = ['tools'], parameters = '', model_info: facts = {} } = body as Shown;
  const trained = Number(facts[`${facts['general.architecture']}.context_length`]) || Number.POSITIVE_INFINITY;
  const inModelfile = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1] ?? 0);
  const usual = model.relayed ? 131_072 : Math.max(inModelfile, USUAL_WINDOW);
  const window = Math.min(trained, settings.window ?? usual);
  const alwaysThinks = /gpt-?oss/.test(`${facts['general.architecture']} ${model.name}`);
  /** Older versions take levels only for gpt-oss. */
  let takesLevels = true;

  function thinkFor(request: ModelRequest) {
    const level = capabilities.includes('thinking') ? thinkingLevelOf(settings, request) : undefined;
    if (level === 'off') return alwaysThinks ? 'low' : false;
    return level && (takesLevels ? level : true);
  }

  return {
    window,
    parameters: Number(facts['general.parameter_count']) || undefined,
    tools: capabilities.includes('tools'),
    vision: capabilities.includes('vision'),
    howToRaiseWindow:
      window < trained
        ? 'Raise "Context window" in Settings, under Models.'
        : 'This model was trained for no more, so choose one with a larger window.',
    async stream({ request, taught, signal, reply }) {
      const answer = await send(server, '/api/chat', signal, {
        model: model.name,
        messages: [{ role: 'system', content: request.system }, ...request.messages.map(toMessage)],
        tools: request.tools.length
          ? request.tools.map((tool) => ({ type: 'function', function: asFunction(tool) }))
          : undefined,
        stream: true,
        think: thinkFor(request),
        truncate: false,
        shift: false,
        keep_alive: KEEP_ALIVE,
        options: {
          num_ctx: window,
          num_predict: request.longestReply,
          temperature: request.temperature,
          repeat_penalty: request.copies ? 1 : undefined,
          // A list in the request replaces the model's own.
          stop: taught && [...stopsOf(parameters), RESULT_TAG],
        },
      });
      for await (const { message, done, done_reason, prompt_eval_count, eval_count } of jsonLines<Line>(
        server,
        answer,
      )) {
        reply.text += message?.content ?? '';
        reply.thinking += message?.thinking ?? '';
        for (const { id, function: call } of message?.tool_calls ?? []) {
          reply.calls.push({ id, name: call.name, arguments: call.arguments ?? {} });
        }
        if (done) reply.ending = done_reason === 'length' ? 'cut' : 'whole';
        if (prompt_eval_count) reply.usage = { input: prompt_eval_count, output: eval_count ?? 0 };
        reply.changed();
      }
    },

    adapt(refusal) {
      if (!takesLevels || !/think(?:ing)? value|\.think of type bool/i.test(refusal)) return false;
      takesLevels = false;
      return true;
    },
  };
}

const stopsOf = (parameters: string): string[] =>
  [...parameters.matchAll(/^stop\s+"(.*)"$/gm)].map(([, stop = '']) => stop.replaceAll('\\n', '\n'));

function toMessage(message: PromptMessage) {
  const { role, text: content } = message;
  if (message.role === 'assistant') {
    if (!message.calls.length) return { role, content };
    const tool_calls = message.calls.map(({ id, ...call }) => ({ id, function: call }));
    return { role, content, thinking: message.thinking || undefined, tool_calls };
  }
  const images = message.images?.length ? message.images.map(({ data }) => data) : undefined;
  if (message.role === 'user') return { role, content, images };
  return { role, content, images, tool_name: message.name, tool_call_id: message.callId };
}

export type PullProgress = { status: string; done: number; total: number };

/** Has Ollama download a model. It resumes by itself after an interruption. */
export async function pull(
  server: Server,
  model: string,
  signal: AbortSignal,
  onProgress: (now: PullProgress) => void,
) {
  type Step = { status: string; digest?: string; completed?: number; total?: number };
  const layers = new Map<string, Step>();
  const sum = (key: 'completed' | 'total') => [...layers.values()].reduce((all, layer) => all + (layer[key] ?? 0), 0);
  for await (const step of jsonLines<Step>(server, await send(server, '/api/pull', signal, { model }))) {
    if (step.status === 'success') return;
    if (step.digest) layers.set(step.digest, step);
    onProgress({ status: step.digest ? 'downloading' : step.status, done: sum('completed'), total: sum('total') });
  }
  throw new ModelError('connection', 'The download broke off. Pull the model again to go on from there.');
}
