// The folder's chats, and which of them is open.
import { create } from 'zustand';
import { callsIn, type Message } from '../../core/chat';
import { Failure } from '../../core/failure';
import type { Mode, Timing } from '../../core/modes';
import { folderKey, forget, forgetAll, load, loadAll, save } from '../../storage/records';
import { folderId } from '../folder/folder';
import { draftState } from '../review/draft';
import { useSettings } from '../settings';
import { handle } from './handle';
import { loadMessages, messageKey, messagesKey, showMessages, transcript } from './transcript';

/** Stored while a turn is under way, so that it can go on after a reload. `ending`: only its last review is left. */
export type TurnRecord = { id: string; start: number; timing?: Timing; ending?: boolean };

export type Chat = { id: string; title: string; updatedAt: number; mode: Mode; turn?: TurnRecord };

const blankChat = (): Chat => ({
  id: crypto.randomUUID(),
  title: '',
  updatedAt: Date.now(),
  mode: useSettings.getState().defaultMode,
});

/** `all` has the latest first. A new chat joins it when something about it is saved. */
export const useChats = create<{ all: Chat[]; open: Chat }>(() => ({ all: [], open: blankChat() }));

const chatKey = (id: string) => folderKey(folderId(), `chats/${id}`);
const openKey = () => folderKey(folderId(), 'open-chat');
const latestFirst = (chats: Chat[]) => chats.toSorted((a, b) => b.updatedAt - a.updatedAt);

export const openChat = (): Chat => useChats.getState().open;

export async function loadChats(): Promise<void> {
  const [all, id] = await Promise.all([loadAll<Chat>(chatKey('')), load<string>(openKey())]);
  useChats.setState({ all: latestFirst(all) });
  const chat = all.find((one) => one.id === id) ?? blankChat();
  show(chat, await loadMessages(chat.id));
}

export function saveChat(chat: Chat): void {
  save(chatKey(chat.id), chat);
  if (chat.id === openChat().id) save(openKey(), chat.id);
  useChats.setState(({ all, open }) => ({
    all: latestFirst([chat, ...all.filter(({ id }) => id !== chat.id)]),
    open: open.id === chat.id ? chat : open,
  }));
}

const latestOf = (chat: Chat) => useChats.getState().all.find(({ id }) => id === chat.id) ?? chat;

export const renameChat = (chat: Chat, title: string): void => saveChat({ ...latestOf(chat), title });

export const updateOpenChat = (change: Partial<Chat>): void => saveChat({ ...openChat(), ...change });

export function updateTurn(change: Partial<TurnRecord>): void {
  const { turn } = openChat();
  if (turn) updateOpenChat({ turn: { ...turn, ...change } });
}

/** Tells the executor what the model has been shown in this chat. */
export function shareSightings(): void {
  const seen = (message: Message) =>
    message.role === 'user' ? message.sightings : callsIn([message]).flatMap(({ output }) => output?.sightings ?? []);
  void handle.setSightings(transcript.messages().flatMap(seen));
}

function show(chat: Chat, messages: Message[]): void {
  useChats.setState({ open: chat });
  showMessages(chat.id, messages);
}

/** A turn and its Draft belong to the chat in which they began. */
export function checkChatIsIdle(): void {
  if (openChat().turn) throw new Failure('conflict', 'A turn is under way in this chat. Stop it first.');
  if (draftState() !== 'empty')
    throw new Failure('conflict', 'This chat has drafted changes. Approve or reject them first.');
}

/** Without a chat, starts a new one, at once. */
export async function switchChat(chat?: Chat): Promise<void> {
  if (chat?.id === openChat().id) return;
  const messages = chat ? await loadMessages(chat.id) : [];
  checkChatIsIdle(); // Only now, since a turn may have begun during the load.
  show(chat ? latestOf(chat) : blankChat(), messages);
  save(openKey(), openChat().id);
  shareSightings();
}

export async function deleteChat({ id }: Chat): Promise<void> {
  if (id === openChat().id) await switchChat();
  useChats.setState(({ all }) => ({ all: all.filter((chat) => chat.id !== id) }));
  await forgetAll(messagesKey(id));
  forget(chatKey(id));
}

export function addChat(title: string, messages: readonly Message[]): Chat {
  const chat = { ...blankChat(), title };
  for (const [index, message] of messages.entries()) save(messageKey(chat.id, index), message);
  saveChat(chat);
  return chat;
}

export type ChatMatch = { chat: Chat; excerpt?: string };

const textsIn = (messages: readonly Message[]) => messages.flatMap((one) => ('text' in one ? one.text : []));

/** Read once for all the keys of a search. A chat that is saved again is a new object. */
const storedTexts = new WeakMap<Chat, Promise<string[]>>();

function textsOf(chat: Chat): string[] | Promise<string[]> {
  if (chat.id === openChat().id) return textsIn(transcript.messages());
  const texts = storedTexts.get(chat) ?? loadMessages(chat.id).then(textsIn);
  storedTexts.set(chat, texts);
  return texts;
}

/** In titles, and in what the person and the model wrote. */
export async function searchChats(query: string): Promise<ChatMatch[]> {
  const wanted = query.trim().toLowerCase();
  const matches = useChats.getState().all.map(async (chat): Promise<ChatMatch[]> => {
    if (chat.title.toLowerCase().includes(wanted)) return [{ chat }];
    for (const text of await textsOf(chat)) {
      const at = text.toLowerCase().indexOf(wanted);
      if (at >= 0) return [{ chat, excerpt: text.slice(Math.max(0, at - 20), at + 80) }];
    }
    return [];
  });
  return (await Promise.all(matches)).flat();
}
