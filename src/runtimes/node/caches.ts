// Packages keep their caches in node_modules/.cache. Even `prettier --check` makes one, which is nothing to review.
import type { Work } from '../../workspace/workspace';

const CACHE = /(^|\/)node_modules\/\.cache(\/|$)/;

/** Removes what `work` itself has added there. */
export async function dropNewCaches({ draft, workspace, raw, touched }: Work): Promise<void> {
  const before = draft?.files ?? workspace.disk;
  const inCaches = touched().filter((path) => CACHE.test(path));
  for (const path of inCaches.sort().reverse()) {
    if (!(await before.stat(path)) && (await raw.stat(path))) await raw.remove(path);
  }
}
