// A PDF's text, page by page.
import { extractText, getDocumentProxy } from 'unpdf';
import type { Bytes } from '../../core/bytes';
import { Failure } from '../../core/failure';

export async function textOf(bytes: Bytes): Promise<string> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  const { text } = await extractText(pdf).finally(() => pdf.loadingTask.destroy());
  const pages = text.map((page) => page.trim());
  if (!pages.some(Boolean)) {
    throw new Failure('invalid', 'has no text: its pages are pictures, as in a scan. Run it through OCR first.');
  }
  return pages.map((page, at) => `[Page ${at + 1}${page ? `]\n${page}` : ' has no text]'}\n`).join('');
}
