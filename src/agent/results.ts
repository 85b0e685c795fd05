// The results of calls that fail, are cut off, or repeat a read.
import type { Call, CallProgress, CallUpdate, Message } from '../core/chat';
import { type FailureData, failureText } from '../core/failure';
import type { Transcript } from './ports';
import { compactionOf } from './prompt';

const WORTH_A_NOTE = 1500;

/** How a call ends, once nothing more can happen to it. */
export type Ending = Extract<CallProgress, { result: string }>;

const STATES: Partial<Record<FailureData['type'], 'rejected' | 'cancelled'>> = {
  user_rejected: 'rejected',
  cancelled: 'cancelled',
};

export const failed = (failure: FailureData) =>
  ({ state: STATES[failure.type] ?? 'failed', failure, result: failureText(failure) }) as const;

/** `updateOf` gives nothing for a call that stays as it is. */
export function updateCalls(chat: Transcript, updateOf: (call: Call) => CallUpdate | undefined): void {
  for (const [index, message] of chat.messages().entries()) {
    for (const call of message.role === 'assistant' ? message.calls : []) {
      const update = updateOf(call);
      if (update) chat.updateCall(index, call.id, update);
    }
  }
}

/** Calls that were under way are over, and are never run again. `message` says why. */
export function closeInterrupted(chat: Transcript, message: string, except?: Call): void {
  updateCalls(chat, (call) => {
    const isUnderWay = call.result === undefined && call.state !== 'in-review' && call.id !== except?.id;
    return isUnderWay ? failed({ type: 'cancelled', message }) : undefined;
  });
}

/** A short note in place of `text`, if the model still has that very read from an earlier reply. */
export function repeatedRead(
  messages: readonly Message[],
  index: number,
  path: unknown,
  text: string,
): string | undefined {
  if (text.length < WORTH_A_NOTE) return undefined;
  const { from, wholeFrom, squeezed } = compactionOf(messages);
  const editFailed = (call: Call) => call.failure && call.tool !== 'read_file' && call.input?.path === path;
  for (let at = index; at >= Math.max(from, wholeFrom); at--) {
    const message = messages[at];
    if (message?.role !== 'assistant') continue;
    if (message.calls.some(editFailed)) return undefined;
    if (at < index && at !== squeezed?.index && message.calls.some(({ result }) => result === text)) {
      return `${path} is unchanged since you read it above. Use that result.`;
    }
  }
  return undefined;
}
