// The state of the repository, as the status command and the panel show it.
import type { Path } from '../../core/path';
import { type Head, readHead } from './database/refs';
import { readIndex } from './database/staging';
import { isRegular } from './database/trees';
import { withRenames } from './history/renames';
import { type Tracking, trackingOf, upstreamOf } from './history/upstream';
import { EVERYTHING } from './pathspec';
import type { Repository } from './repository';
import { stagedChanges } from './worktree/compare';
import { type Delta, type ScanOptions, scan } from './worktree/scan';

export type Status = {
  head: Head;
  tracking: Tracking | null;
  staged: Delta[];
  unstaged: Delta[];
  /** `code` is as in "UU". */
  conflicts: { path: Path; code: string }[];
  untracked: Path[];
  ignored: Path[];
  unseen: Path[];
};

/** By which of the base, ours and theirs exist, as the bits 1, 2 and 4. */
const CONFLICT_CODES = ['', 'DD', 'AU', 'UD', 'UA', 'DU', 'AA', 'UU'];

export function letterOf({ from, to, renamedFrom }: Delta): 'A' | 'D' | 'M' | 'R' | 'T' {
  if (renamedFrom) return 'R';
  if (!from || !to) return to ? 'A' : 'D';
  return from.mode === to.mode || (isRegular(from) && isRegular(to)) ? 'M' : 'T';
}

export async function statusOf(repo: Repository, options: ScanOptions & { renames?: boolean } = {}): Promise<Status> {
  const { spec = EVERYTHING, renames = true } = options;
  const [head, all, found] = await Promise.all([readHead(repo), stagedChanges(repo), scan(repo, options)]);
  const staged = all.filter(({ path }) => spec.matches(path));
  const sides = new Map<Path, number>();
  for (const { path, stage } of (await readIndex(repo)).index.entries) {
    if (stage && spec.matches(path)) sides.set(path, (sides.get(path) ?? 0) | (1 << (stage - 1)));
  }
  return {
    head,
    tracking: await trackingOf(repo, upstreamOf(repo, head.ref), head.oid),
    staged: renames ? await withRenames(repo, staged) : staged,
    unstaged: found.changed,
    conflicts: [...sides].map(([path, bits]) => ({ path, code: CONFLICT_CODES[bits] ?? 'UU' })),
    untracked: found.untracked,
    ignored: found.ignored,
    unseen: found.unseen,
  };
}
