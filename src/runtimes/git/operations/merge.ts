// Brings another commit into the current branch, by a fast-forward or a merge.
import { Failure } from '../../../core/failure';
import { plural, someOf } from '../../../core/format';
import { type Oid, short } from '../database/binary';
import { type Signature, signNow, subjectOf, treeOf, writeCommit } from '../database/commits';
import { type Head, readHead } from '../database/refs';
import { mergeBases, range } from '../history/walk';
import { type Repository, refuseIfBusy, unsupported } from '../repository';
import { letterOf } from '../status';
import { type Approval, nameOfHead } from './approval';
import { authorOf } from './author';
import { hookWarnings, signingWarnings } from './commit';
import { conflictIn, mergeTrees, onYourComputer, type Trees } from './merge-trees';
import { applyMove, type MoveOperation, move } from './move';
import { beginMerge } from './unfinished-merge';

/** `command` is as in `merge topic`. Without one, it is a pull. */
export type MergeOperation = {
  kind: 'merge';
  head: Head;
  theirs: Oid;
  base: Oid;
  message: string;
  author: Signature;
  command?: string;
};

export type MergeRequest = {
  theirs: Oid;
  name: string;
  command: string;
  message: string;
  whyOnlyForward?: string;
  noForward?: boolean;
};

export const ONLY_FORWARD = 'only a fast-forward is allowed. Nothing was changed.';

/** `said` is what to tell the person. A conflict leaves a merge in progress, but makes a pull fail with nothing changed. */
export async function mergeIn(
  repo: Repository,
  request: MergeRequest,
): Promise<{ said: string; hasConflicts?: boolean }> {
  const { theirs, name, command, message, whyOnlyForward, noForward } = request;
  await refuseIfBusy(repo);
  const head = await readHead(repo);
  const incoming = await range(repo, [theirs], head.oid ? [head.oid] : []);
  if (!incoming.length) return { said: 'Already up to date.' };
  const [base, another] = head.oid ? await mergeBases(repo, head.oid, theirs) : [];
  const isForward = !head.oid || (base === head.oid && !noForward);
  let data: MoveOperation | MergeOperation;
  if (isForward)
    data = { kind: 'move', from: head, to: { ref: head.ref, oid: theirs }, reason: `${command}: Fast-forward` };
  else {
    if (whyOnlyForward)
      throw new Failure('conflict', `${nameOfHead(head)} and ${name} have diverged, and ${whyOnlyForward}`);
    if (!base)
      throw new Failure('conflict', `${nameOfHead(head)} and ${name} have unrelated histories. Nothing was changed.`);
    if (another) throw unsupported('merging histories that have several merge bases');
    const trees = await treesOf(repo, { base, head, theirs }, name, command);
    const merged = await mergeTrees(repo, trees);
    if (merged.conflicts.size && command === 'pull')
      throw conflictIn(merged.conflicts.keys(), `To resolve it here, run "git merge ${name}".`);
    if (merged.conflicts.size) {
      const state = { heads: [theirs], message: `${message}\n` };
      return { said: await beginMerge(repo, { kind: 'begin-merge', head, state, trees }, merged), hasConflicts: true };
    }
    data = {
      kind: 'merge',
      head,
      theirs,
      base,
      command,
      message: `${message}\n`,
      author: signNow(await authorOf(repo)),
    };
  }
  const { differences, warnings } = await move(repo, data.kind === 'merge' ? await mergeCommit(repo, data) : data);
  warnings.push(
    ...(await hookWarnings(repo, isForward ? ['post-merge'] : ['pre-merge-commit', 'commit-msg', 'post-merge'])),
  );
  if (!isForward) warnings.push(...signingWarnings(repo));
  const commits = someOf(incoming.map((commit) => `${short(commit.oid)} ${subjectOf(commit.message)}`));
  const label = `${isForward ? 'Fast-forward' : 'Merge'} ${plural(incoming.length, 'commit')} from ${name}: ${commits}`;
  repo.work.intend({ label, warnings, carriesFiles: differences.length > 0, data });
  const files = differences.map((delta) => `${letterOf(delta)}\t${delta.path}`);
  return { said: [label, ...warnings.map((warning) => `warning: ${warning}`), ...files].join('\n') };
}

export const applyMerge = async (repo: Repository, operation: MergeOperation, approval: Approval): Promise<void> =>
  applyMove(repo, await mergeCommit(repo, operation), approval);

async function treesOf(
  repo: Repository,
  commits: Pick<MergeOperation, 'base' | 'head' | 'theirs'>,
  name: string,
  command: string,
): Promise<Trees> {
  const [base, ours] = [await treeOf(repo, commits.base), await treeOf(repo, commits.head.oid)];
  return { base, ours, theirs: await treeOf(repo, commits.theirs), name, command };
}

/** Writes the merge commit, and returns the move to it. */
async function mergeCommit(
  repo: Repository,
  { head, theirs, base, message, author, command = 'pull' }: MergeOperation,
): Promise<MoveOperation> {
  const { tree, conflicts } = await mergeTrees(repo, await treesOf(repo, { base, head, theirs }, theirs, command));
  if (conflicts.size) throw conflictIn(conflicts.keys(), onYourComputer(command));
  const oid = await writeCommit(repo, { tree, parents: [head.oid as Oid, theirs], author, committer: author, message });
  return { kind: 'move', from: head, to: { ref: head.ref, oid }, reason: `${command}: Merge made by Lathe.` };
}
