// git merge, cherry-pick and revert. Only a merge can be left in conflict: the other two then change nothing.
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { short } from '../database/binary';
import { readCommit, subjectOf, treeOf } from '../database/commits';
import { readHead, shortRef } from '../database/refs';
import { diffTrees, SUBMODULE } from '../database/trees';
import { findRef, resolveCommit } from '../history/revisions';
import { nameOfHead } from '../operations/approval';
import { cleanMessage, commit } from '../operations/commit';
import { mergeIn, ONLY_FORWARD } from '../operations/merge';
import { conflictIn, mergeTrees, onYourComputer } from '../operations/merge-trees';
import type { Operation } from '../operations/replay';
import { stage } from '../operations/stage';
import { abortMerge } from '../operations/unfinished-merge';
import { refuseIfBusy, unsupported } from '../repository';
import { checkOut, refuseToLoseWork, stillToApply } from '../worktree/checkout';
import { stagedChanges } from '../worktree/compare';
import { atMost, type Command, type Context, UsageFailure } from './command';
import { reportCommit } from './commit';

const KINDS: Record<string, string> = { heads: 'branch', tags: 'tag', remotes: 'remote-tracking branch' };

/** The commits that they start from must be real: a drafted one may get another content in its review. */
function refuseIfPending({ repo }: Context, verb: string): void {
  const pending = repo.work.intents().find(({ data }) => /^(commit|merge)/.test((data as Operation).kind));
  if (pending)
    throw new Failure('conflict', `"${pending.label}" has not been approved yet. After its review, ${verb} again.`);
}

export const merge: Command = {
  options: 'abort continue ff-only no-ff no-edit message|m= quiet|q',
  changes: true,
  async run(args, context) {
    const { repo, print } = context;
    if (args.has('abort')) return abortMerge(repo);
    if (args.has('continue')) {
      if (repo.unfinished !== 'merge') throw new Failure('invalid', 'There is no merge in progress.');
      return reportCommit(await commit(repo, {}), context);
    }
    const [name] = atMost(1, args, 'merge BRANCH');
    if (!name) throw new UsageFailure('git merge needs a branch.');
    refuseIfPending(context, 'merge');
    const [ref, current] = [await findRef(repo, name), nameOfHead(await readHead(repo))];
    const source = `${KINDS[ref?.split('/')[1] ?? ''] ?? 'commit'} '${shortRef(ref ?? name)}'`;
    const usual = `Merge ${source}${['main', 'master'].includes(current) ? '' : ` into ${current}`}`;
    const isOnlyForward = args.has('ff-only') || (repo.config.get('merge.ff') === 'only' && !args.has('no-ff'));
    const { said, hasConflicts } = await mergeIn(repo, {
      theirs: await resolveCommit(repo, name),
      name,
      command: `merge ${name}`,
      message: cleanMessage(args.all('message').join('\n\n') || usual).trimEnd(),
      whyOnlyForward: isOnlyForward ? ONLY_FORWARD : undefined,
      noForward: !isOnlyForward && (args.has('no-ff') || repo.config.flag('merge.ff') === false),
    });
    if (hasConflicts || !args.has('quiet')) print(`${said}\n`);
    return hasConflicts ? 1 : 0;
  },
};

const picking = (verb: 'cherry-pick' | 'revert'): Command => ({
  options: 'no-edit no-commit|n',
  changes: true,
  async run(args, context) {
    const { repo, tell } = context;
    const [name] = atMost(1, args, `${verb} COMMIT`);
    if (!name) throw new UsageFailure(`git ${verb} needs a commit.`);
    refuseIfPending(context, verb);
    await refuseIfBusy(repo);
    const picked = await readCommit(repo, await resolveCommit(repo, name));
    if (picked.parents.length > 1) throw unsupported(`git ${verb} of a merge`);
    const staged = someOf((await stagedChanges(repo)).map(({ path }) => path));
    if (staged) throw new Failure('conflict', `Changes to ${staged} are staged. Commit or unstage them first.`);
    const [before, ours] = [await treeOf(repo, picked.parents[0]), await treeOf(repo, (await readHead(repo)).oid)];
    const [base, theirs] = verb === 'revert' ? [picked.tree, before] : [before, picked.tree];
    const command = `${verb} ${name}`;
    const { tree, conflicts } = await mergeTrees(repo, { base, ours, theirs, name, command });
    if (conflicts.size) throw conflictIn(conflicts.keys(), onYourComputer(command));
    const differences = await stillToApply(repo, await diffTrees(repo, ours, tree));
    if (!differences.length) throw new Failure('conflict', `To ${verb} ${short(picked.oid)} would change nothing.`);
    if (differences.some(({ from, to }) => from?.mode === SUBMODULE || to?.mode === SUBMODULE))
      throw unsupported('changing a submodule');
    await refuseToLoseWork(repo, differences);
    for (const warning of await checkOut(repo, differences)) tell(`warning: ${warning}`);
    const wanted = differences.map(({ path, to }) => (to ? { path, file: path, mode: to.mode } : { path }));
    await stage(repo, wanted, { drafted: true });
    if (args.has('no-commit')) return;
    const reverting = `Revert "${subjectOf(picked.message)}"\n\nThis reverts commit ${picked.oid}.`;
    const request = verb === 'revert' ? { message: reverting } : { message: picked.message, author: picked.author };
    await reportCommit(await commit(repo, request), context);
  },
});

export const [cherryPick, revert] = [picking('cherry-pick'), picking('revert')];
