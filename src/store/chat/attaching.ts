// Turns what the person pastes, drops or picks into parts of their next message.
import { bytesOf, MB } from '../../core/bytes';
import { documentKindOf } from '../../core/document';
import { Failure } from '../../core/failure';
import { formatSize, plural } from '../../core/format';
import { toSendableImage } from '../../core/image';
import { mentionOf } from '../../core/mentions';
import { toLf } from '../../core/text/lines';
import { attach, focusComposer, setText, useComposer, useUnsent } from './composer';

const LARGEST_FILE = 32 * MB;
/** A text area lays all its text out again at each key, so more than this is attached instead. */
const LONGEST_PASTE = 10_000;

export const isLongPaste = (text: string): boolean => text.length > LONGEST_PASTE;

export function attachText(name: string, given: string): void {
  if (given.length > LARGEST_FILE) throw tooLarge(name);
  const text = toLf(given).toWellFormed();
  const lines = plural(text.trimEnd().split('\n').length, 'line');
  const taken = useComposer.getState().attachments.map(({ label }) => label);
  let label = `${name}, ${lines}`;
  for (let copy = 2; taken.includes(label); copy++) label = `${name} ${copy}, ${lines}`;
  attach({ label, text });
}

export function addMention(path: string): void {
  setText(`${useUnsent.getState().text.replace(/\S$/, '$& ')}${mentionOf(path)} `);
  focusComposer();
}

/** An image, a document, or text in any encoding. */
export async function attachFile(file: File): Promise<void> {
  if (file.size > LARGEST_FILE) throw tooLarge(file.name);
  if (/^image\/(?!svg)/.test(file.type)) {
    const { image } = await toSendableImage(file).catch(() => {
      throw new Failure('invalid', `${file.name} cannot be read as an image. Save it as PNG or JPEG and try again.`);
    });
    useComposer.setState(({ images }) => ({ images: [...images, image] }));
    return focusComposer();
  }
  const { decode } = await import('../../core/text/encoding');
  const decoded = decode(await bytesOf(file));
  if (decoded) return attachText(file.name, decoded.text);
  const kind = documentKindOf(file.name);
  if (!kind)
    throw new Failure('invalid', `${file.name} is neither text, a document nor an image, so it cannot be attached.`);
  const { documentText } = await import('../../runtimes/documents/documents');
  attachText(file.name, await documentText(file.name, kind, file));
}

const tooLarge = (name: string) =>
  new Failure('too_large', `${name} is over ${formatSize(LARGEST_FILE)}. Attach the part that matters.`);
