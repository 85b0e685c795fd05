// A PDF's text, page by page.
import { extractText, getDocumentProxy } from 'unpdf';
import type { Bytes } from '../../core/bytes';
import { Failure } from '../../core/failure';

const UNMAPPED = 'Chinese, Japanese or Korean text in a font that cannot be read here';

export async function textOf(bytes: Bytes): Promise<string> {
  let lacksCharacterMap = false;
  /** PDF.js asks here for what it does not ship with, and silently drops the text of a font whose map it lacks. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === 'cMapUrl';
      throw new Error('Not shipped');
    }
  }
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, BinaryDataFactory });
  const { text } = await extractText(pdf).finally(() => pdf.loadingTask.destroy());
  const pages = text.map((page) => page.trim());
  if (!pages.some(Boolean)) {
    const reason = lacksCharacterMap
      ? `has only ${UNMAPPED}. Export it again with its fonts embedded.`
      : 'has no text: its pages are pictures, as in a scan. Run it through OCR first.';
    throw new Failure('invalid', reason);
  }
  const body = pages.map((page, at) => `[Page ${at + 1}${page ? `]\n${page}` : ' has no text]'}\n`).join('');
  return lacksCharacterMap ? `[Left out: ${UNMAPPED}]\n${body}` : body;
}
