// grep: the lines that match a regular expression.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import { plural } from '../../core/format';
import { type FileMatches, grep } from '../../runtimes/search/grep';
import { compilePattern, type PatternOptions } from '../../runtimes/search/pattern';
import { defineTool } from '../tool';
import { headerOf, literalStart, narrowed, placeAt, progressIn, skipNotes, withFolders } from './place';

/** One more than a result can show, so that the cut always says when there are more. */
const MOST_SHOWN = 2001;
const MOST_CONTEXT = 100;

export const grepTool = defineTool({
  name: 'grep',
  description: 'Search file contents with a regular expression.',
  example: 'Where is the cart total computed?',
  aliases: ['rg', 'ripgrep', 'grep_search', 'search_files', 'search_file_content', 'search_code', 'search_text'],
  effect: 'read',
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    glob: z.string().optional().describe('e.g. *.ts'),
    ignore_case: z.boolean().optional(),
    literal: z.boolean().optional(),
    context: z.int().min(0).optional().describe('Lines around'),
    multiline: z.boolean().optional(),
  }),
  unlisted: ['multiline'],
  deadline: 600,
  summarize: ({ pattern, path, glob }) => `Search for ${pattern}${path || glob ? ` in ${glob || path}` : ''}`,
  async run({ pattern, path, glob, ignore_case: ignoreCase, literal, multiline, context: around = 0 }, context) {
    const { compiled, notes } = compileOrQuote(pattern, { ignoreCase, literal, multiline });
    const start = path || (glob && !glob.includes(',') ? await literalStart(glob, context) : undefined);
    const whole = await placeAt(start, context);
    const place = glob ? narrowed(whole, withFolders(glob)) : whole;
    const { files, count, skipped, failure } = await grep(context, place, compiled, {
      context: Math.min(around, MOST_CONTEXT),
      most: MOST_SHOWN,
      signal: context.signal,
      onProgress: progressIn(context),
    });
    const text = render(files, around > 0);
    if (failure) throw new Failure(failure.type, failure.message, text);
    const hint = !literal && pattern.includes('\\|') ? ' For "or", write | without a backslash.' : '';
    const total = `In all, ${plural(count, 'line')} in ${plural(files.length, 'file')} match.`;
    return {
      header: headerOf([...notes, ...skipNotes(skipped, place)]),
      text: text || `No matches in ${plural(place.files.length, 'file')}.${hint}`,
      howToGetRest: () => `${total} Narrow the pattern, path or glob.`,
    };
  },
});

function compileOrQuote(pattern: string, options: PatternOptions) {
  try {
    return { compiled: compilePattern(pattern, options), notes: [] };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const note = `[Not a valid regular expression (${error.message}), so it was searched as literal text.]`;
    return { compiled: compilePattern(pattern, { ...options, literal: true }), notes: [note] };
  }
}

/** As ripgrep prints it: `:` marks a match, `-` its context, and `--` a gap. */
function render(files: readonly FileMatches[], withContext: boolean): string {
  const rows: string[] = [];
  for (const { path, lines } of files) {
    for (const [at, { number, text, match }] of lines.entries()) {
      if (withContext && rows.length && lines[at - 1]?.number !== number - 1) rows.push('--');
      rows.push([path, number, text].join(match ? ':' : '-'));
    }
  }
  return rows.join('\n');
}
