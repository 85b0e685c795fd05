// The message that is being written.
import type { Attachment, Outgoing } from '../../core/chat';
import type { Image } from '../../core/model';
import { keptForFolder } from '../kept';
import { useView } from '../layout';

export const useUnsent = keptForFolder('unsent', { text: '' });

export const useComposer = keptForFolder<{ attachments: Attachment[]; images: Image[] }>('composer', {
  attachments: [],
  images: [],
});

/** By chat: what was in the box when another came to the front. */
export const useParked = keptForFolder<{ byChat: Record<string, Outgoing> }>('parked-messages', { byChat: {} });

/** By `CHAT/INDEX`: the new text of each message that is being edited. */
export const useRewording = keptForFolder<{ texts: Record<string, string> }>('rewording', { texts: {} });

export const setText = (text: string): void => useUnsent.setState({ text });

export const focusComposer = (): void =>
  useView.setState(({ composerAsked }) => ({ front: 'chat', composerAsked: composerAsked + 1 }));

/** Adds text to the next message, such as the editor's selection. */
export function attach(attachment: Attachment): void {
  useComposer.setState(({ attachments }) => ({
    attachments: [...attachments.filter(({ label }) => label !== attachment.label), attachment],
  }));
  focusComposer();
}

export const detach = (part: Attachment | Image): void =>
  useComposer.setState(({ attachments, images }) => ({
    attachments: attachments.filter((one) => one !== part),
    images: images.filter((one) => one !== part),
  }));

/** Empties the box and gives what was in it. */
export function takeUnsent(): Outgoing {
  const { attachments, images } = useComposer.getState();
  const { text } = useUnsent.getState();
  setText('');
  useComposer.setState({ attachments: [], images: [] });
  return { text: text.trim(), attachments, images };
}

/** They go before what is in the box already. */
export function putBackInBox(messages: readonly Outgoing[]): void {
  const { attachments, images } = useComposer.getState();
  setText([...messages.map(({ text }) => text), useUnsent.getState().text].filter(Boolean).join('\n\n'));
  useComposer.setState({
    attachments: [...messages.flatMap((message) => message.attachments), ...attachments],
    images: [...messages.flatMap((message) => message.images), ...images],
  });
}

/** Empties the box, and keeps what was in it for that chat. */
export function park(chatId: string): void {
  const { text } = useUnsent.getState();
  const { attachments, images } = takeUnsent();
  if (!text.trim() && !attachments.length && !images.length) return;
  useParked.setState(({ byChat }) => ({ byChat: { ...byChat, [chatId]: { text, attachments, images } } }));
}

/** Gives what was kept for the chat, if anything, and keeps it no longer. */
export function takeParked(chatId: string): Outgoing[] {
  const { [chatId]: parked, ...others } = useParked.getState().byChat;
  if (parked) useParked.setState({ byChat: others });
  return parked ? [parked] : [];
}

export const reword = (chatId: string, index: number, text: string): void =>
  useRewording.setState(({ texts }) => ({ texts: { ...texts, [`${chatId}/${index}`]: text } }));

/** Ends the editing of the chat's messages from `first` to `last`. */
export function stopRewording(chatId: string, first: number, last = Number.POSITIVE_INFINITY): void {
  const staying = Object.entries(useRewording.getState().texts).filter(([key]) => {
    const [id, index] = key.split('/');
    return id !== chatId || Number(index) < first || Number(index) > last;
  });
  useRewording.setState({ texts: Object.fromEntries(staying) });
}
