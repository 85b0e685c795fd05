// show_files: the files, and the parts of long ones, that bear on a request.
import { z } from 'zod';
import { hashOf } from '../../core/bytes';
import { NOTHING_FOUND, printExcerpt } from '../../core/direct/excerpt';
import { isTestFile, wishOf } from '../../core/direct/wish';
import type { Path } from '../../core/path';
import { defineTool } from '../tool';

/** Of the limit, this much is left for the paths, the fences and the remarks. */
const FRAMING = 0.2;

export const showFiles = defineTool({
  name: 'show_files',
  description: 'Show the files that bear on a request, or those that a log names.',
  example: 'Free shipping should start at 75',
  effect: 'read',
  input: z.object({
    request: z.string(),
    paths: z.array(z.string()).optional(),
    log: z.string().optional(),
    recent: z.array(z.string()).optional(),
  }),
  deadline: 600,
  summarize: ({ log }) => (log ? 'Find the code at fault' : 'Find the files for this request'),
  async run({ request, paths = [], log = '', recent = [] }, context) {
    const { find, openProject } = await import('../../runtimes/finding/engine');
    const wish = wishOf(request);
    const project = await openProject(context, context.signal);
    const known = recent.filter((path): path is Path => project.searchable.includes(path as Path));
    const selection = await find(project, { wish, paths, log, recent: known }, context.limit * (1 - FRAMING));
    for (const { source, start, end } of selection.parts) {
      const { path, bytes, lines } = source;
      context.saw({ path, hash: await hashOf(bytes), from: start + 1, to: end, total: lines.length });
    }
    // A test says what is wanted. It may change only on request, or after a change that was meant to outdate it.
    const isOnlyFile = selection.parts.every(({ source }) => isTestFile(source.path));
    const testsMayChange = wish.editsTests || isOnlyFile || (log !== '' && !wish.repairs);
    const excerpts = selection.excerpts((path) => isTestFile(path) && !testsMayChange);
    return [...excerpts.map(printExcerpt), ...selection.remarks].join('\n\n') || NOTHING_FOUND;
  },
});
