// Gives a model an image file in a form that model servers take.
import { bytesOf, MB } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { formatSize } from '../../core/format';
import { toSendableImage } from '../../core/image';
import { imageTypeOf } from '../../core/language';
import type { Path } from '../../core/path';
import type { ToolOutput } from '../tool';

const LARGEST_IMAGE = 32 * MB;

/** PNG, JPEG, GIF and WebP, whatever the file is named. */
const SIGNATURE = /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s;

/** Fails for any other binary file. */
export async function readImage(path: Path, file: Blob, vision: boolean): Promise<ToolOutput> {
  const head = String.fromCharCode(...(await bytesOf(file.slice(0, 12))));
  const about = `${path} is a binary file of ${formatSize(file.size)}`;
  if (!SIGNATURE.test(head) && !imageTypeOf(path))
    throw new Failure('invalid', `${about}, not text. It cannot be read.`);
  if (!vision) throw new Failure('invalid', `${about}: an image, which this model cannot see. Ask the user about it.`);
  if (file.size > LARGEST_IMAGE)
    throw new Failure('too_large', `${about}; images up to ${formatSize(LARGEST_IMAGE)} can be read.`);

  const { image, width, height } = await toSendableImage(file).catch(() => {
    throw new Failure('invalid', `${about}, and is damaged or not an image.`);
  });
  return { text: `${path} (image, ${width}×${height}, ${formatSize(file.size)})`, images: [image] };
}
