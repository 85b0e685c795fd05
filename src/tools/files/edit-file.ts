// edit_file: replaces a piece of a file. It also takes the forms of an edit that other agents' tools have.
import { z } from 'zod';
import { type Arguments, defineTool, type Tool } from '../tool';
import { applyEdits, choices, replacement } from './edits';
import { OTHER_EDITS } from './other-edits';
import { description } from './text-files';

const offered = defineTool({
  name: 'edit_file',
  description: 'Replace old_content, copied exactly and unique in the file, with new_content.',
  example: 'Raise the discount in src/calc.js to 15%',
  aliases: [
    'edit',
    'replace',
    'str_replace',
    'search_replace',
    'replace_in_file',
    'replace_string_in_file',
    'multi_edit',
    'multi_replace_string_in_file',
    'apply_patch',
    'apply_diff',
    'str_replace_editor',
    'str_replace_based_edit_tool',
    'text_editor',
  ],
  effect: 'change',
  input: z.object({ path: z.string(), ...replacement, ...choices, description }),
  unlisted: ['occurrence'],
  summarize: ({ path }) => `Edit ${path}`,
  run: ({ path, old_content, new_content, occurrence, replace_all }, context) =>
    applyEdits(path, [{ old: old_content, wanted: new_content, occurrence, all: replace_all }], context),
});

const forms = Object.entries(OTHER_EDITS);

function formOf(input: Arguments): Tool {
  if (input.old_content) return offered;
  return forms.find(([mark]) => input[mark] !== undefined)?.[1] ?? offered;
}

const marks = Object.fromEntries(forms.map(([mark, { accepts }]) => [mark, accepts?.properties?.[mark] ?? {}]));

export const editFile: Tool = {
  ...offered,
  accepts: { ...offered.accepts, properties: { ...offered.accepts?.properties, ...marks } },
  parse: (input) => formOf(input).parse(input),
  summarize: (input) => formOf(input).summarize(input),
  run: (input, context) => formOf(input).run(input, context),
};
