// A Word file's text as Markdown, which keeps its headings, lists and tables.
import { parseHTML } from 'linkedom/worker';
import mammoth from 'mammoth';
import type { Bytes } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { toMarkdown } from '../web/markdown';

export async function textOf({ buffer }: Bytes): Promise<string> {
  // The library's build for browsers takes the first, and its build for Node the second.
  const input = { arrayBuffer: buffer, buffer };
  const { value } = await mammoth.convertToHtml(input, {
    convertImage: mammoth.images.imgElement(async () => ({ src: '#' })),
  });
  const text = toMarkdown(parseHTML(`<html><body>${value}</body></html>`).document.body, 'about:blank');
  if (!text) throw new Failure('invalid', 'has no text. It is empty, or holds only pictures.');
  return `${text}\n`;
}
