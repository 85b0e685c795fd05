// The text of PDF, Word and Excel files, from a disposable worker. What it has read is remembered for the visit.
import { transfer } from 'comlink';
import { bytesOf, MB } from '../../core/bytes';
import type { DocumentKind } from '../../core/document';
import { Failure, toFailure } from '../../core/failure';
import { formatSize } from '../../core/format';
import { DisposableWorker } from '../disposable';
import type { Extracted, extractor } from './worker';

const LARGEST_DOCUMENT = 64 * MB;
const MOST_REMEMBERED = 32 * MB;
const DEADLINE = {
  ms: 30_000,
  message: 'takes more than 30 s to read. Save the part that matters as a file of its own.',
};

const worker = new DisposableWorker<typeof extractor>(
  () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
);

/** By `keyOf`, oldest first. */
const remembered = new Map<string, Extracted>();
let characters = 0;

const keyOf = (name: string, file: File) => `${file.size} ${file.lastModified} ${name}`;

/** Whether `documentText` would answer at once. */
export const isRemembered = (name: string, file: File): boolean => remembered.has(keyOf(name, file));

/** With LF endings. Fails with the reason for a document that is scanned, locked, damaged or too large. */
export async function documentText(
  name: string,
  kind: DocumentKind,
  file: File,
  signal?: AbortSignal,
): Promise<string> {
  if (file.size > LARGEST_DOCUMENT) {
    const limit = `documents up to ${formatSize(LARGEST_DOCUMENT)} can be read`;
    throw new Failure('too_large', `${name} is ${formatSize(file.size)}; ${limit}.`);
  }
  const key = keyOf(name, file);
  const extracted = remembered.get(key) ?? remember(key, await extract(kind, file, signal));
  if ('refusal' in extracted) throw new Failure('invalid', `${name} ${extracted.refusal}`);
  return extracted.text;
}

async function extract(kind: DocumentKind, file: File, signal?: AbortSignal): Promise<Extracted> {
  const bytes = await bytesOf(file);
  try {
    return await worker.run<Extracted>((api) => api.extract(kind, transfer(bytes, [bytes.buffer])), {
      signal,
      deadline: DEADLINE,
    });
  } catch (error) {
    if (signal?.aborted || toFailure(error).type !== 'timeout') throw error;
    return { refusal: DEADLINE.message };
  }
}

function remember(key: string, extracted: Extracted): Extracted {
  const lengthOf = (one?: Extracted) => (one && 'text' in one ? one.text.length : 0);
  characters += lengthOf(extracted) - lengthOf(remembered.get(key));
  remembered.set(key, extracted);
  for (const [oldest, one] of remembered) {
    if (characters <= MOST_REMEMBERED) break;
    remembered.delete(oldest);
    characters -= lengthOf(one);
  }
  return extracted;
}
