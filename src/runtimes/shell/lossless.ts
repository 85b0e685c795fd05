// The two ways in which the shell holds any bytes in a string: as text with escapes, and as one character for each byte.
import type { Bytes } from '../../core/bytes';
import { fromUnits } from '../../core/text/codec';
import { decodeUtf8, encodeUtf8 } from '../../core/text/unicode';

/** What a command leaves of a character that it cut in two. */
const HALF_CHARACTER = /(?![\udc80-\udcff])\p{Surrogate}/gu;

export const toText = (bytes: Uint8Array): string => decodeUtf8(bytes).text;

export const toBytes = (text: string): Bytes =>
  encodeUtf8(text.isWellFormed() ? text : text.replace(HALF_CHARACTER, '\ufffd'));

/** One character for each byte, which is how just-bash carries bytes through pipes. */
export const toBinary = (bytes: Uint8Array): string => fromUnits(bytes);

export function fromBinary(binary: string): Bytes {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function joinBytes(parts: readonly Uint8Array[]): Bytes {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
