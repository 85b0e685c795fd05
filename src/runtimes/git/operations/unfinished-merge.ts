// Begins a merge that has conflicts, and aborts one. Between the two, it is resolved by staging and committing.
import { Failure } from '../../../core/failure';
import { plural, someOf } from '../../../core/format';
import type { Path } from '../../../core/path';
import { treeOf } from '../database/commits';
import { isSameMerge, type MergeState, readMergeState, writeMergeState } from '../database/merge-state';
import { type Head, readHead } from '../database/refs';
import { conflictedPaths, readIndex, type Sides, type Staging, stagedAt, updateIndex } from '../database/staging';
import { diffTrees, fileAt } from '../database/trees';
import { exactly } from '../pathspec';
import { type Repository, refuseIfBusy } from '../repository';
import { checkOut, localChangesInTheWay, refuseToLoseWork } from '../worktree/checkout';
import { stagedChanges } from '../worktree/compare';
import { scan } from '../worktree/scan';
import { type Approval, actual, changedMeanwhile, nameOfHead, requireBranch } from './approval';
import type { Merged, Trees } from './merge-trees';

export type BeginMergeOperation = {
  kind: 'begin-merge';
  head: Head;
  state: MergeState;
  /** They are merged again on approval, which writes the objects that the index will name. */
  trees: Trees;
};

export type AbortMergeOperation = { kind: 'abort-merge'; head: Head; state: MergeState; paths: Path[] };

export const HOW_TO_FINISH = 'Resolve and stage each file in conflict, and commit; or run "git merge --abort".';

function conflictLine([path, [base, ours, theirs]]: [Path, Sides]): string {
  if (ours && theirs) return `CONFLICT (${base ? 'content' : 'add/add'}): Merge conflict in ${path}`;
  return `CONFLICT (modify/delete): ${path} was deleted by ${ours ? 'them' : 'us'}, and the other version is left in the tree`;
}

/** Drafts the working files, with their markers. Returns what to tell the person. */
export async function beginMerge(repo: Repository, operation: BeginMergeOperation, merged: Merged): Promise<string> {
  const { head, trees } = operation;
  const differences = await diffTrees(repo, trees.ours, merged.tree);
  await refuseToLoseWork(repo, differences);
  const warnings = await checkOut(repo, differences);
  await applyBeginMerge(repo, operation, merged);
  const conflicted = [...merged.conflicts.keys()];
  const label = `Begin to merge ${trees.name} into ${nameOfHead(head)}, with conflicts in ${plural(conflicted.length, 'file')}: ${someOf(conflicted)}`;
  repo.work.intend({ label, warnings, carriesFiles: true, data: operation });
  const lines = [...warnings.map((warning) => `warning: ${warning}`), ...[...merged.conflicts].map(conflictLine)];
  return [...lines, `Automatic merge failed. ${HOW_TO_FINISH}`].join('\n');
}

export async function applyBeginMerge(
  repo: Repository,
  { head, state, trees }: BeginMergeOperation,
  { tree, conflicts }: Merged,
  approval?: Approval,
): Promise<void> {
  await refuseIfBusy(repo);
  await requireHead(repo, head, approval);
  // They would become part of the merge's commit, and be lost with an abort.
  const staged = (await stagedChanges(repo)).map(({ path }) => path);
  if (staged.length) throw localChangesInTheWay(staged);
  const clean = (await diffTrees(repo, trees.ours, tree)).map(({ path, to }) => [path, to] as const);
  await updateIndex(repo, new Map<Path, Staging>([...clean, ...conflicts]));
  const list = [...conflicts.keys()].map((path) => `#\t${path}\n`).join('');
  await writeMergeState(repo, { ...state, message: `${state.message}\n# Conflicts:\n${list}` });
  approval?.notes.push(`A merge of ${trees.name} has begun.`);
}

/** As in git, changes that were never staged stay, unless their files are in conflict. */
export async function abortMerge(repo: Repository): Promise<void> {
  await refuseIfBusy(repo, 'unless merging');
  const state = await readMergeState(repo);
  if (!state) throw new Failure('invalid', 'There is no merge to abort.');
  const head = await readHead(repo);
  const { index } = await readIndex(repo);
  const staged = (await stagedChanges(repo)).map(({ path }) => path);
  const edited = staged.length ? (await scan(repo, { spec: exactly(staged), untracked: 'no' })).changed : [];
  if (edited.length) throw localChangesInTheWay(edited.map(({ path }) => path));
  const paths = [...staged, ...conflictedPaths(index)];
  const tree = await treeOf(repo, head.oid);
  const back = paths.map(async (path) => ({ path, from: stagedAt(index, path), to: await fileAt(repo, tree, path) }));
  const warnings = await checkOut(repo, await Promise.all(back));
  const operation: AbortMergeOperation = { kind: 'abort-merge', head, state, paths };
  await applyAbortMerge(repo, operation);
  repo.work.intend({
    label: `Abort the merge into ${nameOfHead(head)}`,
    warnings,
    carriesFiles: true,
    data: operation,
  });
}

export async function applyAbortMerge(
  repo: Repository,
  { head, state, paths }: AbortMergeOperation,
  approval?: Approval,
): Promise<void> {
  if (!isSameMerge(await readMergeState(repo), state)) throw changedMeanwhile('The merge was ended');
  const tree = await treeOf(repo, (await requireHead(repo, head, approval)).oid);
  const updates = paths.map(async (path) => [path, await fileAt(repo, tree, path)] as const);
  await updateIndex(repo, new Map(await Promise.all(updates)));
  await writeMergeState(repo, null);
  approval?.notes.push('The merge was aborted.');
}

async function requireHead(repo: Repository, drafted: Head, approval?: Approval): Promise<Head> {
  const head = await requireBranch(repo, drafted.ref);
  if (head.oid !== actual(approval, drafted.oid)) throw changedMeanwhile(`${nameOfHead(head)} got another commit`);
  return head;
}
