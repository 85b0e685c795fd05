// The inverse of whatever an approval did to refs, HEAD and the index. It applies only while they are where it left them.
import { Failure } from '../../../core/failure';
import { type Oid, short } from '../database/binary';
import { refuseIfLocked } from '../database/dot-git';
import { isSameMerge, readMergeState, writeMergeState } from '../database/merge-state';
import { type Head, moveHead, readHead, readRef, shortRef, updateRef } from '../database/refs';
import { type Restaging, readIndex, stagedAt, updateIndex } from '../database/staging';
import { SUBMODULE, sameVersion } from '../database/trees';
import type { MergeMove, RefMove, Repository } from '../repository';
import { type Approval, nameOfHead } from './approval';

export type UndoOperation = {
  kind: 'undo';
  head: { from: Head; to: Head };
  refs: RefMove[];
  index: Restaging[];
  merge?: MergeMove;
};

/** Null if nothing was changed since HEAD was `before`. */
export async function inverseOf(repo: Repository, before: Head): Promise<UndoOperation | null> {
  const swap = <T extends { from: unknown; to: unknown }>(one: T): T => ({ ...one, from: one.to, to: one.from });
  const head = { from: await readHead(repo), to: before };
  const refs = [...repo.journal.refs.values()].filter(
    ({ ref, from, to }) => ref.startsWith('refs/heads/') && from !== to,
  );
  const index = [...repo.journal.index.values()]
    .filter(({ from, to, fromSides, toSides }) => !sameVersion(from, to) || Boolean(fromSides) !== Boolean(toSides))
    .map((one) => ({ ...swap(one), fromSides: one.toSides, toSides: one.fromSides }));
  const { merge: moved = { from: await readMergeState(repo), to: await readMergeState(repo) } } = repo.journal;
  const isMergeAsBefore = isSameMerge(moved.from, moved.to);
  if (!refs.length && !index.length && isMergeAsBefore && sameHead(head.from, head.to)) return null;
  return { kind: 'undo', head, refs: refs.map(swap), index, merge: swap(moved) };
}

const sameHead = (a: Head, b: Head) => a.ref === b.ref && a.oid === b.oid;

export async function applyUndo(repo: Repository, operation: UndoOperation, approval: Approval): Promise<void> {
  const { head, refs, merge } = operation;
  const obstacle = await obstacleTo(repo, operation);
  if (obstacle)
    throw new Failure('conflict', `This can no longer be taken back, because ${obstacle}. Nothing was changed.`);
  await refuseIfLocked(repo.files, 'index');
  const { index } = await readIndex(repo);
  const untouched = operation.index.filter(({ path, from }) => sameVersion(stagedAt(index, path), from));
  await updateIndex(repo, new Map(untouched.map(({ path, to, toSides }) => [path, toSides ?? to])));
  if (merge && !isSameMerge(merge.from, merge.to)) await writeMergeState(repo, merge.to);
  const reason = 'reset: undo or redo in Lathe';
  for (const { ref, to } of refs) if (to) await updateRef(repo, ref, to, reason);
  if (head.from.ref !== head.to.ref || (!head.to.ref && head.from.oid !== head.to.oid)) await moveHead(repo, head.to);
  for (const { ref, to } of refs) if (!to) await updateRef(repo, ref, null, reason);
  const now = await readHead(repo);
  approval.notes.push(`Git is on ${nameOfHead(now)}${now.oid ? ` at ${short(now.oid)}` : ''}.`);
}

async function obstacleTo(repo: Repository, { head, refs, index, merge }: UndoOperation): Promise<string | undefined> {
  if (repo.unfinished && !merge?.from) return `a ${repo.unfinished} is in progress`;
  if (!isSameMerge(await readMergeState(repo), merge?.from)) return 'the merge has been ended';
  const { index: staging } = await readIndex(repo);
  const resolved = index.find(({ path, fromSides }) => fromSides && !staging.paths.get(path)?.stage);
  if (resolved) return `the conflict in ${resolved.path} has been resolved`;
  const now = await readHead(repo);
  const concernsHead =
    index.length || merge?.to || !sameHead(head.from, head.to) || refs.some(({ ref }) => ref === now.ref);
  if (concernsHead && now.ref !== head.from.ref) return `the branch was switched to ${nameOfHead(now)}`;
  if (concernsHead && now.oid !== head.from.oid) return `${nameOfHead(now)} has moved`;
  const expected = new Map(concernsHead && head.to.ref ? [[head.to.ref, head.to.oid]] : []);
  for (const { ref, from } of refs) expected.set(ref, from);
  for (const [ref, oid] of expected) if ((await readRef(repo, ref)) !== oid) return `${shortRef(ref)} has moved`;
  const staged = index.map(({ to }) => (to?.mode === SUBMODULE ? null : to?.oid));
  const needed = [head.to.oid, ...refs.map(({ to }) => to), ...staged].filter((oid): oid is Oid => Boolean(oid));
  for (const oid of needed) if (!(await repo.objects.has(oid))) return 'git has pruned what it needs';
  return undefined;
}
