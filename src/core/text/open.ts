// Opens a file whose text is to be changed.
import type { Bytes } from '../bytes';
import { documentKindOf } from '../document';
import { Failure } from '../failure';
import type { Reader } from '../files';
import { formatSize } from '../format';
import type { Path } from '../path';
import { LARGEST_EDITED } from './edit';
import { decode, type TextFile } from './encoding';

export async function openText(path: Path, files: Reader): Promise<{ bytes: Bytes; file: TextFile }> {
  const { size } = await files.open(path);
  if (size > LARGEST_EDITED) {
    throw new Failure(
      'too_large',
      `${path} is ${formatSize(size)}; files up to ${formatSize(LARGEST_EDITED)} can be changed.`,
    );
  }
  const bytes = await files.read(path);
  const file = decode(bytes, undefined, files.encodingOf?.(path));
  if (!file && documentKindOf(path)) throw new Failure('invalid', `${path} is a document, which is read-only here.`);
  if (!file) throw new Failure('invalid', `${path} is a binary file, not text. It can only be moved or deleted.`);
  return { bytes, file };
}
