// Makes a `Model` of any protocol's adapter: picks how calls are sent, and classifies whatever goes wrong.
import { type Model, ModelError, type ModelReply, type ModelRequest, type PromptMessage } from '../core/model';
import { diagnosisOf, whyUnreachable } from './diagnose';
import { brokeOff, TEMPLATE_FAULT } from './errors';
import { type Adapter, choosesCallForm, type Target } from './protocols/adapter';
import { finishReply, startReply } from './reply';
import { type Protocol, placeOfModel, type Server } from './server';
import { isSmall } from './size';
import { asText, LESSON_TOKENS } from './text/lesson';

const ADAPTERS: Record<Protocol, (target: Target) => Promise<Adapter>> = {
  ollama: async (target) => (await import('./protocols/ollama')).ollama(target),
  lmstudio: async (target) => (await import('./protocols/lmstudio')).lmStudio(target),
  openai: async (target) => (await import('./protocols/openai')).openAi(target),
  anthropic: async (target) => (await import('./protocols/anthropic')).anthropic(target),
  'built-in': async (target) => (await import('./built-in/engine')).builtIn(target),
};

const NO_TOOLS =
  /(?:not|n't) support (?:tools|tool use|tool calling|function calling)|(?:tools?|tool use|tool calling|function calling) (?:is|are) not (?:supported|enabled)|--jinja|--enable-auto-tool-choice|endpoints found that support tool use|(?:unrecognized|unknown|unexpected|extra)[^.]{0,40}\bfunctions\b/i;
const UNPARSED_CALL =
  /(?:failed to|error) pars\w+ (?:JSON|tool call|input)|XML syntax error|failed to call a function|tool call validation failed/i;

export async function connect(target: Target): Promise<Model> {
  const { server, model, settings } = target;
  const adapter = await ADAPTERS[server.protocol](target).catch(async (error) => {
    throw await classified(error, server);
  });
  const vision = settings.vision ?? adapter.vision;
  const small = server.protocol === 'built-in' || isSmall(adapter.parameters ?? model.parameters);
  let teaches = choosesCallForm(settings) ? !adapter.tools : settings.calls === 'text';
  /** The server's own parser lost the last call, so the next is asked for as text, which Lathe reads itself. */
  let lostCall = false;

  const attempt: Model['reply'] = async (given, signal, onProgress) => {
    signal.throwIfAborted();
    const request: ModelRequest = {
      ...given,
      messages: vision ? given.messages : given.messages.map(withoutImages),
      temperature: settings.temperature ?? given.temperature,
      longestReply: settings.longestReply ?? given.longestReply,
    };
    const inText = teaches || (lostCall && request.tools.length > 0);
    const taught = inText && request.tools.length ? request.tools : undefined;
    const { reply, stopReporting } = startReply(request, onProgress);
    lostCall = false;
    try {
      // The packages leave a listener on the signal for each request, and a turn has many.
      await adapter.stream({
        request: inText ? asText(request) : request,
        taught,
        signal: AbortSignal.any([signal]),
        reply,
      });
      signal.throwIfAborted();
      if (!reply.ending) throw brokeOff(server);
      const finished = finishReply(reply, request);
      lostCall = !inText && server.protocol === 'ollama' && hasVanished(finished, request);
      return finished;
    } catch (thrown) {
      signal.throwIfAborted();
      stopReporting();
      const started = reply.text || reply.thinking || reply.calls.length;
      const error = started && !(thrown instanceof ModelError) ? brokeOff(server) : await classified(thrown, server);
      signal.throwIfAborted();
      if (error.kind !== 'overflow' && UNPARSED_CALL.test(error.message)) {
        lostCall = !inText;
        throw new ModelError('busy', error.message);
      }
      if (error.kind !== 'refused' || started) throw error;
      // A refusal of the request's form is not the agent's to retry: the same request goes out in another form.
      const mayTeach = !inText && choosesCallForm(settings);
      if (mayTeach && NO_TOOLS.test(error.message)) teaches = true;
      else if (!adapter.adapt?.(error.message)) {
        if (!mayTeach || !TEMPLATE_FAULT.test(error.message)) throw error;
        teaches = true;
      }
      return await attempt(given, signal, onProgress);
    } finally {
      stopReporting();
    }
  };

  return {
    get info() {
      return {
        name: model.name,
        window: adapter.window,
        longestReply: adapter.longestReply ?? settings.longestReply,
        vision,
        local: placeOfModel(server, model) !== 'internet',
        direct: settings.calls ? settings.calls === 'direct' : small,
        overhead: teaches ? LESSON_TOKENS : 0,
        howToRaiseWindow: adapter.howToRaiseWindow,
      };
    },
    reply: attempt,
  };
}

function withoutImages(message: PromptMessage): PromptMessage {
  if (message.role === 'assistant' || !message.images?.length) return message;
  return { ...message, text: `${message.text}\n[An image is left out: this model cannot see images.]`, images: [] };
}

/** Tokens were written that are neither text, thinking nor a call. */
const hasVanished = ({ text, thinking, calls, cutOff, usage }: ModelReply, { tools }: ModelRequest) =>
  tools.length > 0 && !text && !calls.length && !cutOff && (usage?.output ?? 0) > thinking.length / 3 + 2;

async function classified(error: unknown, server: Server): Promise<ModelError> {
  if (error instanceof ModelError) return error;
  if (error instanceof SyntaxError) return brokeOff(server);
  if (/dynamically imported module/.test(String(error))) {
    return new ModelError(
      'refused',
      `Lathe could not load its code for ${server.name}. Go online once, and reload the page.`,
    );
  }
  if (!server.url) return new ModelError('refused', String(error));
  const trouble = await whyUnreachable(server);
  // A server that answers now may just have dropped one connection, so CORS is only a guess.
  if (trouble === 'cors') {
    return new ModelError(
      'connection',
      `The request to ${server.name} failed. If it keeps failing, test the server in Settings, under Models.`,
    );
  }
  const { summary, cure, command = '' } = diagnosisOf(server, trouble);
  return new ModelError(
    trouble === 'down' ? 'connection' : 'refused',
    `${server.name}: ${summary}. ${cure} ${command}`.trim(),
  );
}
