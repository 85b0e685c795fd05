// One chat's messages, each stored as a record of its own.
import type { Transcript } from '../agent/ports';
import { type Message, updatedCall } from '../core/chat';
import type { Records } from '../core/records';

export const messagesKey = (chatId: string): string => `messages/${chatId}/`;

/** Padded, so that keys sort as their indices do. */
const messageKey = (chatId: string, index: number) => messagesKey(chatId) + String(index).padStart(8, '0');

/** The list is changed in place, and each message is replaced when it changes. */
export function transcriptOf(messages: Message[], onPut: (index: number, message: Message) => void): Transcript {
  function put(index: number, message: Message): number {
    messages[index] = message;
    onPut(index, message);
    return index;
  }
  return {
    messages: () => messages,
    add: (message) => put(messages.length, message),
    updateCall(index, callId, update) {
      const reply = messages[index];
      if (reply?.role !== 'assistant') return;
      const calls = reply.calls.map((call) => (call.id === callId ? updatedCall(call, update) : call));
      put(index, { ...reply, calls });
    },
  };
}

export interface StoredTranscript extends Transcript {
  /** Removes the message at `index` and all after it. */
  cutFrom(index: number): void;
}

/** `messages` must be what is stored for the chat. `onChange` gets the message that was added or changed, if one was. */
export function storedTranscript(
  storage: Records,
  chatId: string,
  messages: Message[],
  onChange: (message?: Message) => void,
): StoredTranscript {
  const transcript = transcriptOf(messages, (index, message) => {
    storage.saveSoon(messageKey(chatId, index), message);
    onChange(message);
  });
  return {
    ...transcript,
    cutFrom(index) {
      for (let at = index; at < messages.length; at++) storage.forget(messageKey(chatId, at));
      messages.length = index;
      onChange();
    },
  };
}
