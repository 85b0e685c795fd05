// Runs one reply's calls: neighbouring reads together, changes in order, each with a deadline and exactly one outcome.

import { untilAborted } from '../core/abort';
import type { CallProgress, CallUpdate } from '../core/chat';
import { Failure, toFailure } from '../core/failure';
import { mapParallel } from '../core/parallel';
import type { CardQuestion } from '../core/question';
import { outsideGit } from '../core/review/items';
import type { CallOutcome, Preparation, PreparedCall, RunOptions } from '../core/tool';
import { checkAllowed, questionFor, readOnlyReason } from './gate';
import type { Ports } from './ports';
import { failed, repeatedRead } from './results';

const MOST_AT_ONCE = 8;

type Slot = { id: string; index: number; preparation: Preparation };

/** A call that has not ended. Its clock stands still while the person is being asked. */
type Live = {
  index: number;
  controller: AbortController;
  questions: number;
  startedAt?: number;
  restartClock?(): void;
};

const onlyReads = ({ preparation }: Slot) =>
  !('call' in preparation) ||
  (!preparation.call.afterReview && preparation.call.effects.every((effect) => effect === 'read'));

export class Scheduler {
  readonly #live = new Map<string, Live>();

  constructor(private readonly ports: Ports) {}

  /** `index` is the reply's; its calls and `preparations` are in the same order. */
  async run(index: number, ids: string[], preparations: Preparation[], options: RunOptions, signal: AbortSignal) {
    const slots = preparations.map((preparation, at) => ({ id: ids[at] ?? '', index, preparation }));
    for (const { id } of slots) this.#live.set(id, { index, controller: new AbortController(), questions: 0 });
    const stop = () => ids.forEach(this.cancel);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    for (const batch of batchesOf(slots)) await mapParallel(batch, (slot) => this.#settle(slot, options), MOST_AT_ONCE);
    signal.removeEventListener('abort', stop);
  }

  cancel = (callId: string): void =>
    this.#live
      .get(callId)
      ?.controller.abort(new Failure('cancelled', 'The user stopped this call. It changed nothing.'));

  /** The index of a running call's reply, and the signal that fires when the call is cancelled. */
  placeOf(callId: string): { index: number; signal: AbortSignal } | undefined {
    const live = this.#live.get(callId);
    return live && { index: live.index, signal: live.controller.signal };
  }

  /** Runs a question that belongs to a call. `ask` must withdraw it when the signal fires. */
  async whileAsking<T>(callId: string, ask: (signal: AbortSignal) => Promise<T>, inCard?: CardQuestion): Promise<T> {
    const live = this.#live.get(callId);
    if (!live) return ask(new AbortController().signal);
    const mark = (change: number) => {
      live.questions += change;
      if (!this.#live.has(callId)) return;
      live.restartClock?.();
      const running = { state: 'running', startedAt: live.startedAt ?? Date.now() } as const;
      this.ports.chat.updateCall(live.index, callId, live.questions ? { state: 'asking', question: inCard } : running);
    };
    mark(1);
    try {
      return await ask(live.controller.signal);
    } finally {
      mark(-1);
    }
  }

  async #settle(slot: Slot, options: RunOptions): Promise<void> {
    const live = this.#live.get(slot.id) as Live;
    const ending = await this.#attempt(slot, live, options).catch((error) => failed(toFailure(error)));
    this.#live.delete(slot.id);
    this.ports.chat.updateCall(slot.index, slot.id, ending);
  }

  async #attempt(slot: Slot, live: Live, options: RunOptions): Promise<CallUpdate> {
    const { id, index, preparation } = slot;
    const { chat, tools, draft, settings, ask } = this.ports;
    const { signal } = live.controller;
    signal.throwIfAborted();
    const call = 'call' in preparation ? preparation.call : undefined;
    const name = 'call' in preparation ? preparation.call.name : preparation.name;
    const spec = tools.catalogue().specs.find((known) => known.name === name);
    if (spec) checkAllowed(spec, call, settings());
    if ('failure' in preparation) return failed(preparation.failure);
    if (!spec || !call) throw new Failure('not_found', `The tool ${name} has been removed.`);

    if (call.afterReview && draft.state() !== 'empty') {
      await draft.review();
      signal.throwIfAborted();
      if (draft.state() !== 'empty')
        throw new Failure('conflict', `${name} cannot run until the user has reviewed the draft.`);
    }
    const question = questionFor(spec, call, settings());
    if (question && !(await this.whileAsking(id, (withdrawn) => ask(question, withdrawn)))) {
      signal.throwIfAborted();
      throw new Failure('user_rejected', 'The user did not allow this. Do not try it another way.');
    }

    const startedAt = Date.now();
    live.startedAt = startedAt;
    chat.updateCall(index, id, { state: 'running', startedAt, confirmed: question && true });
    const outcome = await this.#runInTime(id, call, live, { ...options, readOnly: readOnlyReason(spec, settings()) });
    return {
      ms: Date.now() - startedAt,
      ...(outcome.ok ? this.#accept(index, call, outcome) : failed(outcome.failure)),
    };
  }

  async #runInTime(id: string, call: PreparedCall, live: Live, options: RunOptions): Promise<CallOutcome> {
    const { tools } = this.ports;
    const { controller } = live;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = () => controller.abort(new Failure('timeout', `Stopped after ${call.deadline} s. Try a smaller job.`));
    live.restartClock = () => {
      clearTimeout(timer);
      if (call.deadline && !live.questions) timer = setTimeout(late, call.deadline * 1000);
    };
    live.restartClock();
    try {
      return await untilAborted(tools.run(id, call, options), controller.signal);
    } catch (error) {
      tools.cancel(id);
      return { ok: false, failure: toFailure(error) };
    } finally {
      clearTimeout(timer);
    }
  }

  #accept(
    index: number,
    call: PreparedCall,
    outcome: CallOutcome & { ok: true },
  ): Extract<CallProgress, { state: 'in-review' | 'done' }> {
    const { text, whole, changed, images, sightings, proposal } = outcome;
    const intents = proposal.intents.map(({ label }) => label);
    const output = { text, whole, changed, images, sightings, intents, changes: outsideGit(proposal.changes) };
    if (output.changes.length || intents.length) {
      this.ports.draft.add(proposal);
      return { state: 'in-review', output };
    }
    const repeat = call.readsFile && repeatedRead(this.ports.chat.messages(), index, call.input.path, text);
    return { state: 'done', output, result: repeat || text };
  }
}

/** Each run of neighbouring reads is one batch; any other call is a batch by itself. */
function batchesOf(slots: Slot[]): Slot[][] {
  const batches: Slot[][] = [];
  for (const slot of slots) {
    const last = batches.at(-1);
    if (last?.[0] && onlyReads(last[0]) && onlyReads(slot)) last.push(slot);
    else batches.push([slot]);
  }
  return batches;
}
