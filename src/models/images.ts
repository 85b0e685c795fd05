// The images of a request, whatever brought them into the chat, in the form that the model can take.
import { fromBase64 } from '../core/bytes';
import { toSendableImage } from '../core/image';
import type { Image, PromptMessage } from '../core/model';

/** Null for one that cannot be decoded. Sent as it is, it would fail every later request of its chat. */
const converted = new WeakMap<Image, Promise<Image | null>>();

function sendable(image: Image): Promise<Image | null> {
  const convert = async () => (await toSendableImage(new Blob([fromBase64(image.data)]))).image;
  const result = converted.get(image) ?? convert().catch(() => null);
  converted.set(image, result);
  return result;
}

export async function withSendableImages(message: PromptMessage, vision: boolean): Promise<PromptMessage> {
  if (message.role === 'assistant' || !message.images?.length) return message;
  const images = vision ? (await Promise.all(message.images.map(sendable))).filter((image) => image !== null) : [];
  if (images.length === message.images.length) return { ...message, images };
  const why = vision ? 'it is damaged' : 'this model cannot see images';
  return { ...message, text: `${message.text}\n[An image is left out: ${why}.]`, images };
}
