// The disposable worker that takes the text out of documents. Each kind's library is loaded when it is first needed.
import { expose } from 'comlink';
import { unzipSync } from 'fflate';
import { type Bytes, MB } from '../../core/bytes';
import type { DocumentKind } from '../../core/document';
import { Failure, messageOf } from '../../core/failure';
import { formatSize } from '../../core/format';
import { toLf } from '../../core/text/lines';

/** A refusal completes a sentence that starts with the file's name. */
export type Extracted = { text: string } | { refusal: string };

/** A worker that runs out of memory takes the page with it. */
const LARGEST_UNPACKED = 128 * MB;

/** Office keeps both its old formats and its encrypted files in this container. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

const LOCKED = 'is locked with a password. Save a copy without one.';

const READERS = { PDF: () => import('./pdf'), Word: () => import('./word'), Excel: () => import('./excel') };

export const extractor = {
  async extract(kind: DocumentKind, bytes: Bytes): Promise<Extracted> {
    const { textOf } = await READERS[kind]().catch(() => {
      throw new Error(`The reader of ${kind} files is downloaded on first use. Connect, reload and try again.`);
    });
    try {
      if (kind !== 'PDF') checkContainer(kind, bytes);
      return { text: toLf(await textOf(bytes)).toWellFormed() };
    } catch (error) {
      if (error instanceof Failure) return { refusal: error.message };
      if (error instanceof Error && error.name === 'PasswordException') return { refusal: LOCKED };
      return { refusal: `is damaged, or is no ${kind} file (${messageOf(error).slice(0, 100)}). Export it again.` };
    }
  },
};

function checkContainer(kind: DocumentKind, bytes: Bytes): void {
  if (COMPOUND_FILE.every((byte, at) => bytes[at] === byte)) {
    const isLocked = new TextDecoder('utf-16le').decode(bytes).includes('EncryptedPackage');
    const old = `is in the format of ${kind} 97. Save it as ${kind === 'Word' ? '.docx' : '.xlsx'}.`;
    throw new Failure('invalid', isLocked ? LOCKED : old);
  }
  let unpacked = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (/\.(xml|rels)$/i.test(name)) unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > LARGEST_UNPACKED) {
    throw new Failure('too_large', `unpacks to over ${formatSize(LARGEST_UNPACKED)}. Export the part that matters.`);
  }
}

expose(extractor);
