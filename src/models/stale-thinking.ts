// Leaves out the signed or encrypted thinking that a server has refused, and nothing else. Other chats keep theirs.
import type { Carry, PromptMessage } from '../core/model';

const STALE =
  /signature|thinking.{0,60}cannot be modified|encrypted.content.{0,80}(?:not be|invalid)|invalid.encrypted/i;

export const isAboutStaleThinking = (refusal: string): boolean => STALE.test(refusal);

export function staleThinking() {
  const refused = new WeakSet<Carry>();
  return {
    leaveOut: (message: PromptMessage): PromptMessage =>
      message.role === 'assistant' && message.carry && refused.has(message.carry)
        ? { ...message, carry: undefined }
        : message,

    /** `sent` are the messages that were refused. False if the refusal is about something else. */
    learn(refusal: string, sent: readonly PromptMessage[]): boolean {
      if (!isAboutStaleThinking(refusal)) return false;
      const carries = sent.filter((message) => message.role === 'assistant').map(({ carry }) => carry);
      // Anthropic names the first block that fails, in a list whose roles alternate. Each later one is bound to it.
      const named = Math.floor(Number(/messages\.(\d+)\./.exec(refusal)?.[1] ?? 0) / 2);
      const failing = carries.slice(named).some(Boolean) ? carries.slice(named) : carries;
      for (const carry of failing) if (carry) refused.add(carry);
      return failing.some(Boolean);
    },
  };
}
