// The loop that takes a turn from Send to its last verdict, one phase at a time.
import { compactAll } from '../agent/compact';
import type { Ports } from '../agent/ports';
import type { Scheduler } from '../agent/scheduler';
import { beginSteps, type NextStep, type Opening } from '../agent/turn';
import { note, type TurnRecord } from '../core/chat';
import { Failure, toFailure } from '../core/failure';
import { ModelError } from '../core/model';
import type { DraftReview } from './draft-review';
import type { LiveTurn } from './live';

export type Phase =
  /** After a reload. A turn that was waiting for the person goes on; any other was cut off, and waits for Continue. */
  | { is: 'resuming'; wasInReview: boolean }
  | { is: 'compacting' }
  | { is: 'beginning'; opening?: Opening }
  | { is: 'stepping'; nextStep: NextStep }
  /** The steps are over, and what is left of the Draft is reviewed. `finished` is false after Stop or an error. */
  | { is: 'closing'; finished: boolean }
  | { is: 'idle' };

type Parts = {
  ports: Ports;
  scheduler: Scheduler;
  review: DraftReview;
  live: LiveTurn;
  turn(): TurnRecord | undefined;
  updateTurn(change: Partial<TurnRecord>): void;
  /** Readies the tools, and fails if the folder cannot be reached. */
  prepare(): Promise<void>;
  hasMessages(): boolean;
  onFault(error: unknown): void;
};

export function createLoop({ ports, scheduler, review, live, turn, updateTurn, ...parts }: Parts) {
  const { chat } = ports;
  let controller = new AbortController();
  /** The person has asked, from the turn's last review, for more work. */
  let isTakenUp = false;

  async function advance(phase: Phase): Promise<Phase> {
    const { signal } = controller;
    switch (phase.is) {
      case 'resuming':
        return resume(phase.wasInReview);
      case 'compacting':
        chat.add(await compactAll({ ports, model: await ports.model(), signal, turnStart: 0 }));
        live.set({ use: null });
        return { is: 'closing', finished: true };
      case 'beginning': {
        // The turn may add to the Draft, so a review that was set aside would no longer be of all of it.
        await review.closeUnwritten();
        await parts.prepare();
        if (!phase.opening) for (const message of await ports.takeMessages()) chat.add(message);
        const nextStep = await beginSteps({ ports, scheduler, signal, start: turn()?.start ?? 0 }, phase.opening);
        return { is: 'stepping', nextStep };
      }
      case 'stepping':
        return (await phase.nextStep()) ? phase : { is: 'closing', finished: true };
      case 'closing':
        return close(phase.finished);
      case 'idle':
        return phase;
    }
  }

  async function resume(wasInReview: boolean): Promise<Phase> {
    if (review.waiting()) await review.open();
    if (turn()?.ending) return { is: 'closing', finished: true };
    if (wasInReview) return { is: 'beginning' };
    chat.add(note({ forPerson: 'This turn was cut off when the page closed.', level: 'warning', canContinue: true }));
    return { is: 'closing', finished: true };
  }

  async function close(finished: boolean): Promise<Phase> {
    const goesOn = () => isTakenUp || (finished && !controller.signal.aborted && parts.hasMessages());
    live.show({ kind: 'working' });
    if (!goesOn() && ports.draft.state() !== 'empty' && !turn()?.ending) {
      updateTurn({ ending: true });
      await review.open();
    }
    if (!goesOn()) return { is: 'idle' };
    updateTurn({ ending: false });
    isTakenUp = false;
    controller = new AbortController();
    return { is: 'beginning' };
  }

  function explain(error: unknown): Phase {
    if (controller.signal.aborted) {
      const partial = live.takePartialReply();
      if (partial) chat.add(partial);
      chat.add(note({ forPerson: 'Stopped.', canContinue: true }));
    } else {
      if (!(error instanceof Failure || error instanceof ModelError)) parts.onFault(error);
      chat.add(note({ forPerson: toFailure(error).message, level: 'error', canContinue: true }));
    }
    return { is: 'closing', finished: false };
  }

  return {
    /** Never rejects. No other run may be under way. `onPhase` is told of each phase but the last, which is `idle`. */
    async run(first: Phase, onPhase: (phase: Phase) => void): Promise<void> {
      controller = new AbortController();
      isTakenUp = false;
      for (let phase = first; phase.is !== 'idle'; phase = await advance(phase).catch(explain)) onPhase(phase);
    },

    stop(): void {
      isTakenUp = false;
      controller.abort(new Failure('cancelled', 'Stopped.'));
    },

    /** Has the turn go on once its last review closes, even if it had been stopped or had failed. */
    takeUp(): void {
      isTakenUp = Boolean(turn()?.ending);
    },
  };
}
