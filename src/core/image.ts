// The one conversion that every image passes on its way to a model.
import { bytesOf, MB, toBase64 } from './bytes';
import type { Image } from './model';

/** What the strictest servers take. */
const LONGEST_SIDE = 2000;
const LARGEST = 3.5 * MB;

/**
 * Always PNG or JPEG, by its bytes and not by its name: LM Studio refuses WebP, and hosts refuse a type that is not the
 * stated one. `width` and `height` are the original's. Rejects if `file` is not an image.
 */
export async function toSendableImage(file: Blob): Promise<{ image: Image; width: number; height: number }> {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const [first] = await bytesOf(file.slice(0, 1));
  const type = first === 0x89 ? 'image/png' : first === 0xff ? 'image/jpeg' : undefined;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const fits = type && scale === 1 && file.size <= LARGEST;
  const sent = fits ? file.slice(0, file.size, type) : await redrawn(bitmap, scale, type ?? 'image/png');
  bitmap.close();
  return { image: { mediaType: sent.type, data: toBase64(await bytesOf(sent)) }, width, height };
}

async function redrawn(bitmap: ImageBitmap, scale: number, type: string): Promise<Blob> {
  const sideOf = (length: number) => Math.max(1, Math.round(length * scale));
  const canvas = new OffscreenCanvas(sideOf(bitmap.width), sideOf(bitmap.height));
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  Object.assign(pen, { fillStyle: 'white', imageSmoothingQuality: 'high' });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const blob = await canvas.convertToBlob({ type, quality: 0.9 });
  return blob.size > LARGEST ? canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 }) : blob;
}
