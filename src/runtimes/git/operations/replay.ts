// Carries out approved intents on the disk as it is now, with the approved bytes.
import type { ChangeSet } from '../../../core/change';
import { Failure } from '../../../core/failure';
import type { Intent } from '../../../core/proposal';
import type { Work } from '../../../workspace/workspace';
import { readHead } from '../database/refs';
import { openRepository, type Repository, refuseIfBusy } from '../repository';
import type { Approval } from './approval';
import { applyRef, type RefOperation } from './branch';
import { applyCommit, type CommitOperation } from './commit';
import { applyCommitApproved, type CommitApprovedOperation } from './commit-approved';
import { applyMerge, type MergeOperation } from './merge';
import { mergeTrees } from './merge-trees';
import { applyMove, type MoveOperation } from './move';
import { applyReceived, type ReceivedOperation } from './received';
import { applyStage, type StageOperation } from './stage';
import { applyUndo, inverseOf, type UndoOperation } from './undo';
import {
  type AbortMergeOperation,
  applyAbortMerge,
  applyBeginMerge,
  type BeginMergeOperation,
} from './unfinished-merge';
import { applyUnstage, type UnstageOperation } from './unstage';

/** The `data` of git's intents. They are stored, so their shapes may only grow. With `final`, one has no inverse. */
export type Operation =
  | StageOperation
  | UnstageOperation
  | CommitOperation
  | CommitApprovedOperation
  | RefOperation
  | MoveOperation
  | MergeOperation
  | BeginMergeOperation
  | AbortMergeOperation
  | ReceivedOperation
  | UndoOperation;

export async function replay(
  intents: readonly Intent[],
  work: Work,
  changes: ChangeSet,
  proposed: ChangeSet,
): Promise<{ notes: string[]; inverse: Intent[] }> {
  const repo = await openRepository(work);
  const before = await readHead(repo);
  const approval: Approval = {
    proposed: new Map(proposed.map(({ path, after }) => [path, after])),
    approved: new Set(changes.map(({ path }) => path)),
    commits: new Map(),
    rebased: false,
    notes: [],
  };
  const operations = intents.map(({ data }) => data as Operation & { final?: boolean });
  for (const operation of operations) {
    if (['stage', 'unstage', 'commit'].includes(operation.kind)) await refuseIfBusy(repo, 'unless merging');
    if (['move', 'merge'].includes(operation.kind)) await refuseIfBusy(repo);
    await apply(repo, operation, approval, changes);
  }
  const carriesFiles = intents.some((intent) => intent.carriesFiles);
  const data = operations.every(({ final }) => final) ? null : await inverseOf(repo, before);
  const done = intents.map(({ label }) => label).join('; ');
  const label = done.startsWith('Undo: ') ? done.slice('Undo: '.length) : `Undo: ${done}`;
  return { notes: approval.notes, inverse: data ? [{ label, carriesFiles, data }] : [] };
}

async function apply(repo: Repository, operation: Operation, approval: Approval, changes: ChangeSet): Promise<unknown> {
  switch (operation.kind) {
    case 'stage':
      return applyStage(repo, operation, approval);
    case 'unstage':
      return applyUnstage(repo, operation, approval);
    case 'commit':
      return applyCommit(repo, operation, approval);
    case 'commit-approved':
      return applyCommitApproved(repo, operation, approval, changes);
    case 'ref':
      return applyRef(repo, operation, approval);
    case 'move':
      return applyMove(repo, operation, approval);
    case 'merge':
      return applyMerge(repo, operation, approval);
    case 'begin-merge':
      return applyBeginMerge(repo, operation, await mergeTrees(repo, operation.trees), approval);
    case 'abort-merge':
      return applyAbortMerge(repo, operation, approval);
    case 'received':
      return applyReceived(repo, operation);
    case 'undo':
      return applyUndo(repo, operation, approval);
    default:
      operation satisfies never;
      throw new Failure('invalid', 'This git step was drafted by a newer Lathe. Reject it, and ask for it again.');
  }
}
