// The stores that draw the chats. They follow the conversations' events; what changes fast follows once a frame.
import { create } from 'zustand';
import type { Chats } from '../../conversation/chats';
import type { Conversation } from '../../conversation/conversation';
import { IDLE } from '../../conversation/live';
import type { Event, Live, Part } from '../../conversation/ports';
import { type Chat, interruptionOf, type Message, type Outgoing } from '../../core/chat';
import { drawNow, drawSoon } from '../frame';
import { logError, notify } from '../notices';
import { useDraft } from '../review/draft';
import { park, putBackInBox, takeParked } from './composer';

/** `all` has the latest first, and lacks a new chat until something about it is stored. The lists of ids are of all. */
export const useChats = create<{ all: Chat[]; open: Chat; working: string[]; drafting: string[] }>(() => ({
  all: [],
  open: { id: '', title: '', updatedAt: 0, mode: 'agent' },
  working: [],
  drafting: [],
}));

/** By chat: how a turn ended in the background, until the person has been there. */
export const useUnseen = create<Record<string, 'finished' | 'unfinished' | undefined>>(() => ({}));

// These are of the chat in front.
export const useTranscript = create<{ chatId: string; messages: readonly Message[] }>(() => ({
  chatId: '',
  messages: [],
}));
export const useLive = create<Live>(() => IDLE);
export const useOutbox = create<{ waiting: readonly Outgoing[] }>(() => ({ waiting: [] }));
/** True from Send until the turn and its review are over and stored. */
export const useTurn = create(() => ({ running: false }));

const DRAWERS: Record<Exclude<Part, 'chat'>, (front: Conversation) => void> = {
  messages: ({ chat, transcript }) =>
    useTranscript.setState({ chatId: chat().id, messages: [...transcript.messages()] }),
  live: ({ live }) => useLive.setState(live()),
  draft: ({ draft }) => useDraft.setState(draft.current(), true),
  outbox: ({ outbox }) => useOutbox.setState({ waiting: outbox.waiting() }),
  phase: ({ phase }) => useTurn.setState({ running: phase() !== 'idle' }),
};

export function draw(event: Event, chats: Chats): void {
  if (event.kind === 'notice') notify(event.text, event.level);
  else if (event.kind === 'fault') logError(event.error);
  else if (event.kind === 'chats') drawAll(chats);
  else drawChange(event.chatId, event.part, chats);
}

function drawAll(chats: Chats): void {
  const { id } = chats.front().chat();
  const leaving = useTranscript.getState().chatId;
  // A chat that was blank or deleted is gone, so what was typed in it comes along.
  if (leaving !== id && chats.all().some((chat) => chat.id === leaving)) park(leaving);
  const parked = takeParked(id);
  if (parked.length) putBackInBox(parked);
  useUnseen.setState({ [id]: undefined });
  drawList(chats);
  returnUndelivered(chats.front());
  for (const drawPart of Object.values(DRAWERS)) drawPart(chats.front());
}

function drawChange(chatId: string, part: Part, chats: Chats): void {
  const front = chats.front();
  if (part === 'chat' || part === 'phase') drawList(chats);
  else if (part === 'draft') drawSoon('chats', () => drawList(chats));
  if (part === 'phase' && chatId !== front.chat().id) noteEnding(chats.find(chatId));
  if (part === 'chat' || chatId !== front.chat().id) return;
  if (part === 'outbox') DRAWERS.outbox(front);
  else if (part === 'phase') drawPhase(front);
  else drawSoon(part, () => DRAWERS[part](chats.front()));
}

function noteEnding(conversation: Conversation | undefined): void {
  if (conversation?.phase() !== 'idle') return;
  const { chat, transcript } = conversation;
  useUnseen.setState({ [chat().id]: interruptionOf(transcript.messages()) ? 'unfinished' : 'finished' });
}

function drawList(chats: Chats): void {
  const idsOf = (test: (conversation: Conversation) => boolean) =>
    chats
      .alive()
      .filter(test)
      .map(({ chat }) => chat().id);
  useChats.setState({
    all: chats.all(),
    open: chats.front().chat(),
    working: idsOf(({ phase }) => phase() !== 'idle'),
    drafting: idsOf(({ draft }) => draft.state() !== 'empty'),
  });
}

function drawPhase(front: Conversation): void {
  returnUndelivered(front);
  // Stop goes only when all that the turn did is on screen.
  if (front.phase() === 'idle') drawNow();
  DRAWERS.phase(front);
}

/** Messages that a turn ended without delivering go back into the box, once their chat is in front. */
function returnUndelivered({ chat, outbox }: Conversation): void {
  const waiting = outbox.waiting();
  if (chat().turn || !waiting.length) return;
  putBackInBox(waiting);
  outbox.remove(waiting);
}
