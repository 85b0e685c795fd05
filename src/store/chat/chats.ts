// What the person can do with the folder's chats. None of it waits for a turn.
import type { Conversation } from '../../conversation/conversation';
import { asWritten, type Chat, type Message } from '../../core/chat';
import { isOffered } from '../models/models';
import { useModelSettings } from '../models/settings';
import { front, session } from '../session';
import { putBackInBox, stopRewording, takeParked } from './composer';

const { chats } = session;

/** Each chat keeps its model: the one that leaves the front notes it, and the one that comes brings its own back. */
export function bringToFront(conversation: Conversation): void {
  const leaving = front();
  if (conversation === leaving) return;
  const { choice } = useModelSettings.getState();
  if (choice && leaving.chat().title) leaving.update({ model: choice });
  const { model } = conversation.chat();
  if (model && isOffered(model)) useModelSettings.setState({ choice: model });
  chats.show(conversation);
}

/** Without a chat, starts a new one, at once. */
export async function switchChat(chat?: Chat): Promise<void> {
  const conversation = chat ? await chats.open(chat.id) : chats.create();
  if (conversation) bringToFront(conversation);
}

/** Goes to a chat that waits for the person, and opens its review if it has one. */
export async function attendTo(chat: Chat): Promise<void> {
  await switchChat(chat);
  session.queue.setAside(chat.id, false);
}

/** A fork at a reply ends with it. One at a message of the person's ends before it, and has it in the box. */
export function forkAt(index: number): void {
  const message = front().transcript.messages()[index];
  bringToFront(chats.fork(front(), message?.role === 'user' ? index : index + 1));
  if (message?.role === 'user') putBackInBox([asWritten(message)]);
}

export const renameChat = async ({ id }: Chat, title: string): Promise<void> =>
  (await chats.open(id))?.update({ title });

export async function deleteChat({ id }: Chat): Promise<void> {
  await chats.remove(id);
  takeParked(id);
  stopRewording(id, 0);
}

export type ChatMatch = { chat: Chat; excerpt?: string };

const textsIn = (messages: readonly Message[]) => messages.flatMap((one) => ('text' in one ? one.text : []));

/** Read once for all the keys of a search. */
const storedTexts = new WeakMap<Chat, Promise<string[]>>();

function textsOf(chat: Chat): Promise<string[]> {
  const known = chats.find(chat.id) ? undefined : storedTexts.get(chat);
  const texts = known ?? chats.messagesOf(chat.id).then(textsIn);
  storedTexts.set(chat, texts);
  return texts;
}

/** In titles, and in what the person and the model wrote. */
export async function searchChats(query: string): Promise<ChatMatch[]> {
  const wanted = query.trim().toLowerCase();
  const matches = chats.all().map(async (chat): Promise<ChatMatch[]> => {
    if (chat.title.toLowerCase().includes(wanted)) return [{ chat }];
    for (const text of await textsOf(chat)) {
      const at = text.toLowerCase().indexOf(wanted);
      if (at >= 0) return [{ chat, excerpt: text.slice(Math.max(0, at - 20), at + 80) }];
    }
    return [];
  });
  return (await Promise.all(matches)).flat();
}
