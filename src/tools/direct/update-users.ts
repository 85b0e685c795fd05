// update_users: brings imports and calls up to date after a rename or a move in the Draft.
import { z } from 'zod';
import { touchesFile } from '../../core/change';
import { wishOf } from '../../core/direct/wish';
import { someOf } from '../../core/format';
import type { Path } from '../../core/path';
import { splitLines } from '../../core/text/lines';
import { openText } from '../../core/text/open';
import { beginWork } from '../../workspace/workspace';
import { defineTool } from '../tool';

export const updateUsers = defineTool({
  name: 'update_users',
  description: 'Update the imports of files that the Draft moves, and the uses of a name that it renames as requested.',
  example: 'Rename calc to totalPrice',
  effect: 'change',
  input: z.object({ request: z.string() }),
  summarize: () => 'Update what uses it',
  async run({ request }, context) {
    const { followMoves, followRename, openProject, versionsOf } = await import('../../runtimes/finding/engine');
    const { files, signal } = context;
    const changes = context.draft.changes.filter(touchesFile);
    const disk = beginWork(context.workspace, { person: context.person });
    const [before, after] = await Promise.all([openProject(disk, signal), openProject(context, signal)]);
    const versions = await versionsOf(
      changes.map(({ path }) => path),
      before,
      after,
    );
    const moves = new Map(changes.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path] as const] : [])));
    const edits = [...(await followRename(after, versions, wishOf(request))), ...(await followMoves(after, moves))];

    const updated: Path[] = [];
    for (const path of new Set(edits.map((one) => one.path))) {
      const { file } = await openText(path, files);
      const lines = splitLines(file.text);
      for (const { index, edit } of edits.filter((one) => one.path === path)) lines[index] = edit(lines[index] ?? '');
      if (lines.join('') === file.text) continue;
      await files.write(path, file.encode(lines.join('')));
      updated.push(path);
    }
    return updated.length ? { text: '', changed: someOf(updated) } : 'Nothing else uses it.';
  },
});
