// A file as searches see it: UTF-8 with LF endings, whatever it is on disk.
import { type Bytes, bytesOf, MB, utf8 } from '../../core/bytes';
import { decode } from '../../core/text/encoding';
import { toLf } from '../../core/text/lines';
import { withFilter } from './trigrams';

export const LARGEST_KEPT_FILE = 4 * MB;

/** Above this, the start of a file decides whether the rest is read at all. */
const SNIFF_ABOVE = MB / 4;
const SNIFFED_BYTES = 8192;

/** Some disks keep times in steps of two seconds, so a file this new could change again and keep its time. */
const UNSETTLED_MS = 2000;

export type Text = {
  size: number;
  modified: number;
  /** Whether the same size and time vouch for the same content. */
  settled: boolean;
  /** A large file is text that is read again by each search. */
  kind: 'text' | 'binary' | 'large';
  /** The text's `length` bytes, then its trigram filter. */
  data: Bytes;
  length: number;
};

/** Null for a binary file. */
export function searchable(bytes: Bytes, chosen?: string): Bytes | null {
  const file = decode(bytes, undefined, chosen);
  if (!file) return null;
  const text = toLf(file.text);
  return file.encoding === 'utf-8' && !file.bom && text === file.text ? bytes : utf8(text);
}

export async function readText(file: File, chosen?: string): Promise<Text> {
  const { size, lastModified: modified } = file;
  const settled = Math.abs(Date.now() - modified) >= UNSETTLED_MS;
  const without = (kind: Text['kind']) => ({ size, modified, settled, kind, data: new Uint8Array(0), length: 0 });
  if (size > SNIFF_ABOVE && !decode(await bytesOf(file.slice(0, SNIFFED_BYTES)))) return without('binary');
  if (size > LARGEST_KEPT_FILE) return without('large');
  const text = searchable(await bytesOf(file), chosen);
  return text
    ? { size, modified, settled, kind: 'text', data: withFilter(text), length: text.length }
    : without('binary');
}
