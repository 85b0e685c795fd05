// UTF-8, UTF-16 and UTF-32, keeping whatever in the bytes is not valid.
import { type Bytes, utf8 } from '../bytes';
import { cannotHold, type Decoded, ESCAPE, fromUnits, isEscape } from './codec';

const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Null unless all of it is valid. */
export function validUtf8(bytes: Uint8Array): string | null {
  try {
    return strict.decode(bytes);
  } catch {
    return null;
  }
}

export function decodeUtf8(bytes: Uint8Array, valid = validUtf8(bytes)): Decoded {
  return { text: valid ?? withEscapes(bytes), encode: encodeUtf8 };
}

const SMALLEST_OF_LENGTH = [0, 0, 0x80, 0x800, 0x10000];

function withEscapes(bytes: Uint8Array): string {
  const units = new Uint16Array(bytes.length);
  let size = 0;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at] ?? 0;
    const length = lead < 0x80 ? 1 : Math.clz32(~lead << 24);
    let code = lead < 0x80 ? lead : length < 2 || length > 4 ? -1 : lead & (0x7f >> length);
    for (let next = 1; next < length && code >= 0; next++) {
      const byte = bytes[at + next] ?? 0;
      code = byte >> 6 === 2 ? (code << 6) | (byte & 0x3f) : -1;
    }
    const valid = code >= (SMALLEST_OF_LENGTH[length] ?? 0) && code <= 0x10ffff && code >> 11 !== 0x1b;
    if (valid && code > 0xffff) {
      units[size++] = 0xd7c0 + (code >> 10);
      units[size++] = 0xdc00 + (code & 0x3ff);
    } else units[size++] = valid ? code : ESCAPE + lead;
    at += valid ? length : 1;
  }
  return fromUnits(units.subarray(0, size));
}

export function encodeUtf8(text: string): Bytes {
  if (text.isWellFormed()) return utf8(text);
  const bytes = new Uint8Array(text.length * 3);
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    if (code < 0x80 || isEscape(code)) {
      bytes[size++] = code & 0xff;
      continue;
    }
    if (code >> 11 === 0x1b) throw cannotHold(code, 'utf-8');
    const more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[size++] = (0xff80 >> more) | (code >> (6 * more));
    for (let left = more - 1; left >= 0; left--) bytes[size++] = 0x80 | ((code >> (6 * left)) & 0x3f);
    if (more === 3) at++;
  }
  return bytes.slice(0, size);
}

const viewOf = (bytes: Bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** An odd last byte, as left by appending a newline from a shell, stays at the end and out of the text. */
export function decodeUtf16(bytes: Bytes, littleEndian: boolean): Decoded {
  const view = viewOf(bytes);
  const units = new Uint16Array(bytes.length >> 1);
  for (let at = 0; at < units.length; at++) units[at] = view.getUint16(at * 2, littleEndian);
  const odd = bytes.slice(units.length * 2);
  return {
    text: fromUnits(units),
    encode(text) {
      const result = new Uint8Array(text.length * 2 + odd.length);
      const target = viewOf(result);
      for (let at = 0; at < text.length; at++) target.setUint16(at * 2, text.charCodeAt(at), littleEndian);
      result.set(odd, text.length * 2);
      return result;
    },
  };
}

/** Null unless all of it is valid. */
export function decodeUtf32(bytes: Bytes, littleEndian: boolean): Decoded | null {
  if (bytes.length % 4) return null;
  const view = viewOf(bytes);
  let text = '';
  for (let at = 0; at < bytes.length; at += 4) {
    const code = view.getUint32(at, littleEndian);
    if (code > 0x10ffff || code >> 11 === 0x1b) return null;
    text += String.fromCodePoint(code);
  }
  return {
    text,
    encode(wanted) {
      const characters = [...wanted];
      const result = new Uint8Array(characters.length * 4);
      const target = viewOf(result);
      for (const [at, one] of characters.entries()) target.setUint32(at * 4, one.codePointAt(0) ?? 0, littleEndian);
      return result;
    },
  };
}
