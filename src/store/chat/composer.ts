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
