// Makes edits to one file, and leaves every other byte as it is.
import { z } from 'zod';
import { diffLines } from '../../core/diff';
import { Failure } from '../../core/failure';
import { plural } from '../../core/format';
import { parseNotebook } from '../../core/notebook/view';
import type { Path } from '../../core/path';
import { doubtAbout } from '../../core/text/doubts';
import { type Edit, type Edited, editText, insertLines } from '../../core/text/edit';
import { refuseLeaks } from '../../core/text/leaks';
import { splitLines, toLf } from '../../core/text/lines';
import { openText } from '../../core/text/open';
import { refusePlaceholders } from '../../core/text/placeholder';
import { refuseSlipsInEdit } from '../../core/text/slips';
import { mustExist } from '../paths';
import type { ToolContext } from '../tool';
import { carryOver } from './knowledge';
import { changedLines, checkContent, checkNotebook, isNotebook, unchanged } from './text-files';

export const replacement = { old_content: z.string(), new_content: z.string() };

export const choices = { occurrence: z.int().min(1, 'counts from 1').optional(), replace_all: z.boolean().optional() };

/** With `afterLine` (0 for the top), `wanted` is inserted there as whole lines. */
type EditOrInsertion = Edit & { afterLine?: number };

/** Each edit works on what the one before it left. If one fails, none is made. */
export async function applyEdits(
  input: string,
  edits: readonly EditOrInsertion[],
  context: ToolContext,
): Promise<{ text: string; changed?: string }> {
  const path = await mustExist(input, context.files, 'file');
  for (const { wanted } of edits) checkContent(wanted);
  const { bytes, file } = await openText(path, context.files);
  const unmarked = (text: string) => (file.bom ? text.replace(/^\ufeff/, '') : text);
  let edited: Edited = { text: file.text, hunks: [] };
  const notes: string[] = [];
  for (const [index, given] of edits.entries()) {
    // Half of a character would match inside a whole one.
    const edit = { ...given, old: unmarked(given.old.toWellFormed()), wanted: unmarked(given.wanted) };
    const before = edited.text;
    edited = await checkedEdit(path, before, edit).catch((error) => {
      if (edits.length === 1 || !(error instanceof Failure)) throw error;
      throw new Failure(error.type, `Edit ${index + 1} of ${path} failed, so none was made. ${error.message}`);
    });
    const doubt = edit.occurrence ? undefined : doubtAbout(toLf(before), toLf(edit.old), toLf(edit.wanted));
    if (edit.all) notes.push(`${plural(edited.hunks.length, 'replacement')}.`);
    if (doubt) notes.push(doubt);
  }
  const { text } = edited;
  if (text === file.text) return { text: unchanged(path) };
  const hunks =
    edits.length > 1 && !isNotebook(path) ? diffLines(splitLines(file.text), splitLines(text)) : edited.hunks;
  const after = file.encode(text);
  await context.files.write(path, after);
  await carryOver(path, bytes, after, hunks, context);
  return { text: notes.join(' '), changed: changedLines(path, hunks) };
}

async function checkedEdit(path: Path, before: string, edit: EditOrInsertion): Promise<Edited> {
  const edited = await editedBy(path, before, edit);
  const [old, wanted] = [toLf(edit.old), toLf(edit.wanted)];
  const at = edited.hunks[0]?.afterStart ?? 0;
  refusePlaceholders(old, wanted, false);
  refuseSlipsInEdit(
    path,
    { old, wanted },
    { line: at + 1, before: lineOf(before, at), after: lineOf(edited.text, at) },
  );
  refuseLeaks(path, wanted, { before, after: edited.text });
  return edited;
}

async function editedBy(path: Path, before: string, edit: EditOrInsertion): Promise<Edited> {
  if (edit.afterLine === undefined) return isNotebook(path) ? editCells(path, before, edit) : editText(before, edit);
  if (isNotebook(path)) throw new Failure('invalid', 'In a notebook, give old_content in place of a line number.');
  return insertLines(before, edit.afterLine, edit.wanted);
}

/** The line with this index, from 0. */
const lineOf = (text: string, index: number): string => toLf(text).split('\n', index + 1)[index] ?? '';

/** What is in no cell may be in the JSON itself, such as the kernel's name, or a line as grep shows it. */
async function editCells(path: Path, json: string, edit: Edit): Promise<Edited> {
  const notebook = parseNotebook(json);
  if (!notebook) return editText(json, edit);
  const { editNotebook } = await import('../../core/notebook/edit');
  try {
    return editNotebook(json, notebook, edit);
  } catch (error) {
    const isJson = edit.old.includes('"') && toLf(json).includes(toLf(edit.old));
    if (!(error instanceof Failure && error.type === 'not_found' && isJson)) throw error;
    const { text } = editText(json, edit);
    checkNotebook(path, text);
    return { text, hunks: [] };
  }
}
