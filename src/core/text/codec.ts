// What every encoding provides, and how bytes that are not text travel inside a string.
import type { Bytes } from '../bytes';
import { Failure } from '../failure';

/** `encode(text)` gives back the bytes that were decoded. */
export type Decoded = { text: string; encode(text: string): Bytes };

/** A byte that is no character is held as a lone low surrogate, U+DC00 plus its value, which no real text contains. */
export const ESCAPE = 0xdc00;

export const isEscape = (code: number): boolean => code >= ESCAPE && code <= ESCAPE + 0xff;

export function fromUnits(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < units.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + 8192));
  }
  return text;
}

export function cannotHold(code: number, encoding: string): Failure {
  const character = String.fromCodePoint(code);
  const number = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
  return new Failure(
    'invalid',
    character.isWellFormed()
      ? `The file's encoding, ${encoding}, cannot hold "${character}" (${number}). Use another character or an escape.`
      : `${number} is half of a character, which the encoding ${encoding} cannot hold. Write the whole character.`,
  );
}
