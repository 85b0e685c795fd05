// Commits. What is committed is what the review named, and nothing that was staged after it.
import { Failure } from '../../../core/failure';
import { plural, someOf } from '../../../core/format';
import { mapParallel } from '../../../core/parallel';
import { type Oid, short } from '../database/binary';
import { readCommit, type Signature, signNow, subjectOf, treeOf, writeCommit } from '../database/commits';
import { inGit, listIfAny, refuseIfLocked } from '../database/dot-git';
import { isSameMerge, type MergeState, messageOf, readMergeState, writeMergeState } from '../database/merge-state';
import { type Head, readHead, updateRef } from '../database/refs';
import { conflictedPaths, isAsDrafted, readIndex, stagedAt } from '../database/staging';
import { type Difference, editTree, fileAt, sameVersion } from '../database/trees';
import { EVERYTHING, type Pathspec } from '../pathspec';
import { type Repository, refuseIfBusy } from '../repository';
import { stagedChanges } from '../worktree/compare';
import { type Approval, actual, changedMeanwhile, nameOfHead, requireBranch } from './approval';
import { authorOf } from './author';
import { secretWarnings } from './stage';

type Draft = {
  head: Head;
  differences: Difference[];
  message: string;
  author: Signature;
  committer: Signature;
  amend?: boolean;
  allowEmpty?: boolean;
  /** The merge that it ends. */
  merge?: MergeState | null;
};

/** `oid` is the name that it had in the draft. */
export type CommitOperation = Draft & { kind: 'commit'; oid: Oid | null };

export type CommitRequest = {
  message?: string;
  only?: Pathspec;
  author?: Signature;
  amend?: boolean;
  allowEmpty?: boolean;
};

export const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

export async function hookWarnings({ files, config }: Repository, hooks: readonly string[]): Promise<string[]> {
  const elsewhere = config.get('core.hookspath');
  if (elsewhere) return [`The hooks in ${elsewhere} will not run.`];
  const present = (await listIfAny(files, inGit('hooks')))
    .map(({ name }) => name)
    .filter((name) => hooks.includes(name));
  return present.length ? [`These hooks will not run: ${present.sort().join(', ')}.`] : [];
}

export const signingWarnings = ({ config }: Repository): string[] =>
  config.flag('commit.gpgsign') ? ['commit.gpgsign is set, but this commit will not be signed.'] : [];

export function cleanMessage(message: string): string {
  const lines = message.toWellFormed().replaceAll('\0', '').split('\n');
  const clean = lines
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
  if (!clean) throw new Failure('invalid', 'The commit message is empty. Say what the change does.');
  return `${clean}\n`;
}

export async function commit(repo: Repository, request: CommitRequest) {
  const { only = EVERYTHING, amend, allowEmpty } = request;
  await refuseIfBusy(repo, amend ? undefined : 'unless merging');
  const merge = await readMergeState(repo);
  if (merge && request.only) throw new Failure('invalid', 'A merge is committed whole. Name no paths.');
  const head = await readHead(repo);
  if (amend && !head.oid) throw new Failure('invalid', 'There is no commit to amend.');
  const amended = amend && head.oid ? await readCommit(repo, head.oid) : undefined;
  const message = cleanMessage(request.message ?? amended?.message ?? (merge ? messageOf(merge) : ''));
  const differences = (await stagedChanges(repo)).filter(({ path }) => only.matches(path));
  if (!differences.length && !amend && !allowEmpty && !merge) {
    throw new Failure(
      'invalid',
      'There is nothing to commit: no changes are staged. Stage them first, as with "git add".',
    );
  }
  const committer = signNow(await authorOf(repo));
  const author = request.author ?? amended?.author ?? committer;
  const draft = { head, differences, message, author, committer, amend, allowEmpty, merge };
  const oid = await applyCommit(repo, { ...draft, kind: 'commit', oid: null });
  const operation: CommitOperation = { ...draft, kind: 'commit', oid };
  const warnings = [
    ...secretWarnings(repo, differences),
    ...(await hookWarnings(repo, COMMIT_HOOKS)),
    ...signingWarnings(repo),
  ];
  if (!head.ref) warnings.push('HEAD is detached, so this commit will be on no branch.');
  const files = plural(differences.length, 'file');
  const names = differences.length
    ? ` (${someOf(
        differences.map(({ path }) => path),
        10,
      )})`
    : '';
  const whole = message.trim().split('\n\n').map(subjectOf).join(' ¶ ');
  const by = request.author ? `, as ${author.name} <${author.email}>` : '';
  const verb = amended ? `Amend ${short(amended.oid)} with` : merge ? 'Commit the merge, with' : 'Commit';
  const label = `${verb} ${files}: ${whole}${names}${by}`;
  repo.work.intend({ label, warnings, data: operation });
  return { oid: oid as Oid, head, differences, message, warnings };
}

/** Returns the new commit, or the old one if nothing was left to commit. */
export async function applyCommit(
  repo: Repository,
  operation: CommitOperation,
  approval?: Approval,
): Promise<Oid | null> {
  const { message, author, committer, amend, merge } = operation;
  await refuseIfLocked(repo.files, 'index');
  const head = await requireBranch(repo, operation.head.ref);
  const hasMoved = head.oid !== actual(approval, operation.head.oid);
  if (!isSameMerge(await readMergeState(repo), merge)) throw changedMeanwhile('A merge was begun or ended');
  if (hasMoved && (amend || merge)) throw changedMeanwhile(`${nameOfHead(head)} got another commit`);
  const base = await treeOf(repo, head.oid);
  const { index } = await readIndex(repo);
  const unmerged = someOf(conflictedPaths(index));
  if (unmerged)
    throw new Failure('conflict', `These are still in conflict: ${unmerged}. Resolve and stage them first.`);
  // A conflict that was drafted to end as ours is no difference, but its review may have made it one.
  const resolved = merge ? repo.journal.index.values() : [];
  const named = new Map([...resolved, ...operation.differences].map((one) => [one.path, one]));
  const found = await mapParallel([...named.values()], async ({ path, to }) => {
    const [committed, staged] = [await fileAt(repo, base, path), stagedAt(index, path)];
    if (sameVersion(committed, staged)) return [];
    if (!isAsDrafted(repo, index, path, to)) throw changedMeanwhile(`Another version of ${path} was staged`);
    return [{ path, to: staged }];
  });
  const edits = found.flat();
  let { oid } = head;
  if (edits.length || amend || operation.allowEmpty || merge) {
    const parents = amend && oid ? (await readCommit(repo, oid)).parents : oid ? [oid, ...(merge?.heads ?? [])] : [];
    oid = await writeCommit(repo, { tree: await editTree(repo, base, edits), parents, author, committer, message });
    if (merge) await writeMergeState(repo, null);
    const kind = amend ? 'commit (amend)' : merge ? 'commit (merge)' : head.oid ? 'commit' : 'commit (initial)';
    await updateRef(repo, head.ref ?? 'HEAD', oid, `${kind}: ${message.split('\n', 1)[0]}`);
    approval?.notes.push(
      `Committed ${short(oid)} on ${nameOfHead(head)} (${plural(edits.length, 'file')}): ${subjectOf(message)}`,
    );
  } else
    approval?.notes.push(
      `No commit was made for "${subjectOf(message)}": its changes were rejected, or are already committed.`,
    );
  if (approval && operation.oid) {
    approval.commits.set(operation.oid, oid);
    approval.rebased ||= hasMoved;
  }
  return oid;
}
