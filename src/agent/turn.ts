// The steps of a turn: ask the model, run its calls, and have their changes reviewed.

import { untilAborted } from '../core/abort';
import { type Call, type Message, note, type Reply } from '../core/chat';
import { MOST_CHARACTERS } from '../core/cut';
import { formatCount } from '../core/format';
import type { RawCall } from '../core/model';
import type { Preparation } from '../core/tool';
import { safeName } from '../core/tool-names';
import { directSteps } from './direct/steps';
import { offerOfDirect, worksDirectly } from './direct/way';
import { type Nudge, nudgeFor } from './nudges';
import type { Ports } from './ports';
import { watchProgress } from './progress';
import { type Answer, askModel, brief } from './request';
import type { Scheduler } from './scheduler';
import { tellDrafted } from './verdict';

const MOST_NUDGES = 2;

export type Turn = {
  ports: Ports;
  scheduler: Scheduler;
  signal: AbortSignal;
  /** The index of the person's instruction. */
  start: number;
  /** No step opens a review, whatever the settings say. */
  reviewsAtEnd?: boolean;
};

/** Takes one step, and resolves to whether another is to follow. It rejects on Stop and on a server's refusal. */
export type NextStep = () => Promise<boolean>;

/** What comes before the first request: a failed call to try again, or the question of a call that a reload cut off. */
export type Opening = { retry: RawCall } | { askAgain: Call; index: number };

/** Briefs the model on the folder, and carries out the opening. */
export async function beginSteps(turn: Turn, opening?: Opening): Promise<NextStep> {
  const { ports, signal } = turn;
  if (opening && 'askAgain' in opening) {
    const { askAgain: call, index } = opening;
    const limits = { resultLimit: MOST_CHARACTERS, vision: false };
    await runCalls(turn, index, [call.id], await ports.tools.prepare([call]), limits);
  }
  const model = await untilAborted(ports.model(), signal);
  await untilAborted(brief(ports, model), signal);
  if (opening && 'retry' in opening) {
    const reply = { text: '', thinking: '', calls: [opening.retry], cutOff: false };
    await takeStep(turn, { reply, asked: undefined, resultLimit: model.info.window / 2, vision: model.info.vision });
  }
  return worksDirectly(model.info, ports.settings()) ? directStepsOf({ ...turn, reviewsAtEnd: true }) : stepsOf(turn);
}

function directStepsOf(turn: Turn): NextStep {
  const answers = directSteps(turn.ports, turn.signal);
  return async () => {
    const { done, value: answer } = await answers.next();
    if (!done) await takeStep(turn, answer);
    turn.signal.throwIfAborted();
    return !done;
  };
}

function stepsOf(turn: Turn): NextStep {
  const { ports, signal } = turn;
  const { chat } = ports;
  const progress = watchProgress();
  let steps = 0;
  let nudges = 0;
  let nudge: Nudge | undefined;

  function giveUp(forPerson: string): false {
    chat.add(note({ forPerson, level: 'warning', canContinue: true }));
    return false;
  }

  function finish(reply: string): false {
    const offer = offerOfDirect(chat.messages(), reply, ports.settings());
    if (offer) chat.add(offer);
    return false;
  }

  return async () => {
    const { stepLimit } = ports.settings();
    if (steps++ >= stepLimit) return giveUp(`The turn reached its limit of ${formatCount(stepLimit)} steps.`);
    signal.throwIfAborted();
    for (const message of await ports.takeMessages()) chat.add(message);
    const answer = await askModel(ports, turn.start, signal, nudge?.withoutThinking);
    const calls = await takeStep(turn, answer);
    signal.throwIfAborted();

    nudge = nudgeFor(answer.reply, ports.settings().mode);
    nudges = nudge && !calls.length ? nudges + 1 : 0;
    if (nudge && nudges > MOST_NUDGES) return giveUp(nudge.givingUp);
    if (nudge) chat.add(note({ forModel: nudge.forModel }));
    else if (!calls.length) return finish(answer.reply.text);

    const going = calls.length ? progress(calls) : 'fine';
    if (going === 'stop') return giveUp('The model kept repeating the same calls without progress, so it was stopped.');
    if (going === 'warn') {
      const forModel =
        'You are repeating calls and getting the same results. Try something else, or tell the user what blocks you.';
      chat.add(note({ forModel, forPerson: 'The model is repeating itself, and was told so.' }));
    }
    return true;
  };
}

/** Records a reply and runs its calls. Each has its result afterwards, unless Stop left it to the closing review. */
async function takeStep(turn: Turn, answer: Answer): Promise<readonly Call[]> {
  const { ports } = turn;
  const { chat, tools, draft } = ports;
  const { text, thinking, carry, usage, calls: raw } = answer.reply;
  const [preparations] = raw.length ? await Promise.all([tools.prepare(raw), draft.refresh()]) : [[]];
  const calls = withOwnIds(raw, chat.messages()).map((call, at) => recordOf(call, preparations[at] as Preparation));
  ports.show({ kind: 'working' });
  const index = chat.add({ role: 'assistant', text, thinking, calls, carry, usage, asked: answer.asked });
  const ids = calls.map(({ id }) => id);
  return runCalls(turn, index, ids, preparations, answer);
}

async function runCalls(
  { ports, scheduler, signal, reviewsAtEnd }: Turn,
  index: number,
  ids: string[],
  preparations: Preparation[],
  { resultLimit, vision }: Pick<Answer, 'resultLimit' | 'vision'>,
): Promise<readonly Call[]> {
  const { chat, tools, draft } = ports;
  await scheduler.run(index, ids, preparations, { limit: resultLimit, vision }, signal);

  const finished = () => (chat.messages()[index] as Reply).calls;
  if (!signal.aborted && finished().some(({ state }) => state === 'in-review')) {
    if (!reviewsAtEnd && ports.settings().timing === 'step' && draft.state() !== 'quiet') await draft.review();
    else tellDrafted(chat);
    // The model has not seen these results yet, so they may still grow.
    for (const [id, remarks] of await untilAborted(tools.lateRemarks(), signal)) {
      const call = finished().find((one) => one.id === id);
      if (!remarks || (call?.state !== 'done' && call?.state !== 'in-review')) continue;
      chat.updateCall(index, id, { ...call, result: `${call.result}\n${remarks}` });
    }
  }
  return finished();
}

function recordOf({ id, name, arguments: given }: RawCall, preparation: Preparation): Call {
  const call = 'call' in preparation ? preparation.call : undefined;
  return {
    id,
    name: safeName(name),
    arguments: asObject(given) ?? call?.input ?? {},
    tool: call?.name,
    input: call?.input,
    summary: call?.summary ?? name,
    state: 'queued',
  };
}

/** Some servers number each reply's calls afresh, and others refuse a history in which an id repeats. */
function withOwnIds(calls: RawCall[], messages: readonly Message[]): RawCall[] {
  const isTaken = (id: string) =>
    messages.some((message) => message.role === 'assistant' && message.calls.some((call) => call.id === id));
  return calls.map((call) =>
    /^[\w-]{1,40}$/.test(call.id) && !isTaken(call.id) ? call : { ...call, id: newCallId() },
  );
}

/** Nine letters and digits suit the strictest servers. */
const newCallId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(9)), (byte) => (byte % 36).toString(36)).join('');

/** Servers refuse a history whose arguments are not a JSON object. */
function asObject(given: unknown): Record<string, unknown> | undefined {
  try {
    const value: unknown = typeof given === 'string' ? JSON.parse(given) : given;
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
