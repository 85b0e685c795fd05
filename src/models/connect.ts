// Makes a `Model` of any protocol's adapter: picks how calls are sent, and classifies whatever goes wrong.
import { type Model, ModelError, type ModelReply, type ModelRequest } from '../core/model';
import { diagnosisOf, whyUnreachable } from './diagnose';
import { brokeOff, NAMES_RESPONSES, TEMPLATE_FAULT } from './errors';
import { withSendableImages } from './images';
import { type Adapter, choosesCallForm, type Target, thinkingLevelOf } from './protocols/adapter';
import { describeReading } from './reading-time';
import { finishReply, finishRunaway, hasBegun, startReply } from './reply';
import { thinkingBudgetOf } from './runaway';
import { withPlainSchema } from './schemas';
import { type Protocol, placeOfModel, type Server } from './server';
import { isSmall } from './size';
import { staleThinking } from './stale-thinking';
import { asText, LESSON_TOKENS } from './text/lesson';
import { toolLimits } from './tool-limits';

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
  const local = placeOfModel(server, model) !== 'internet';
  /** Hosts keep their own budgets, and think fast. */
  const budgetsThinking = local && server.protocol !== 'anthropic';
  const limits = toolLimits(adapter.mostTools ?? Number.POSITIVE_INFINITY);
  const stale = staleThinking();
  const readingOf = describeReading();

  /** Once the server has refused a request's form, changes the form of later ones. False if nothing would help. */
  function adapt(refusal: string, sent: ModelRequest, inText: boolean): boolean {
    const teachIf = (words: RegExp) => {
      const helps = !inText && choosesCallForm(settings) && words.test(refusal);
      teaches ||= helps;
      return helps;
    };
    // OpenAI says that tools are not supported, and means that they are supported in its other API.
    if (!NAMES_RESPONSES.test(refusal) && teachIf(NO_TOOLS)) return true;
    return (
      limits.learn(refusal, sent.tools) ||
      adapter.adapt?.(refusal) ||
      stale.learn(refusal, sent.messages) ||
      teachIf(TEMPLATE_FAULT)
    );
  }

  const attempt: Model['reply'] = async (given, signal, onProgress) => {
    const placed = withProjectPlaced(given, local);
    const request: ModelRequest = {
      ...placed,
      messages: await Promise.all(placed.messages.map((one) => withSendableImages(stale.leaveOut(one), vision))),
      tools: given.tools.map(withPlainSchema),
      temperature: settings.temperature ?? given.temperature,
      longestReply: settings.longestReply ?? given.longestReply,
      withoutThinking: given.withoutThinking && budgetsThinking,
    };
    signal.throwIfAborted();
    const inText = teaches || (lostCall && request.tools.length > 0);
    const taught = inText && request.tools.length ? request.tools : undefined;
    const sent = inText ? asText(request) : limits.fit(request);
    const runaway = new AbortController();
    const { reply, stopReporting } = startReply(request, {
      onProgress,
      thinkingBudget: budgetsThinking ? thinkingBudgetOf(thinkingLevelOf(settings, request)) : Number.POSITIVE_INFINITY,
      onRunaway: (why) => runaway.abort(why),
      whileSilent: local && server.url ? readingOf(sent) : undefined,
    });
    lostCall = false;
    try {
      // The packages leave a listener on the signal for each request, and a turn has many, so each gets its own.
      const either = AbortSignal.any([signal, runaway.signal]);
      await adapter.stream({ request: sent, taught, signal: either, reply });
      either.throwIfAborted();
      if (!reply.ending) throw brokeOff(server);
      const finished = finishReply(reply, request);
      lostCall = !inText && server.protocol === 'ollama' && hasVanished(finished, request);
      return finished;
    } catch (thrown) {
      signal.throwIfAborted();
      stopReporting();
      if (runaway.signal.aborted) return finishRunaway(reply, request, runaway.signal.reason);
      const started = hasBegun(reply);
      const error = started && !(thrown instanceof ModelError) ? brokeOff(server) : await classified(thrown, server);
      signal.throwIfAborted();
      if (error.kind !== 'overflow' && UNPARSED_CALL.test(error.message)) {
        lostCall = !inText;
        throw new ModelError('busy', error.message);
      }
      if (error.kind !== 'refused' || started || !adapt(error.message, sent, inText)) throw error;
      // A refusal of the request's form is not the agent's to retry: the same request goes out in another form.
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
        local,
        direct: settings.calls ? settings.calls === 'direct' : small,
        overhead: teaches ? LESSON_TOKENS : 0,
        howToRaiseWindow: adapter.howToRaiseWindow,
      };
    },
    reply: attempt,
  };
}

/**
 * A chat template puts the tools after the system prompt, so on a server nearby the project leads the first message,
 * and all before it stays cached from chat to chat. Hosts put the tools first by themselves.
 */
function withProjectPlaced({ project, ...request }: ModelRequest, local: boolean): ModelRequest {
  if (!project) return request;
  const [first, ...rest] = request.messages;
  if (!local || first?.role !== 'user') return { ...request, system: `${request.system}\n\n${project}` };
  return { ...request, messages: [{ ...first, text: `${project}\n\n---\n\n${first.text}` }, ...rest] };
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
