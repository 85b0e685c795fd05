// What the Git panel shows, as plain data.
import { type Bytes, type Hash, hashOf, utf8 } from '../../core/bytes';
import type { Change, ChangeSet, Entry } from '../../core/change';
import { Failure } from '../../core/failure';
import { mapParallel } from '../../core/parallel';
import type { Path } from '../../core/path';
import type { Work } from '../../workspace/workspace';
import { caveatsOf } from './commands/status';
import { NO_OID, type Oid, short } from './database/binary';
import { readCommit, subjectOf, treeOf } from './database/commits';
import { messageOf, readMergeState } from './database/merge-state';
import { BRANCHES, listRefs, readRef, shortRef } from './database/refs';
import { diffTrees, SUBMODULE } from './database/trees';
import { contentOf, withRenames } from './history/renames';
import { type Tracking, trackingOf, trackingRef } from './history/upstream';
import { ancestry } from './history/walk';
import { COMMIT_HOOKS, hookWarnings, signingWarnings } from './operations/commit';
import { secretWarnings } from './operations/stage';
import { exactly } from './pathspec';
import { defaultRemote } from './remote/address';
import { openRepository, type Repository } from './repository';
import { letterOf, statusOf } from './status';
import type { Delta } from './worktree/scan';
import { workingVersion } from './worktree/working-file';

export type ChangedFile = {
  path: Path;
  renamedFrom?: Path;
  state: 'A' | 'D' | 'M' | 'R' | 'T' | 'untracked' | 'conflict';
};

export type LoggedCommit = { oid: Oid; subject: string; author: string; time: number };

export type Overview = {
  /** The branch, or the short name of a detached commit. */
  place: string;
  branches: string[];
  /** As in `origin/topic`. Only those with no branch of the same name here. */
  remoteBranches: string[];
  hasRemote: boolean;
  tracking: Tracking | null;
  staged: ChangedFile[];
  unstaged: ChangedFile[];
  /** The message that git proposes, while a merge is in progress. */
  mergeMessage?: string;
  warnings: string[];
  commits: LoggedCommit[];
  hasMoreCommits: boolean;
};

const MOST_SHOWN_FILES = 2000;

export async function overviewOf(work: Work, commitCount: number): Promise<Overview> {
  const repo = await openRepository(work);
  const status = await statusOf(repo, { untracked: 'all' });
  const { head, staged } = status;
  const commits: LoggedCommit[] = [];
  for await (const { oid, message, author } of ancestry(repo, head.oid ? [head.oid] : [])) {
    if (commits.push({ oid, subject: subjectOf(message), author: author.name, time: author.time }) > commitCount) break;
  }
  // A branch that was made here has no upstream on record, and goes with the remote's branch of its name.
  const namesake = head.ref && trackingRef(repo, defaultRemote(repo, shortRef(head.ref), false), head.ref);
  const implied = namesake && (await readRef(repo, namesake)) ? await trackingOf(repo, namesake, head.oid) : null;
  const ofCommit = [
    ...secretWarnings(repo, staged),
    ...(await hookWarnings(repo, COMMIT_HOOKS)),
    ...signingWarnings(repo),
  ];
  const merge = await readMergeState(repo);
  const branches = [...(await listRefs(repo, BRANCHES)).keys()].map(shortRef);
  const remoteBranches = [...(await listRefs(repo, 'refs/remotes/')).keys()].map(shortRef);
  const known = new Set(['HEAD', ...branches]);
  const row = (delta: Delta) => ({ path: delta.path, renamedFrom: delta.renamedFrom, state: letterOf(delta) });
  return {
    place: head.ref ? shortRef(head.ref) : short(head.oid ?? ''),
    branches,
    remoteBranches: remoteBranches.filter((name) => !known.has(name.slice(name.indexOf('/') + 1))),
    hasRemote: repo.config.subsections('remote').length > 0,
    tracking: status.tracking ?? implied,
    staged: staged.map(row),
    unstaged: [
      ...status.conflicts.map(({ path }) => ({ path, state: 'conflict' as const })),
      ...status.unstaged.map(row),
      ...status.untracked.map((path) => ({ path, state: 'untracked' as const })),
    ],
    mergeMessage: merge ? messageOf(merge) : undefined,
    warnings: [...(await caveatsOf(repo, status)), ...(staged.length ? ofCommit : [])],
    commits: commits.slice(0, commitCount),
    hasMoreCommits: commits.length > commitCount,
  };
}

/** One file's staged or unstaged change, for the viewer. */
export async function changesOfFile(
  work: Work,
  { path, renamedFrom }: ChangedFile,
  staged: boolean,
): Promise<ChangeSet> {
  const repo = await openRepository(work);
  const status = await statusOf(repo, { spec: exactly(renamedFrom ? [renamedFrom, path] : [path]), untracked: 'all' });
  const found = await repo.files.stat(path);
  if (staged || !status.untracked.includes(path) || found?.kind !== 'file') {
    return asChanges(repo, staged ? status.staged : status.unstaged);
  }
  return asChanges(repo, [{ path, file: path, from: null, to: await workingVersion(repo, path, found.size, null) }]);
}

export async function changesOfCommit(work: Work, oid: Oid): Promise<ChangeSet> {
  const repo = await openRepository(work);
  const { tree, parents } = await readCommit(repo, oid);
  return asChanges(repo, await withRenames(repo, await diffTrees(repo, await treeOf(repo, parents[0]), tree)));
}

async function asChanges(repo: Repository, deltas: readonly Delta[]): Promise<ChangeSet> {
  if (deltas.length > MOST_SHOWN_FILES || deltas.some(({ to }) => to?.oid === NO_OID)) {
    throw new Failure('too_large', 'This change is too large to show here. Look at it with git on your computer.');
  }
  const contents = new Map<Hash, Bytes>();
  const entryOf = async (delta: Delta, side: 'from' | 'to'): Promise<Entry> => {
    const version = delta[side];
    if (!version) return null;
    const bytes =
      version.mode === SUBMODULE ? utf8(`Subproject commit ${version.oid}\n`) : await contentOf(repo, delta, side);
    const hash = await hashOf(bytes);
    contents.set(hash, bytes);
    return { hash, size: bytes.length };
  };
  const changes = await mapParallel(deltas, async (delta): Promise<Change[]> => {
    const { path, renamedFrom } = delta;
    const [before, after] = [await entryOf(delta, 'from'), await entryOf(delta, 'to')];
    if (!renamedFrom) return [{ path, before, after }];
    return [
      { path: renamedFrom, before, after: null },
      { path, before: null, after, movedFrom: renamedFrom },
    ];
  });
  await repo.work.workspace.blobs.put(contents);
  return changes.flat();
}
