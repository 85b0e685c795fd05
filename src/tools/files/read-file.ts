// read_file: numbered lines of a text file, a notebook or a document, or an image.
import { z } from 'zod';
import { bytesOf, type Hash, hashOf, MB } from '../../core/bytes';
import { documentKindOf } from '../../core/document';
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { formatSize, plural } from '../../core/format';
import { imageTypeOf, languageOf } from '../../core/language';
import { parseNotebook } from '../../core/notebook/view';
import type { Path } from '../../core/path';
import { LARGEST_EDITED } from '../../core/text/edit';
import { decode } from '../../core/text/encoding';
import { splitLines, withoutEnding } from '../../core/text/lines';
import { documentText } from '../../runtimes/documents/documents';
import { mustExist, resolvePath } from '../paths';
import { defineTool } from '../tool';
import { readImage } from './image';
import { ANY_VERSION, LARGEST_DECODED, LARGEST_WHOLE, MOST_LINES } from './knowledge';
import { listFiles } from './list-files';
import { scanLines } from './scan';
import { isNotebook } from './text-files';

const LARGEST_RANGED = 256 * MB;
/** With its number, a longer line is shortened by the cut. */
const LONG_LINE = 2000;

/** Some lines of one version of a file. */
type Excerpt = { lines: string[]; total: number; hash: Hash; facts: string[]; isView?: boolean };

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file, or a range of its lines (from 1).',
  example: 'Explain what src/calc.js does',
  aliases: ['read', 'cat', 'view', 'view_file', 'open_file', 'read_text_file', 'get_file'],
  effect: 'read',
  readsFile: true,
  input: z.object({
    path: z.string(),
    line_start: z.int().min(0, 'counts from 1').optional(),
    line_end: z.int().min(-1, 'counts from 1').optional(),
    column: z.int().min(1, 'counts from 1').optional(),
    // The `view` of other agents' editors lists a folder too.
    or_folder: z.boolean().optional(),
  }),
  unlisted: ['column', 'or_folder'],
  summarize: ({ path, line_start: from, line_end: to = 0 }) =>
    `Read ${path}${to > 0 ? `, lines ${from || 1}-${to}` : from ? `, from line ${from}` : ''}`,
  async run({ path: input, line_start, line_end = 0, column = 1, or_folder }, context) {
    const path = await resolvePath(input, context.files);
    if (or_folder && (await context.files.stat(path))?.kind === 'folder') return listFiles.run({ path }, context);
    const [from, to] = [line_start || 1, line_end > 0 ? line_end : Number.POSITIVE_INFINITY];
    if (to < from)
      throw new Failure('invalid', `line_end (${to}) is before line_start (${from}). Both are line numbers.`);
    // Each look at the disk is a round trip, so the path is examined only if it does not open.
    const file = await context.files.open(path).catch(async (error) => {
      await mustExist(input, context.files, 'file');
      throw error;
    });
    if (file.size > LARGEST_RANGED) {
      throw new Failure(
        'too_large',
        `${path} is ${formatSize(file.size)}; files up to ${formatSize(LARGEST_RANGED)} can be read.`,
      );
    }
    const ranged = line_start !== undefined || line_end > 0;
    const needsRange = (size: string) =>
      new Failure(
        'too_large',
        `${path} has ${size}. Read a part with line_start and line_end, or search it with grep.`,
      );
    if (!ranged && file.size > LARGEST_DECODED && !imageTypeOf(path) && !isNotebook(path) && !documentKindOf(path)) {
      throw needsRange(formatSize(file.size));
    }

    const last = Math.min(to, from + MOST_LINES - 1);
    const excerpt =
      (await readLines(path, file, from, last, context.files, context.signal)) ??
      (await readDocument(path, file, from, last, context.signal));
    if (!excerpt) return readImage(path, file, context.vision);
    const { total, hash, facts, isView } = excerpt;
    const lines = excerpt.lines.map(
      (line, at) => `${from + at}: ${withoutEnding(line).slice(column - 1, column + 5 * LONG_LINE)}`,
    );
    if (!ranged && (total > MOST_LINES || (file.size > LARGEST_WHOLE && !isView))) {
      throw needsRange(`${plural(total, 'line')} and ${formatSize(file.size)}`);
    }
    if (from > Math.max(1, total)) {
      throw new Failure('invalid', `${path} has ${plural(total, 'line')}, so line_start ${from} is past its end.`);
    }
    const end = Math.min(to, total);
    const firstLong = lines.findIndex((line) => line.length > Math.min(LONG_LINE, context.limit));
    const about = [languageOf(path), total ? plural(total, 'line') : 'empty', ...facts];
    if (isView) about.shift();
    if (firstLong >= 0) about.push(`for more of a long line set column, as in ${column + LONG_LINE - 20}`);
    return {
      header: `${path} (${about.join(', ')})`,
      text: lines.join('\n'),
      moreLines: Math.max(0, end - from + 1 - lines.length),
      howToGetRest: (kept) => `Read on with line_start ${from + kept}.`,
      onCut({ keptLines }) {
        const whole = column > 1 ? 0 : Math.min(keptLines, firstLong < 0 ? lines.length : firstLong);
        // A notebook's view is never all of its file.
        context.saw({ path, hash, from, to: from + whole - 1, total: isView ? total + 1 : total });
      },
    };
  },
});

/** Null for a binary file. */
async function readLines(
  path: Path,
  file: File,
  from: number,
  to: number,
  files: Reader,
  signal: AbortSignal,
): Promise<Excerpt | null> {
  const named = (encoding: string) => (encoding === 'utf-8' ? [] : [encoding]);
  if (file.size > (isNotebook(path) ? LARGEST_EDITED : LARGEST_DECODED)) {
    const scanned = await scanLines(file, from, to, signal);
    return scanned && { ...scanned, hash: ANY_VERSION, facts: named(scanned.encoding) };
  }
  const bytes = await bytesOf(file).catch(() => files.read(path)); // It may have been saved since it was opened.
  const decoded = decode(bytes, undefined, files.encodingOf?.(path));
  if (!decoded) return null;
  const notebook = isNotebook(path) ? parseNotebook(decoded.text) : null;
  const lines = splitLines(notebook?.view ?? decoded.text);
  const facts = notebook
    ? [
        `a notebook of ${plural(notebook.cells.length, 'cell')}; the line "${notebook.rule} new cell: code ${notebook.rule}" in an edit adds one`,
      ]
    : named(decoded.encoding);
  return {
    lines: lines.slice(from - 1, to),
    total: lines.length,
    hash: await hashOf(bytes),
    facts,
    isView: Boolean(notebook),
  };
}

/** Null for a file of another kind. */
async function readDocument(
  path: Path,
  file: File,
  from: number,
  to: number,
  signal: AbortSignal,
): Promise<Excerpt | null> {
  const kind = documentKindOf(path);
  if (!kind) return null;
  const lines = splitLines(await documentText(path, kind, file, signal));
  const facts = [`the text of this ${kind} file, read-only`];
  return { lines: lines.slice(from - 1, to), total: lines.length, hash: ANY_VERSION, facts, isView: true };
}
