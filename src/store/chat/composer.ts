// The message that is being written, and those that wait for the turn's next step.
import { budgetFor, CHARACTERS_PER_TOKEN } from '../../agent/tokens';
import type { Attachment, UserMessage } from '../../core/chat';
import { someOf } from '../../core/format';
import { mentionsIn } from '../../core/mentions';
import type { Image } from '../../core/model';
import { keptForFolder } from '../kept';
import { useView } from '../layout';
import { connectModel } from '../models/models';
import { notify } from '../notices';
import { fit } from './fit';
import { handle } from './handle';
import { transcript } from './transcript';

const MOST_MENTIONS = 30;

/** `typed` is the part of `text` that the person wrote, where that is not all of it: only its mentions are expanded. */
export type Outgoing = { text: string; typed?: string; attachments: Attachment[]; images: Image[] };

export const useUnsent = keptForFolder('unsent', { text: '' });

export const useComposer = keptForFolder<{
  attachments: Attachment[];
  images: Image[];
  waiting: Outgoing[];
}>('composer', { attachments: [], images: [], waiting: [] });

export const setText = (text: string): void => useUnsent.setState({ text });

/** What the person has sent in this chat, the latest first. */
export const earlierTexts = (): string[] => [
  ...new Set(
    transcript
      .messages()
      .flatMap((message) => (message.role === 'user' && message.text ? [message.text] : []))
      .reverse(),
  ),
];

export const focusComposer = (): void =>
  useView.setState(({ composerAsked }) => ({ front: 'chat', composerAsked: composerAsked + 1 }));

/** Adds text to the next message, such as the editor's selection. */
export function attach(attachment: Attachment): void {
  useComposer.setState(({ attachments }) => ({
    attachments: [...attachments.filter(({ label }) => label !== attachment.label), attachment],
  }));
  focusComposer();
}

export const detach = (part: Attachment | Image | Outgoing): void =>
  useComposer.setState(({ attachments, images, waiting }) => ({
    attachments: attachments.filter((one) => one !== part),
    images: images.filter((one) => one !== part),
    waiting: waiting.filter((one) => one !== part),
  }));

/** Empties the box and gives what was in it. */
export function takeUnsent(): Outgoing {
  const { attachments, images } = useComposer.getState();
  const { text } = useUnsent.getState();
  setText('');
  useComposer.setState({ attachments: [], images: [] });
  return { text: text.trim(), attachments, images };
}

export async function takeWaiting(): Promise<UserMessage[]> {
  const { waiting } = useComposer.getState();
  if (!waiting.length) return [];
  const messages = await Promise.all(waiting.map(expand));
  waiting.forEach(detach);
  return messages;
}

/** Messages that a turn ended without delivering go back into the box. */
export function returnWaiting(): void {
  const { waiting, attachments, images } = useComposer.getState();
  if (!waiting.length) return;
  setText([...waiting.map(({ text }) => text), useUnsent.getState().text].filter(Boolean).join('\n\n'));
  useComposer.setState({
    waiting: [],
    attachments: [...waiting.flatMap((message) => message.attachments), ...attachments],
    images: [...waiting.flatMap((message) => message.images), ...images],
  });
}

async function expand({ text, typed = text, attachments, images }: Outgoing): Promise<UserMessage> {
  const message: UserMessage = { role: 'user', text, attachments: [], images: [...images], sightings: [] };
  const named = mentionsIn(typed);
  const mentions = named.slice(0, MOST_MENTIONS);
  if (!mentions.length && !images.length && !attachments.length) return message;
  if (named.length > MOST_MENTIONS) notify(`Only the first ${MOST_MENTIONS} mentions were attached.`, 'error');
  const { info } = await connectModel();
  const budget = budgetFor(info);

  const tokensOf = (part: string) => budget.tokensOfMessages([{ role: 'user', text: part }]);
  message.attachments = fit(attachments, budget.room() / (mentions.length ? 3 : 2), tokensOf);
  const cut = attachments.filter((one) => !message.attachments.includes(one)).map(({ label }) => label);
  if (cut.length) notify(`${info.name} has room for only the start and the end of ${someOf(cut, 3, '; ')}.`, 'error');

  const limit = (budget.room() * CHARACTERS_PER_TOKEN) / 3 / mentions.length;
  for (const mention of mentions) {
    const outcome = await handle.attach(mention, limit);
    if (!outcome && /\.\w+(\W|$)/.test(mention))
      notify(`@${mention} is not in the folder, so nothing was attached for it.`);
    if (!outcome) continue;
    if (!outcome.ok) notify(`@${mention} could not be read: ${outcome.failure.message}`);
    message.attachments.push({ label: `@${mention}`, text: outcome.ok ? outcome.text : outcome.failure.message });
    message.images.push(...((outcome.ok && outcome.images) || []));
    message.sightings.push(...(outcome.ok ? outcome.sightings : []));
  }
  if (message.images.length && !info.vision)
    notify(`${info.name} cannot see images, so it gets only your text.`, 'error');
  return message;
}
