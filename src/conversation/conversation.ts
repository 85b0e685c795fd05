// A working chat. It owns its turn, from Send to the last verdict, and its Draft.
import { closeInterrupted } from '../agent/results';
import { tellDrafted } from '../agent/verdict';
import { asWritten, type Call, interruptionOf, note, type Outgoing, type TurnRecord } from '../core/chat';
import { Failure } from '../core/failure';
import { someOf } from '../core/format';
import { remarksOf } from '../core/review/choices';
import type { Phase } from './loop';
import { type ConversationParts, wire } from './wiring';

const LONGEST_TITLE = 80;

function titleOf({ text }: Outgoing): string {
  const line = text.replace(/\s+/g, ' ').trim() || 'Attachment';
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE - 1).toWellFormed()}…` : line;
}

export function createConversation(parts: ConversationParts) {
  const { storage, reviewer, emit } = parts;
  const { transcript, draft, outbox, live, review, loop, scheduler, chat, update, updateTurn } = wire(parts);
  let phase: Phase['is'] = 'idle';

  function setPhase(next: Phase['is']): void {
    if (phase === next) return;
    phase = next;
    emit({ kind: 'changed', chatId: chat().id, part: 'phase' });
  }

  /** Does nothing during a turn. Resolves when the turn and its review are over and stored. */
  async function play(turn: TurnRecord, first: Phase): Promise<void> {
    if (phase !== 'idle') return;
    update({ turn, updatedAt: Date.now() });
    live.show({ kind: 'working' });
    await loop.run(first, ({ is }) => setPhase(is));
    closeInterrupted(transcript, 'The turn ended before this call finished.');
    tellDrafted(transcript);
    const wasCutShort = interruptionOf(transcript.messages());
    update({ turn: undefined, pausedTiming: wasCutShort && chat().turn?.timing });
    await storage.settled();
    live.set({ activity: null, outputs: new Map() });
    setPhase('idle');
  }

  const newTurn = (start: number): TurnRecord => ({ id: crypto.randomUUID(), start });

  /** A turn that goes on with the last instruction, reviewed as that was to be. */
  function followingTurn(): TurnRecord {
    const instruction = transcript.messages().findLastIndex(({ role }) => role === 'user');
    return { ...newTurn(Math.max(0, instruction)), timing: chat().pausedTiming };
  }

  /** During a turn, the message is delivered at its next step, and the promise resolves at once. */
  function send(message: Outgoing): Promise<void> {
    outbox.add(message);
    if (!chat().title) update({ title: titleOf(message) });
    return play(newTurn(transcript.messages().length), { is: 'beginning' });
  }

  /** Moves what the person has typed in the review into a message to the model. */
  function sendFromReview(request: string): void {
    const waiting = review.waiting();
    const remarks = waiting && remarksOf(reviewer.queue.choicesOf(waiting));
    if (waiting) reviewer.queue.choose(waiting, () => ({ reason: '', comments: [], unfinished: undefined }));
    loop.takeUp();
    void send({ text: [request, remarks].filter(Boolean).join('\n\n'), typed: '', attachments: [], images: [] });
  }

  return {
    chat,
    update,
    updateTurn,
    transcript,
    draft,
    outbox,
    review,
    send,
    phase: () => phase,
    live: live.current,
    cancelCall: scheduler.cancel,

    /** Replaces a message of the person's and all that follows it. The disk is not touched. */
    resend(index: number, text: string): Promise<void> {
      const old = transcript.messages()[index];
      if (old?.role !== 'user') return Promise.resolve();
      if (phase !== 'idle') throw new Failure('conflict', 'A turn is under way in this chat. Stop it first.');
      if (draft.state() !== 'empty') {
        throw new Failure('conflict', 'This chat has drafted changes. Approve or reject them first, or fork it here.');
      }
      transcript.cutFrom(index);
      return send({ ...asWritten(old), text });
    },

    /** Picks up a turn that was cut short, also from the review of what it had drafted by then. */
    async continueTurn(): Promise<void> {
      const lastSent = transcript.messages().findLast((message) => message.role !== 'note' || message.forModel);
      if (lastSent?.role === 'assistant') transcript.add(note({ forModel: 'The user asks you to go on.' }));
      if (phase === 'idle') return play(followingTurn(), { is: 'beginning' });
      loop.takeUp();
      await review.closeUnwritten();
    },

    /** Works on the last instruction again, the direct way. */
    tryDirectly: () => play({ ...followingTurn(), direct: true }, { is: 'beginning' }),

    /** Runs a failed call again, and lets the model go on from its result. */
    retry: ({ name, arguments: given }: Call) =>
      play(followingTurn(), { is: 'beginning', opening: { retry: { id: '', name, arguments: given } } }),

    compact: () => play(newTurn(0), { is: 'compacting' }),

    /** With its review already open, the turn ends and the Draft stays. A write that has begun is finished first. */
    async stop(): Promise<void> {
      loop.stop();
      if (!review.waiting()) return;
      updateTurn({ ending: true });
      await review.closeUnwritten();
    },

    /** The rest of the turn is reviewed at its end. */
    keepDrafting(): Promise<void> {
      updateTurn({ timing: 'end' });
      return review.closeUnwritten();
    },

    /** Has the model work on the person's comments. */
    sendBack(): Promise<void> {
      sendFromReview('Please revise the drafted change.');
      return review.closeUnwritten();
    },

    /** Takes the files in conflict out of the Draft, and has the model make their changes anew. */
    sendConflictsBack(): Promise<void> {
      const conflicts = review.waiting()?.conflicts ?? [];
      const text = `${someOf(conflicts, 30)} changed on disk in a way that cannot be merged with your change, which was taken out of the draft. Read what is there now, and make the change again.`;
      return review.closeUnwritten(conflicts, (diff) => {
        loop.takeUp();
        void send({
          text,
          typed: '',
          attachments: [{ label: 'The change that was taken out', text: diff }],
          images: [],
        });
      });
    },

    /** Call it once, after the chat is loaded. `wasInReview` is whether its review was in the queue then. */
    resume(wasInReview: boolean): Promise<void> {
      const { turn } = chat();
      const index = transcript.messages().findLastIndex(({ role }) => role === 'assistant');
      const reply = transcript.messages()[index];
      const asking = turn && reply?.role === 'assistant' ? reply.calls.find(({ question }) => question) : undefined;
      closeInterrupted(
        transcript,
        'The page was closed before this call finished. Its changes, if any, were dropped.',
        asking,
      );
      const partial = live.takePartialReply();
      if (partial) transcript.add(partial);
      if (!turn) return Promise.resolve();
      // A call that asks in its card has done nothing yet, so it can be run again.
      return play(
        turn,
        asking ? { is: 'beginning', opening: { askAgain: asking, index } } : { is: 'resuming', wasInReview },
      );
    },
  };
}

export type Conversation = ReturnType<typeof createConversation>;
