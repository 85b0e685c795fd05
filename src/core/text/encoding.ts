// Turns a file's bytes into text, and changed text back into bytes of the same kind.
import { type Bytes, utf8 } from '../bytes';
import { decodePage } from './code-pages';
import type { Decoded } from './codec';
import { declaredCodePage } from './declared';
import { guessCodePage } from './guess';
import { decodeUtf8, decodeUtf16, decodeUtf32, validUtf8 } from './unicode';

/** `encode(text)` always gives back the very bytes that were decoded. */
export type TextFile = {
  /** Without the byte order mark, with its own line endings. A byte that is no character is a lone surrogate. */
  text: string;
  /** In lower case, as `TextDecoder` names it: `utf-8`, `utf-16le`, `windows-1252`, `shift_jis`. */
  encoding: string;
  bom: boolean;
  /** Fails with `invalid` for a character that the encoding cannot hold. */
  encode(text: string): Bytes;
};

/** As far as git looks for a NUL. */
const SNIFFED_BYTES = 8000;

const PDF = utf8('%PDF-');

const MARKS: readonly [string, number[]][] = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-32le', [0xff, 0xfe, 0, 0]],
  ['utf-32be', [0, 0, 0xfe, 0xff]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
];

/**
 * Null for a binary file. `hint` is the encoding of another version of the file, and settles what the bytes leave open.
 * `chosen` is the person's word, which gives way only to bytes that are plainly Unicode.
 */
export function decode(bytes: Bytes, hint?: string, chosen?: string): TextFile | null {
  const marked = MARKS.find(([, mark]) => mark.every((byte, at) => bytes[at] === byte));
  if (marked) return decodeAs(bytes.subarray(marked[1].length), marked[0], marked[1]);
  const head = bytes.subarray(0, SNIFFED_BYTES);
  // A PDF may be all letters, but its words are packed inside them, and an edit would break its table of offsets.
  if (PDF.every((byte, at) => head[at] === byte)) return null;
  if (head.includes(0)) {
    const [little = 0, big = 0] = ['utf-16le', 'utf-16be'].map((wide) => utf16Likeness(head, wide, hint));
    if (isPaddedText(head)) return decodeAs(bytes, 'utf-8');
    return little || big ? decodeAs(bytes, little >= big ? 'utf-16le' : 'utf-16be') : null;
  }
  const expected = chosen ?? hint;
  const codePage = expected?.startsWith('utf-') ? undefined : expected;
  const valid = validUtf8(bytes);
  if (valid !== null) {
    const ascii = valid.length === bytes.length;
    if (codePage && ascii) return decodeAs(bytes, codePage);
    const { encode } = decodeUtf8(bytes, valid);
    return { text: valid, encoding: 'utf-8', bom: false, encode: ascii && valid ? encodeAsDeclared(encode) : encode };
  }
  if (looksBinary(head) || bytes.includes(0)) return null;
  if (chosen) return decodeAs(bytes, codePage ?? 'utf-8');
  const damaged = decodeAs(bytes, 'utf-8');
  return damaged && isMostlyUtf8(damaged.text) ? damaged : decodeAs(bytes, codePage ?? guessCodePage(bytes));
}

/** Reads bytes whose encoding is known, such as a part of a large file. `mark` is written ahead of them. */
export function decodeAs(bytes: Bytes, encoding: string, mark: readonly number[] = []): TextFile | null {
  const decoded = decodeBody(bytes, encoding);
  if (!decoded || (mark.length && decoded.text.slice(0, SNIFFED_BYTES).includes('\0'))) return null;
  const encode = (text: string) => {
    const body = decoded.encode(text);
    if (!mark.length) return body;
    const whole = new Uint8Array(mark.length + body.length);
    whole.set(mark);
    whole.set(body, mark.length);
    return whole;
  };
  return { text: decoded.text, encoding, bom: mark.length > 0, encode };
}

/** A file that is all ASCII shows its encoding only by what it says of itself. */
const encodeAsDeclared = (otherwise: Decoded['encode']) => (text: string) => {
  const declared = declaredCodePage(text);
  return declared ? decodePage(new Uint8Array(), declared).encode(text) : otherwise(text);
};

function decodeBody(bytes: Bytes, encoding: string): Decoded | null {
  if (encoding === 'utf-8') return decodeUtf8(bytes);
  if (encoding.startsWith('utf-16')) return decodeUtf16(bytes, encoding.endsWith('le'));
  if (encoding.startsWith('utf-32')) return decodeUtf32(bytes, encoding.endsWith('le'));
  return decodePage(bytes, encoding);
}

const count = (text: string, pattern: RegExp) => text.length - text.replace(pattern, '').length;

/** The share of ASCII in a reading as UTF-16, or 0 if that reading is not text. */
function utf16Likeness(head: Bytes, encoding: string, hint?: string): number {
  const text = decodeUtf16(head, encoding.endsWith('le')).text.replace(/[\ud800-\udbff]$/, '');
  if (/[^\P{Cc}\t-\r]|[\p{Cs}\p{Cn}\p{Co}]/u.test(text)) return 0;
  const ascii = count(text, /[\t-~]/g) / text.length;
  const hasWords = text.length >= 4 && /[\n ]/.test(text) && head.length % 2 === 0;
  return encoding === hint || hasWords || (ascii > 0.6 && text.length > 1) ? ascii : 0;
}

/** Lines of UTF-8 with a rare NUL, as exports and crashed loggers leave them. */
function isPaddedText(head: Bytes): boolean {
  const text = decodeUtf8(head).text.slice(0, head.length < SNIFFED_BYTES ? undefined : -3);
  const isClean = !/[^\P{Cc}\0\t-\r]|\p{Surrogate}/u.test(text) && !text.includes('\n\0');
  return isClean && count(text, /\0/g) <= text.length / 50 && count(text, /\n/g) > 2;
}

function looksBinary(head: Bytes): boolean {
  const controls = head.filter((byte) => byte < 7 || (byte > 13 && byte < 32 && byte !== 26 && byte !== 27)).length;
  return controls > head.length / 50 || String.fromCharCode(...head.subarray(0, 5)) === '%PDF-';
}

/** Text in a code page forms valid UTF-8 only by chance: less often than not, and seldom as Latin letters or long sequences. */
function isMostlyUtf8(text: string): boolean {
  const stray = count(text, /\p{Surrogate}/gu);
  const valid = count(text, /[^\0-\x7f]/g) - stray;
  const familiar = count(text, /(?<![^\0-\x7f])[\xa0-\u017f\u2010-\u2122]+(?![^\0-\x7f])/g);
  const long = count(text, /[^\0-\u07ff]/g) - stray;
  return valid >= 2 * stray + 2 || long > stray || familiar >= stray;
}
