// The person's messages that wait for a turn's next step, and how each is expanded for the model.
import { budgetFor, CHARACTERS_PER_TOKEN } from '../agent/tokens';
import type { Outgoing, UserMessage } from '../core/chat';
import { someOf } from '../core/format';
import { mentionsIn } from '../core/mentions';
import type { Model } from '../core/model';
import type { Records } from '../core/records';
import { fit } from './fit';
import type { DraftHandle } from './ports';

const MOST_MENTIONS = 30;

export const outboxKey = (chatId: string): string => `outbox/${chatId}`;

/** `stored` must be what is stored for the chat. */
export function createOutbox(storage: Records, chatId: string, stored: Outgoing[], onChange: () => void) {
  let waiting = stored;

  function set(messages: Outgoing[]): void {
    waiting = messages;
    if (waiting.length) storage.save(outboxKey(chatId), waiting);
    else storage.forget(outboxKey(chatId));
    onChange();
  }

  return {
    waiting: (): readonly Outgoing[] => waiting,
    add: (message: Outgoing) => set([...waiting, message]),
    remove: (messages: readonly Outgoing[]) => set(waiting.filter((message) => !messages.includes(message))),
  };
}

export type Outbox = ReturnType<typeof createOutbox>;

export type Expanding = {
  model(): Promise<Model>;
  tools: Pick<DraftHandle, 'attach'>;
  notify(text: string, level: 'info' | 'error'): void;
};

/** Reads the files that the message mentions, and cuts its attachments to the model's window. */
export async function expand(outgoing: Outgoing, { model, tools, notify }: Expanding): Promise<UserMessage> {
  const { text, typed = text, attachments, images } = outgoing;
  const message: UserMessage = { role: 'user', text, attachments: [], images: [...images], sightings: [] };
  const named = mentionsIn(typed);
  const mentions = named.slice(0, MOST_MENTIONS);
  if (!mentions.length && !images.length && !attachments.length) return message;
  if (named.length > MOST_MENTIONS) notify(`Only the first ${MOST_MENTIONS} mentions were attached.`, 'error');
  const { info } = await model();
  const budget = budgetFor(info);

  const tokensOf = (part: string) => budget.tokensOfMessages([{ role: 'user', text: part }]);
  message.attachments = fit(attachments, budget.room() / (mentions.length ? 3 : 2), tokensOf);
  const cut = attachments.filter((one) => !message.attachments.includes(one)).map(({ label }) => label);
  if (cut.length) notify(`${info.name} has room for only the start and the end of ${someOf(cut, 3, '; ')}.`, 'error');

  const limit = (budget.room() * CHARACTERS_PER_TOKEN) / 3 / mentions.length;
  for (const mention of mentions) {
    const outcome = await tools.attach(mention, limit);
    const label = `@${mention}`;
    if (outcome?.ok) {
      message.attachments.push({ label, text: outcome.text });
      const unseen = outcome.images?.filter(({ data }) => !message.images.some((image) => image.data === data));
      message.images.push(...(unseen ?? []));
      message.sightings.push(...outcome.sightings);
    } else if (outcome) {
      notify(`${label} could not be read: ${outcome.failure.message}`, 'info');
      message.attachments.push({ label, text: outcome.failure.message });
    } else if (/\.\w+(\W|$)/.test(mention)) {
      notify(`${label} is not in the folder, so nothing was attached for it.`, 'info');
    }
  }
  if (message.images.length > images.length) message.mentionedImages = message.images.length - images.length;
  if (message.images.length && !info.vision) {
    notify(`${info.name} cannot see images, so it gets only your text.`, 'error');
  }
  return message;
}
