// Guesses the code page of text that is not Unicode: what the file declares, or else what chardet makes of it.
import { analyse } from 'chardet';
import type { Bytes } from '../bytes';
import { fromUnits } from './codec';
import { codePageNamed, declaredCodePage } from './declared';

const SEARCHED_BYTES = 64 * 1024;
const SAMPLE_BYTES = 2048;
/** Of 100. Below it the commonest code page is the better bet. */
const LEAST_CONFIDENCE = 25;
/** These share most letters with Windows-1252, and in fewer words "crème" passes for Czech. */
const OTHER_LATIN = /125[0478]$|8859-2$/;
const FEWEST_WORDS = 6;
/** A lone "é" is a word in Russian too. */
const FEWEST_LETTERS = 3;

export function guessCodePage(bytes: Bytes): string {
  const start = Math.max(0, bytes.findIndex((byte) => byte >= 0x80) - 40);
  // The detector counts letters, so it gets the foreign phrases without the code around them, and enough of them.
  const phrases = fromUnits(bytes.subarray(start, start + SEARCHED_BYTES)).match(/[a-z ]{0,40}[\x80-\xff][ @-\xff]*/gi);
  const sample = ''.padEnd(SAMPLE_BYTES, `${[...new Set(phrases)].join(' ')} `);
  const letters = new Set(sample.match(/[\x80-\xff]/g));
  const words = new Set(sample.match(/(?<=^| )[^ \x80-\xff]*[\x80-\xff][^ ]*(?= )/g));
  const isFounded = (name: string) =>
    OTHER_LATIN.test(name) ? words.size >= FEWEST_WORDS : letters.size >= FEWEST_LETTERS;
  const guess = analyse(Uint8Array.from(sample, (character) => character.charCodeAt(0)))
    .flatMap(({ name, confidence }) => (confidence >= LEAST_CONFIDENCE && codePageNamed(name)) || [])
    .find(isFounded);
  return declaredCodePage(fromUnits(bytes.subarray(0, 1024))) ?? guess ?? 'windows-1252';
}
