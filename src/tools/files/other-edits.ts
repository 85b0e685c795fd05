// The forms of edit_file that are not offered, but that models trained for other agents send: a patch, a list, an insertion.
import { z } from 'zod';
import { diffLines } from '../../core/diff';
import { Failure } from '../../core/failure';
import { plural, someOf } from '../../core/format';
import { countLines, splitLines } from '../../core/text/lines';
import { parsePatch } from '../../core/text/patch';
import { applyPatches, type Patched } from '../../runtimes/patch/apply';
import { mustExist, resolvePath } from '../paths';
import { defineTool, type ToolContext } from '../tool';
import { applyEdits, choices, replacement } from './edits';
import { carryOver, knowsAll, requireWholeView } from './knowledge';
import { changedLines, checkContent, checkNotebook, description } from './text-files';
import { refuseTwin } from './twins';

const form = { name: 'edit_file', description: '', effect: 'change' } as const;

const listOfEdits = defineTool({
  ...form,
  input: z.object({
    path: z.string().optional(),
    edits: z.array(z.object({ path: z.string().optional(), ...replacement, ...choices })).min(1),
    replace_all: choices.replace_all,
    description,
  }),
  summarize: ({ path, edits }) => `Edit ${someOf([...new Set(edits.map((edit) => edit.path ?? path ?? ''))])}`,
  async run({ path, edits, replace_all: all }, context) {
    const outputs = [];
    for (const own of new Set(edits.map((edit) => edit.path ?? path))) {
      const group = edits.filter((edit) => (edit.path ?? path) === own);
      if (own === undefined) throw new Failure('invalid', 'path is missing.');
      const list = group.map(({ old_content: old, new_content: wanted, occurrence, replace_all = all }) => ({
        old,
        wanted,
        occurrence,
        all: replace_all,
      }));
      outputs.push(await applyEdits(own, list, context));
    }
    return joined(outputs);
  },
});

const insertion = defineTool({
  ...form,
  input: z.object({ path: z.string(), after_line: z.int().min(0), new_content: z.string().min(1), description }),
  summarize: ({ path }) => `Edit ${path}`,
  run: ({ path, after_line: afterLine, new_content: wanted }, context) =>
    applyEdits(path, [{ old: '', wanted, afterLine }], context),
});

/** A patch of one file may leave its name to `path`. */
const patchesIn = ({ patch, path }: { patch: string; path?: string }) =>
  parsePatch(path && /^\s*@@/.test(patch) ? `*** Update File: ${path}\n${patch}` : patch);

const patching = defineTool({
  ...form,
  input: z.object({ patch: z.string(), path: z.string().optional(), description }),
  summarize: (input) => `Edit ${someOf([...new Set(patchesIn(input).map(({ path }) => path))])}`,
  async run(input, context) {
    const { files } = context;
    const patches = patchesIn(input);
    checkContent(input.patch);
    const made = patches.map((patch) => (patch.kind === 'update' ? patch.moveTo : patch.path));
    for (const [index, { kind, path }] of patches.entries()) {
      if (made.slice(0, index).includes(path)) continue;
      if (kind === 'add') await refuseTwin(await resolvePath(path, files), files, made);
      else await mustExist(path, files, 'file');
    }
    const outputs = [];
    for (const patched of await applyPatches(patches, files, (path) => resolvePath(path, files))) {
      outputs.push({ text: '', changed: await account(patched, context) });
    }
    return joined(outputs);
  },
});

/** Holds a patched file to the rules of the other tools, and says what became of it. */
async function account({ patch, path, before, after }: Patched, context: ToolContext): Promise<string> {
  if (!after) return `${path}, deleted`;
  checkNotebook(after.path, after.text);
  if (patch.kind === 'add') {
    if (before) await requireWholeView(path, before.bytes, context);
    await knowsAll(path, after.bytes, after.text, context);
  }
  if (!before) return `${path}, new, ${plural(countLines(after.text), 'line')}`;
  const hunks = diffLines(splitLines(before.text), splitLines(after.text));
  await carryOver(path, before.bytes, after.bytes, hunks, context, after.path);
  return changedLines(path, hunks) + (after.path === path ? '' : `, moved to ${after.path}`);
}

function joined(outputs: { text: string; changed?: string }[]) {
  const changed = outputs.flatMap((output) => output.changed ?? []).join('; ');
  return { text: outputs.flatMap(({ text }) => text || []).join('\n'), changed: changed || undefined };
}

/** By the argument that marks each. */
export const OTHER_EDITS = { patch: patching, edits: listOfEdits, after_line: insertion };
