// All the text that a search for words looks through: that of the folder's text files, and then of its documents.
import { untilAborted } from '../../core/abort';
import { utf8 } from '../../core/bytes';
import { type DocumentKind, documentKindOf } from '../../core/document';
import { Failure, messageOf } from '../../core/failure';
import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';
import { serially } from '../../core/serial';
import { type Candidate, candidates, type Reading } from '../../workspace/cache/candidates';
import type { Place, View } from '../../workspace/cache/shown';
import { documentText, isRemembered } from '../documents/documents';

const MOST_DOCUMENTS = 200;
/** Documents that take longer go on being read, for the next search. */
const PATIENCE_MS = 5000;

/** One at a time, so that a document which is asked for by name never waits behind all the others. */
const inBackground = serially();

export async function* textsAt(view: View, place: Place, reading: Reading): AsyncGenerator<Candidate[]> {
  yield* candidates(view, place, reading);
  const { skipped, signal } = reading;
  const documents = skipped.binary.flatMap((path) => {
    const kind = documentKindOf(path);
    return kind ? [{ path, kind }] : [];
  });
  if (!documents.length) return;
  skipped.binary = skipped.binary.filter((path) => !documentKindOf(path));
  const texts = new Map<Path, string | Failure>();
  const all = mapParallel(
    documents.slice(0, MOST_DOCUMENTS),
    async ({ path, kind }) => {
      texts.set(path, await textOf(view, path, kind).catch((error) => new Failure('invalid', messageOf(error))));
    },
    MOST_DOCUMENTS,
  );
  const isNamed = place.files.length === 1;
  await untilAborted(isNamed ? all : Promise.race([all, pause(PATIENCE_MS)]), signal);
  for (const { path } of documents) {
    const text = texts.get(path);
    if (typeof text === 'string') yield [{ path, bytes: utf8(text) }];
    else if (text && isNamed) throw text;
    else (text ? skipped.unreadable : skipped.unread).push(path);
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function textOf({ raw }: View, path: Path, kind: DocumentKind): Promise<string> {
  const file = await raw.open(path);
  const read = () => documentText(path, kind, file);
  return isRemembered(path, file) ? read() : inBackground(read);
}
