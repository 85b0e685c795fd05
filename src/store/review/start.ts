// Has a waiting review show a conflict as soon as another program saves one, and not only when Approve fails.
import { ancestorsOf, type Path, ROOT } from '../../core/path';
import type { Review } from '../../core/review/review';
import { executor } from '../executor';
import { followDisk } from '../files/disk';
import { session } from '../session';

const { queue } = session;

async function checkForConflicts({ id, changes }: Review, saved: ReadonlySet<Path>): Promise<void> {
  const isSaved = (path: Path) => [ROOT, ...ancestorsOf(path), path].some((one) => saved.has(one));
  if (queue.decisionOn(id) || !changes.some(({ path }) => isSaved(path))) return;
  const conflicts = await executor.conflictsIn(changes);
  const now = queue.find(id);
  if (now?.changes !== changes || queue.decisionOn(id)) return;
  if (conflicts.join('\n') !== (now.conflicts ?? []).join('\n')) queue.update(id, { conflicts });
}

export default function start(): void {
  followDisk((paths) => {
    const saved = new Set(paths);
    return Promise.all(queue.reviews().map((review) => checkForConflicts(review, saved)));
  });
}
