// Windows code pages and the CJK encodings. The platform only decodes them, so its decoders are inverted to encode.
import type { Bytes } from '../bytes';
import { cannotHold, type Decoded, ESCAPE, fromUnits, isEscape } from './codec';

const MULTI_BYTE = ['shift_jis', 'euc-jp', 'gbk', 'big5', 'euc-kr'];

/** The bytes of one character as a big-endian number. */
type Sequence = number;

type Page = {
  /** The code point, or 0 if the sequence is not exactly one character. */
  codeOf(sequence: Sequence): number;
  sequenceOf(code: number): Sequence | undefined;
};

const pages = new Map<string, Page>();

const lengthOf = (sequence: Sequence) => 4 - (Math.clz32(sequence) >> 3) || 1;

function pageOf(encoding: string): Page {
  const known = pages.get(encoding);
  if (known) return known;
  const decoder = new TextDecoder(encoding === 'gbk' ? 'gb18030' : encoding);
  const codes = new Map<Sequence, number>();
  const codeOf = (sequence: Sequence) => {
    let code = codes.get(sequence);
    if (code === undefined) {
      const bytes = Uint8Array.of(sequence >>> 24, sequence >>> 16, sequence >>> 8, sequence);
      // Without `stream`, some releases of Node read windows-1252 as Latin-1.
      const text = decoder.decode(bytes.subarray(-lengthOf(sequence)), { stream: true }) + decoder.decode();
      code = text.codePointAt(0) ?? 0;
      if (code < 0x80 || code === 0xfffd || text !== String.fromCodePoint(code)) code = 0;
      codes.set(sequence, code);
    }
    return code;
  };
  let sequences: Map<number, Sequence> | undefined;
  const sequenceOf = (code: number) => {
    sequences ??= invert(encoding, codeOf);
    return sequences.get(code);
  };
  pages.set(encoding, { codeOf, sequenceOf });
  return { codeOf, sequenceOf };
}

/** Where a character has two sequences, the one that Windows writes wins. */
function invert(encoding: string, codeOf: Page['codeOf']): Map<number, Sequence> {
  const sequences = new Map<number, Sequence>();
  const add = (from: Sequence, to: Sequence) => {
    for (let sequence = from; sequence <= to; sequence++) {
      const code = sequence < 0x100 || (sequence & 0xff) >= 0x40 ? codeOf(sequence) : 0;
      if (code && !sequences.has(code)) sequences.set(code, sequence);
    }
  };
  add(0x80, 0xff);
  if (encoding === 'big5') add(0xa140, 0xfefe);
  if (encoding === 'shift_jis') {
    add(0x8140, 0xecfc);
    add(0xfa40, 0xfcfc);
  }
  if (MULTI_BYTE.includes(encoding)) add(0x8140, 0xfefe);
  return sequences;
}

/** How many bytes the character that starts with these two has, if it has more than one. */
function wideLength(encoding: string, lead: number, next: number): number {
  if (encoding === 'euc-jp' && lead === 0x8f) return 3;
  return encoding === 'gbk' && next >= 0x30 && next <= 0x39 ? 4 : 2;
}

export function decodePage(bytes: Bytes, encoding: string): Decoded {
  const page = pageOf(encoding);
  const multiByte = MULTI_BYTE.includes(encoding);
  /** How this file spells its characters. A second spelling of one is escaped. */
  const spellings = new Map<number, Sequence>();
  const units = new Uint16Array(bytes.length);
  let size = 0;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at] ?? 0;
    if (lead < 0x80) {
      units[size++] = lead;
      at++;
      continue;
    }
    let sequence = lead;
    let code = page.codeOf(lead);
    if (multiByte && (!code || code < 0xa0)) {
      const length = wideLength(encoding, lead, bytes[at + 1] ?? 0);
      for (let next = 1; next < length; next++) sequence = sequence * 256 + (bytes[at + next] ?? 0);
      code = page.codeOf(sequence);
    }
    const end = at + (code ? lengthOf(sequence) : 1);
    if (code && !spellings.has(code)) spellings.set(code, sequence);
    if (spellings.get(code) !== sequence) while (at < end) units[size++] = ESCAPE + (bytes[at++] ?? 0);
    else if (code <= 0xffff) units[size++] = code;
    else {
      units[size++] = 0xd7c0 + (code >> 10);
      units[size++] = 0xdc00 + (code & 0x3ff);
    }
    at = end;
  }
  return {
    text: fromUnits(units.subarray(0, size)),
    encode: (text) => encodePage(text, encoding, (code) => spellings.get(code) ?? page.sequenceOf(code)),
  };
}

function encodePage(text: string, encoding: string, sequenceOf: Page['sequenceOf']): Bytes {
  const bytes = new Uint8Array(text.length * (MULTI_BYTE.includes(encoding) ? 4 : 1));
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    if (code > 0xffff) at++;
    const sequence = code < 0x80 ? code : isEscape(code) ? code - ESCAPE : sequenceOf(code);
    if (sequence === undefined) throw cannotHold(code, encoding);
    for (let shift = lengthOf(sequence) * 8 - 8; shift >= 0; shift -= 8) bytes[size++] = sequence >>> shift;
  }
  return size === bytes.length ? bytes : bytes.slice(0, size);
}
