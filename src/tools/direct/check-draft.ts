// check_draft: the errors that the Draft brings in, and what it leaves undone.
import { z } from 'zod';
import { touchesFile } from '../../core/change';
import { NO_LOOSE_ENDS } from '../../core/direct/excerpt';
import { outsideGit } from '../../core/review/items';
import { introducedAround, introducedIn } from '../../runtimes/diagnostics/introduced';
import { beginWork } from '../../workspace/workspace';
import { defineTool } from '../tool';

const MOST_FAULTS = 6;
const MOST_FILES = 50;
const PATIENCE_MS = 60_000;

export const checkDraft = defineTool({
  name: 'check_draft',
  description: 'List the errors that the drafted changes bring in, broken imports, and uses of names that are gone.',
  example: 'Take the second parameter off formatDate',
  effect: 'read',
  input: z.object({}),
  summarize: () => 'Check the change',
  async run(_, context) {
    const { looseEndsOf, openProject, versionsOf } = await import('../../runtimes/finding/engine');
    const { signal } = context;
    const changes = outsideGit(context.draft.changes).filter(touchesFile).slice(0, MOST_FILES);
    const disk = beginWork(context.workspace, { person: context.person });
    const [before, after] = await Promise.all([openProject(disk, signal), openProject(context, signal)]);
    const paths = changes.map(({ path }) => path);
    const looseEnds = await looseEndsOf(after, await versionsOf(paths, before, after));

    const stop = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]);
    const compared = { changes, before: disk, after: context };
    const reports = [await introducedIn(compared, stop), await introducedAround(compared, 'near', stop)];
    const errors = reports.flatMap(({ problems }) => problems).filter(({ severity }) => severity === 'error');

    const byLine = new Map<string, string>();
    for (const { path, line, message } of [...looseEnds, ...errors]) {
      const place = `${path}:${line}`;
      if (!byLine.has(place)) byLine.set(place, `${place} ${message.split('\n', 1)[0]}`);
    }
    return [...byLine.values()].slice(0, MOST_FAULTS).join('\n') || NO_LOOSE_ENDS;
  },
});
