// write_file: creates a file, or replaces its text in its own encoding and line endings.
import { z } from 'zod';
import { diffLines } from '../../core/diff';
import { Failure } from '../../core/failure';
import { parseNotebook } from '../../core/notebook/view';
import type { Path } from '../../core/path';
import { refuseLeaks } from '../../core/text/leaks';
import { splitLines, toLf } from '../../core/text/lines';
import { openText } from '../../core/text/open';
import { refusePlaceholders } from '../../core/text/placeholder';
import { adopt } from '../../core/text/rewrite';
import { refuseSlipsInFile } from '../../core/text/slips';
import { withStrayBytes } from '../../core/text/stray';
import { resolvePath } from '../paths';
import { defineTool, type Tool, type ToolContext, type ToolOutput } from '../tool';
import { applyEdits, choices } from './edits';
import { carryOver, knowsAll, requireWholeView } from './knowledge';
import { changedLines, checkContent, checkNotebook, description, isNotebook, unchanged, writeNew } from './text-files';
import { refuseTwin } from './twins';

const optionalText = z.string().optional();

const noLines = z.never('write_file replaces the whole file, so use edit_file for some lines').optional();

const tool = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace all of its content.',
  example: 'Write a README for this project',
  aliases: ['write', 'write_to_file', 'save_file', 'overwrite_file'],
  effect: 'change',
  input: z
    .object({
      path: z.string(),
      old_string: optionalText,
      new_string: optionalText,
      content: optionalText,
      ...choices,
      // Other agents' tools append when told to; ignoring that would overwrite the file.
      append: z.boolean().optional(),
      mode: z
        .string()
        .regex(/^(a|append|w|write|rewrite|overwrite|create|replace|)$/i, 'use edit_file for that')
        .optional(),
      // And they write only some lines when given any.
      line_start: noLines,
      line_end: noLines,
      insert_line: noLines,
      description,
    })
    .superRefine((input, { addIssue }) => {
      const needed = input.old_string ? 'new_string' : 'content';
      if (input[needed] === undefined)
        addIssue({ code: 'custom', path: [needed], input: undefined, message: 'is missing' });
    }),
  unlisted: [
    'old_string',
    'new_string',
    'occurrence',
    'replace_all',
    'append',
    'mode',
    'line_start',
    'line_end',
    'insert_line',
  ],
  summarize: ({ path, old_string }) => `${old_string ? 'Edit' : 'Write'} ${path}`,
  async run({ path: input, content = '', old_string: old, new_string: wanted = '', ...options }, context) {
    if (old)
      return applyEdits(input, [{ old, wanted, occurrence: options.occurrence, all: options.replace_all }], context);
    const path = await resolvePath(input, context.files);
    if (!(await context.files.stat(path))) {
      await refuseTwin(path, context.files);
      return writeNew(input, path, content, context);
    }
    checkContent(content);
    return (options.append || /^a(ppend)?$/i.test(options.mode ?? '') ? append : rewrite)(path, content, context);
  },
});

export const writeFile: Tool = { ...tool, parameters: { ...tool.parameters, required: ['path', 'content'] } };

async function rewrite(path: Path, content: string, context: ToolContext): Promise<ToolOutput> {
  const { bytes, file } = await openText(path, context.files);
  const given = file.bom ? content.replace(/^\ufeff/, '') : content;
  const old = toLf(file.text);
  // Calls that are written as tags lose the line break that ends their last line.
  const wanted = toLf(given) + (old.endsWith('\n') && /\n[^\n]+$/.test(toLf(given)) ? '\n' : '');
  // The same text with CRs of the model's own can only be about the endings.
  const keepsEndings = old !== toLf(given) || given === wanted;
  const text = keepsEndings ? adopt(file.text, old ? withStrayBytes(old, wanted) : given) : given;
  if (text === file.text) return unchanged(path);
  if (isNotebook(path) && parseNotebook(old)) {
    checkNotebook(path, text);
    if (context.sightings(path).some(({ to, total }) => to < total)) {
      throw new Failure(
        'invalid',
        `A rewrite of ${path} would lose its outputs and metadata. Use edit_file on its cells.`,
      );
    }
  }
  await requireWholeView(path, bytes, context);
  refusePlaceholders(old, wanted, true);
  refuseSlipsInFile(path, old, wanted);
  refuseLeaks(path, wanted, { before: old, after: text });
  const after = file.encode(text);
  await context.files.write(path, after);
  // The old version too, since it is the current one again if this is rejected.
  await knowsAll(path, bytes, old, context);
  await knowsAll(path, after, text, context);
  return { text: '', changed: changedLines(path, diffLines(splitLines(file.text), splitLines(text))) };
}

async function append(path: Path, content: string, context: ToolContext): Promise<ToolOutput> {
  const { bytes, file } = await openText(path, context.files);
  refuseSlipsInFile(path, '', toLf(content));
  const joins = /[^\r\n]$/.test(file.text) && /^[^\r\n].*\n/s.test(content);
  const text = file.text + adopt(splitLines(file.text).slice(-2).join(''), joins ? `\n${content}` : content);
  refuseLeaks(path, toLf(content), { before: file.text, after: text });
  checkNotebook(path, text);
  const after = file.encode(text);
  const hunks = diffLines(splitLines(file.text), splitLines(text));
  await context.files.write(path, after);
  await carryOver(path, bytes, after, hunks, context);
  return content ? { text: '', changed: changedLines(path, hunks) } : unchanged(path);
}
