// The page's way to the files on disk.
import { proxy } from 'comlink';
import type { Path } from '../../core/path';
import { sets } from '../executor';
import { report } from '../notices';

const GATHER_MS = 40;

export const disk = sets.workbench;

/** A burst of changes, such as a build, arrives in a few calls, each after the one before has finished. */
export function followDisk(listener: (paths: Path[]) => Promise<unknown>): void {
  const waiting = new Set<Path>();
  let busy = false;
  async function gather(paths: readonly Path[]) {
    for (const path of paths) waiting.add(path);
    if (busy) return;
    busy = true;
    while (waiting.size) {
      await new Promise((resume) => setTimeout(resume, GATHER_MS));
      const changed = [...waiting];
      waiting.clear();
      await listener(changed).catch(report);
    }
    busy = false;
  }
  disk.watch(proxy((paths) => void gather(paths))).catch(report);
}
