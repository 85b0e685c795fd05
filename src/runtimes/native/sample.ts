// Describes the open folder, so that the runner can tell whether it is one of its own.
import { mapParallel } from '../../core/parallel';
import { nameOf, parentOf, ROOT } from '../../core/path';
import type { Sample } from '../../core/runner';
import { isAlwaysSkipped } from '../../workspace/ignore/ignores';
import { walk } from '../../workspace/tree';
import type { Workspace } from '../../workspace/workspace';

const ENOUGH = 100;

/** These are written all the time by programs that are running, so they would seldom match. */
const RESTLESS = /\.(log|pid|db|sqlite3?)(-\w+)?$/;

export async function sampleOf({ name, disk }: Workspace): Promise<Sample> {
  const keep = ({ path }: { path: typeof ROOT }) => !isAlwaysSkipped(nameOf(parentOf(path)));
  const found = await walk(disk, ROOT, { most: ENOUGH, keep });
  const chosen = found.filter(({ path }, at) => at < ENOUGH || !parentOf(path));
  const entries = await mapParallel(chosen, async ({ path, kind }) => {
    const file = kind === 'file' && !RESTLESS.test(path) ? await disk.stat(path) : null;
    return { path, file: file?.kind === 'file' ? { size: file.size, modified: file.modified } : undefined };
  });
  return { name, entries };
}
