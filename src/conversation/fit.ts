// Cuts a message's attachments down to what the model has room for.
import type { Attachment } from '../core/chat';
import { formatCount } from '../core/format';

/** Those that fit their share of `room` come back as they are. The others keep their start and their end. */
export function fit(
  attachments: readonly Attachment[],
  room: number,
  tokensOf: (text: string) => number,
): Attachment[] {
  const smallestFirst = attachments
    .map((one) => ({ one, tokens: tokensOf(one.text) }))
    .sort((a, b) => a.tokens - b.tokens);
  const fitted = new Map<Attachment, Attachment>();
  for (const [at, { one, tokens }] of smallestFirst.entries()) {
    const share = room / (smallestFirst.length - at);
    room -= Math.min(share, tokens);
    if (tokens > share) fitted.set(one, withoutMiddle(one, share / tokens));
  }
  return attachments.map((one) => fitted.get(one) ?? one);
}

function withoutMiddle({ label, text }: Attachment, part: number): Attachment {
  const half = Math.floor((text.length * part) / 2);
  const gap = `\n[${formatCount(text.length - 2 * half)} characters are left out here, for lack of room]\n`;
  return { label: `${label} (cut)`, text: (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed() };
}
