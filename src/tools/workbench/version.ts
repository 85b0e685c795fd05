// A file as the person's editor gets it, and the way from the editor's text back to bytes.
import { type Bytes, type Hash, hashOf, MB, utf8 } from '../../core/bytes';
import { documentKindOf } from '../../core/document';
import type { Reader } from '../../core/files';
import { imageTypeOf } from '../../core/language';
import type { Path } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { endingsIn, toLf } from '../../core/text/lines';
import { adopt } from '../../core/text/rewrite';
import { documentText } from '../../runtimes/documents/documents';

const LARGEST_TEXT = 10 * MB;
const LARGEST_OTHER = 64 * MB;

/** `text` has LF endings; `form` says how the file is really stored, as in "UTF-8 with BOM, CRLF". */
export type TextVersion = {
  kind: 'text';
  text: string;
  bytes: Bytes;
  hash: Hash;
  encoding: string;
  form: string;
  isGuess?: boolean;
};

export type Version =
  | TextVersion
  | { kind: 'image'; blob: Blob; hash: Hash }
  | { kind: 'document'; text: string; hash: Hash; form: string }
  | { kind: 'binary'; size: number }
  | { kind: 'large'; size: number; limit: number }
  | { kind: 'missing' }
  | { kind: 'folder' };

/** `hint` is the encoding that the file had when it was last seen. */
export async function versionAt(disk: Reader, path: Path, hint?: string): Promise<Version> {
  const found = await disk.stat(path);
  if (found?.kind !== 'file') return found ?? { kind: 'missing' };
  const type = imageTypeOf(path);
  const isImage = type && !type.includes('svg');
  const kind = documentKindOf(path);
  const limit = isImage || kind ? LARGEST_OTHER : LARGEST_TEXT;
  if (found.size > limit) return { kind: 'large', size: found.size, limit };
  const bytes = await disk.read(path);
  if (isImage) return { kind: 'image', blob: new Blob([bytes], { type }), hash: await hashOf(bytes) };
  const version = await textVersion(bytes, hint, disk.encodingOf?.(path));
  if (version || !kind) return version ?? { kind: 'binary', size: bytes.length };
  const text = await documentText(path, kind, await disk.open(path));
  return { kind: 'document', text, hash: await hashOf(bytes), form: `${kind} file, text only, read-only` };
}

const ENDING_NAMES: Record<string, string> = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' };

export async function textVersion(bytes: Bytes, hint?: string, chosen?: string): Promise<TextVersion | null> {
  const file = decode(bytes, hint, chosen);
  if (!file) return null;
  const { encoding } = file;
  const endings = endingsIn(file.text).map((ending) => ENDING_NAMES[ending]);
  const form = `${encoding.toUpperCase()}${file.bom ? ' with BOM' : ''}, ${endings.join(' and ') || 'LF'}`;
  const isGuess = !encoding.startsWith('utf-') || (encoding === 'utf-8' && !file.bom && !file.text.isWellFormed());
  return { kind: 'text', text: toLf(file.text), bytes, hash: await hashOf(bytes), encoding, form, isGuess };
}

export type Unsaved = { base: Pick<TextVersion, 'bytes' | 'encoding'>; text: string; asUtf8?: boolean };

/** In the encoding and line endings of the version that was edited. */
export function bytesFor({ base, text, asUtf8 }: Unsaved): Bytes {
  const file = decode(base.bytes, base.encoding, base.encoding);
  const adopted = adopt(file?.text ?? '', text);
  return file && !asUtf8 ? file.encode(adopted) : utf8(adopted);
}
