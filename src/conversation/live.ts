// What a turn is doing right now. The reply that is streaming in is stored too, so that a reload does not lose it.
import type { Activity } from '../agent/ports';
import type { Reply } from '../core/chat';
import type { Records } from '../core/records';
import type { Live } from './ports';

const LONGEST_OUTPUT = 200_000;
const MOST_OUTPUTS = 8;

export const IDLE: Live = { activity: null, outputs: new Map(), use: null };

export const partialKey = (chatId: string): string => `partial-reply/${chatId}`;

/** `stored` is the reply that a reload cut off, if there is one. */
export function createLive(storage: Records, chatId: string, stored: Reply | undefined, onChange: () => void) {
  let live = IDLE;
  let partial = stored;

  function set(change: Partial<Live>): void {
    live = { ...live, ...change };
    onChange();
  }

  function takePartialReply(): Reply | undefined {
    const taken = partial;
    if (taken) storage.forget(partialKey(chatId));
    partial = undefined;
    return taken;
  }

  return {
    current: () => live,
    set,
    /** What the model had written of a reply that did not end. */
    takePartialReply,

    show(activity: Activity): void {
      const { text = '', thinking = '' } = (activity.kind === 'replying' && activity.progress) || {};
      if (text || thinking) {
        const save = partial ? storage.saveSoon : storage.save;
        partial = { role: 'assistant', text, thinking, calls: [] };
        save(partialKey(chatId), partial);
      } else takePartialReply();
      set({ activity });
    },

    addOutput(callId: string, text: string): void {
      if (!live.activity) return;
      const others = [...live.outputs].filter(([id]) => id !== callId).slice(1 - MOST_OUTPUTS);
      const output = ((live.outputs.get(callId) ?? '') + text).slice(-LONGEST_OUTPUT);
      set({ outputs: new Map([...others, [callId, output]]) });
    },
  };
}

export type LiveTurn = ReturnType<typeof createLive>;
