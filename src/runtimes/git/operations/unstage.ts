// Sets entries of the index back to what a commit has.
import { mapParallel } from '../../../core/parallel';
import type { Oid } from '../database/binary';
import { treeOf } from '../database/commits';
import { readIndex, stagedAt, updateIndex } from '../database/staging';
import { type Difference, fileAt } from '../database/trees';
import type { Pathspec } from '../pathspec';
import { type Repository, refuseIfBusy } from '../repository';
import { diffIndex } from '../worktree/compare';
import { type Approval, actual } from './approval';
import { filesLabel, unlessRestaged } from './stage';

export type UnstageOperation = { kind: 'unstage'; commit: Oid | null; entries: Omit<Difference, 'to'>[] };

/** Makes the matching entries what they are in `commit`, and returns those that changed. */
export async function unstage(repo: Repository, spec: Pathspec, commit: Oid | null): Promise<Omit<Difference, 'to'>[]> {
  await refuseIfBusy(repo, 'unless merging');
  const { index } = await readIndex(repo);
  const differing = await diffIndex(repo, await treeOf(repo, commit));
  const paths = new Set(
    [...differing, ...index.entries.filter(({ intentToAdd }) => intentToAdd)].map(({ path }) => path),
  );
  const entries = [...paths].filter(spec.matches).map((path) => ({ path, from: stagedAt(index, path) }));
  if (!entries.length) return entries;
  const operation: UnstageOperation = { kind: 'unstage', commit, entries };
  await applyUnstage(repo, operation);
  repo.work.intend({ label: `Reset the staging of ${filesLabel(entries)}`, quiet: true, data: operation });
  return entries;
}

export async function applyUnstage(repo: Repository, { commit, entries }: UnstageOperation, approval?: Approval) {
  const tree = await treeOf(repo, actual(approval, commit));
  const updates = await mapParallel(
    await unlessRestaged(repo, entries, approval),
    async ({ path }) => [path, await fileAt(repo, tree, path)] as const,
  );
  await updateIndex(repo, new Map(updates));
}
