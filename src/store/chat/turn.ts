// Starts, stops and resumes the open chat's turn.
import { create } from 'zustand';
import { compactAll } from '../../agent/compact';
import { closeInterrupted, tellDrafted } from '../../agent/results';
import { runSteps } from '../../agent/turn';
import { type Call, note } from '../../core/chat';
import { Failure, toFailure } from '../../core/failure';
import { ModelError, type RawCall } from '../../core/model';
import { saved } from '../../storage/records';
import { checkFolder } from '../folder/folder';
import { drawNow } from '../frame';
import { logError, report } from '../notices';
import { draftState } from '../review/draft';
import { keepDraft } from '../review/keep';
import { draftReview, reviewDraft } from '../review/queue';
import { useCatalogue } from '../tools';
import { checkChatIsIdle, openChat, shareSightings, type TurnRecord, updateOpenChat, updateTurn } from './chats';
import { type Outgoing, returnWaiting, takeWaiting, useComposer } from './composer';
import { handle } from './handle';
import { setLive, useLive } from './live';
import { ports, scheduler } from './ports';
import { cutFrom, transcript } from './transcript';

/** True from Send until the turn and its review are over and saved. */
export const useTurn = create(() => ({ running: false }));

let controller = new AbortController();

const hasWaiting = () => useComposer.getState().waiting.length > 0;
const lastInstruction = () =>
  Math.max(
    0,
    transcript.messages().findLastIndex(({ role }) => role === 'user'),
  );
const newTurn = (start: number): TurnRecord => ({ id: crypto.randomUUID(), start });

/** During a turn, the message is delivered at its next step. */
export function send(message: Outgoing): void {
  useComposer.setState(({ waiting }) => ({ waiting: [...waiting, message] }));
  if (!openChat().title)
    updateOpenChat({ title: message.text.replace(/\s+/g, ' ').trim().slice(0, 80) || 'Attachment' });
  if (!useTurn.getState().running) void play(newTurn(transcript.messages().length), converse);
}

/** Replaces a message and all that follows it. The disk is not touched. */
export function resend(index: number, text: string): void {
  const old = transcript.messages()[index];
  if (old?.role !== 'user') return;
  checkChatIsIdle();
  cutFrom(index);
  shareSightings();
  send({ text, images: old.images, attachments: old.attachments.filter(({ label }) => !label.startsWith('@')) });
}

export function continueTurn(): void {
  if (transcript.messages().at(-2)?.role === 'assistant')
    transcript.add(note({ forModel: 'The user asks you to go on.' }));
  void play(newTurn(lastInstruction()), converse);
}

/** Runs a failed call again, and lets the model go on from its result. */
export function retry({ name, arguments: given }: Call): void {
  void play(newTurn(lastInstruction()), (signal) => converse(signal, [{ id: '', name, arguments: given }]));
}

export function compact(): void {
  void play(newTurn(0), async (signal) => {
    transcript.add(await compactAll({ ports, model: await ports.model(), signal, turnStart: 0 }));
    setLive({ use: null });
  });
}

/** With its review already open, the turn ends at once and the Draft is kept. */
export function stop(): void {
  controller.abort(new Failure('cancelled', 'Stopped.'));
  if (!draftReview()) return;
  updateTurn({ ending: true });
  keepDraft().catch(report);
}

export const cancelCall = (callId: string): void => scheduler.cancel(callId);

/** After a reload. A turn that was waiting for a review goes on; any other was cut off, and waits for Continue. */
export function resumeTurn(wasInReview: boolean): void {
  const { turn } = openChat();
  closeInterrupted(transcript);
  if (!turn) {
    returnWaiting();
    return;
  }
  void play(turn, async (signal) => {
    if (draftReview()) await reviewDraft();
    if (turn.ending) return;
    if (wasInReview) return converse(signal);
    transcript.add(
      note({ forPerson: 'This turn was cut off when the page closed.', level: 'warning', canContinue: true }),
    );
  });
}

async function converse(signal: AbortSignal, firstCalls?: RawCall[]): Promise<void> {
  // The turn may add to the Draft, so a review that was set aside would no longer be of all of it.
  await keepDraft();
  const [catalogue] = await Promise.all([handle.beginTurn(), checkFolder()]);
  useCatalogue.setState(catalogue);
  for (const message of await takeWaiting()) transcript.add(message);
  await runSteps({ ports, scheduler, signal, start: openChat().turn?.start ?? 0 }, firstCalls);
}

async function play(turn: TurnRecord, first: (signal: AbortSignal) => Promise<void>): Promise<void> {
  if (useTurn.getState().running) return;
  controller = new AbortController();
  const { signal } = controller;
  useTurn.setState({ running: true });
  updateOpenChat({ turn, updatedAt: Date.now() });
  setLive({ activity: { kind: 'working' } });

  for (let work = first; ; work = converse) {
    const finished = await work(signal).then(
      () => true,
      (error) => explain(error, signal),
    );
    setLive({ activity: { kind: 'working' } });
    const goesOn = () => finished && !signal.aborted && hasWaiting();
    if (goesOn()) continue;
    if (draftState() !== 'empty' && !openChat().turn?.ending) {
      updateTurn({ ending: true });
      await reviewDraft().catch((error) => explain(error, signal));
    }
    if (!goesOn()) break;
    updateTurn({ ending: false });
  }

  tellDrafted(transcript);
  updateOpenChat({ turn: undefined });
  await saved().catch(() => {}); // Reported where it fails.
  returnWaiting();
  setLive({ activity: null, outputs: new Map() });
  drawNow();
  useTurn.setState({ running: false });
}

function explain(error: unknown, signal: AbortSignal): false {
  if (signal.aborted) {
    keepPartialReply();
    transcript.add(note({ forPerson: 'Stopped.', canContinue: true }));
    return false;
  }
  if (!(error instanceof Failure || error instanceof ModelError)) logError(error);
  transcript.add(note({ forPerson: toFailure(error).message, level: 'error', canContinue: true }));
  return false;
}

/** What the model had written by the time of Stop stays in the chat. */
function keepPartialReply(): void {
  drawNow();
  const { activity } = useLive.getState();
  const { text = '', thinking = '' } = (activity?.kind === 'replying' && activity.progress) || {};
  if (text || thinking) transcript.add({ role: 'assistant', text, thinking, calls: [] });
}
