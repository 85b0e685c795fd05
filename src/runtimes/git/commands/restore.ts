// git restore and reset
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { type Oid, short } from '../database/binary';
import { readCommit, subjectOf, treeOf } from '../database/commits';
import { readHead } from '../database/refs';
import { conflictedPaths, readIndex, sidesAt } from '../database/staging';
import { filesOf } from '../database/trees';
import { resolveCommit } from '../history/revisions';
import { range } from '../history/walk';
import { nameOfHead } from '../operations/approval';
import { setRef } from '../operations/branch';
import { unstage } from '../operations/unstage';
import { EVERYTHING, type Pathspec, pathspec, requireMatches } from '../pathspec';
import { refuseIfBusy } from '../repository';
import { checkOut } from '../worktree/checkout';
import { diffWorkingTree } from '../worktree/compare';
import { scan } from '../worktree/scan';
import { type Arguments, type Command, type Context, pathsOf, revisionsAndPaths, UsageFailure } from './command';

/** Without `source`, working files come from the index. With `overlay`, files that the source lacks are left alone. */
type Restoring = { source?: Oid | null; staged: boolean; worktree: boolean; overlay?: boolean };

export async function restorePaths(
  { repo, tell }: Context,
  spec: Pathspec,
  { source, staged, worktree, overlay }: Restoring,
) {
  await refuseIfBusy(repo, 'unless merging');
  const tree = source === undefined ? undefined : await treeOf(repo, source);
  const inSource = tree ? await filesOf(repo, tree) : undefined;
  const { index } = await readIndex(repo);
  requireMatches(spec, [...(overlay && inSource ? [] : index.paths.keys()), ...(inSource?.keys() ?? [])]);
  const unmerged = someOf(conflictedPaths(index).filter(spec.matches));
  if (unmerged && worktree)
    throw new Failure('conflict', `These are in conflict: ${unmerged}. Take one side with --ours or --theirs.`);
  const within: Pathspec = {
    ...spec,
    matches: (path) => spec.matches(path) && (!overlay || !inSource || inSource.has(path)),
  };
  const deltas = !worktree
    ? []
    : tree
      ? await diffWorkingTree(repo, tree)
      : (await scan(repo, { spec, untracked: 'no' })).changed;
  const reverted = deltas
    .filter(({ path }) => within.matches(path) && (tree || !index.paths.get(path)?.intentToAdd))
    .map(({ path, from, to }) => ({ path, from: to, to: from }));
  for (const warning of reverted.length ? await checkOut(repo, reverted) : []) tell(`warning: ${warning}`);
  if (staged) await unstage(repo, within, source ?? null);
}

export const namesSide = (args: Arguments): boolean => args.has('ours') || args.has('theirs');

/** Puts one side of each conflict in its working file. The conflict stays until the file is staged. */
export async function restoreSide(args: Arguments, { repo, folder, tell }: Context): Promise<void> {
  const whose = args.has('ours') ? 'our' : 'their';
  const spec = pathspec(pathsOf(args), folder);
  const { index } = await readIndex(repo);
  const paths = pathsOf(args).length ? conflictedPaths(index).filter(spec.matches) : [];
  if (!paths.length) throw new UsageFailure('--ours and --theirs need paths that are in conflict.');
  const differences = paths.map((path) => {
    const to = sidesAt(index, path)?.[whose === 'our' ? 1 : 2];
    if (!to) throw new Failure('not_found', `${path} does not have ${whose} version. To delete it, run "git rm".`);
    return { path, from: to, to };
  });
  for (const warning of await checkOut(repo, differences)) tell(`warning: ${warning}`);
}

export const restore: Command = {
  options: 'staged|S worktree|W source|s= ours theirs quiet|q',
  changes: true,
  async run(args, context) {
    const { repo, folder } = context;
    if (!pathsOf(args).length) throw new UsageFailure('git restore needs the paths to restore.');
    if (namesSide(args)) return restoreSide(args, context);
    const [named, staged] = [args.get('source'), args.has('staged')];
    const source = named ? await resolveCommit(repo, named) : staged ? (await readHead(repo)).oid : undefined;
    await restorePaths(context, pathspec(pathsOf(args), folder), {
      source,
      staged,
      worktree: args.has('worktree') || !staged,
    });
  },
};

export const reset: Command = {
  options: 'soft mixed hard quiet|q',
  changes: true,
  async run(args, context) {
    const { repo, folder, print } = context;
    const { revisions, paths } = await revisionsAndPaths(args, context);
    const [revision = 'HEAD', extra] = revisions;
    if (extra || ['soft', 'mixed', 'hard'].filter(args.has).length > 1)
      throw new UsageFailure('git reset takes one mode and one commit.');
    if (paths.length && (args.has('soft') || args.has('hard')))
      throw new UsageFailure('--soft and --hard take no paths.');
    await refuseIfBusy(repo, paths.length ? 'unless merging' : undefined);
    const head = await readHead(repo);
    const to = revision === 'HEAD' ? head.oid : await resolveCommit(repo, revision);
    if (args.has('hard')) await restorePaths(context, EVERYTHING, { source: to, staged: true, worktree: true });
    else if (!args.has('soft')) await unstage(repo, pathspec(paths, folder), to);
    if (paths.length || !to) return;
    const title = `${short(to)} ${subjectOf((await readCommit(repo, to)).message)}`;
    if (to !== head.oid) {
      const left = head.oid ? await range(repo, [head.oid], [to]) : [];
      const names = someOf(left.map(({ oid, message }) => `${short(oid)} ${subjectOf(message)}`));
      const change = { ref: head.ref ?? 'HEAD', from: head.oid, to, reason: `reset: moving to ${revision}` };
      await setRef(repo, change, {
        label: `Reset ${nameOfHead(head)} to ${title}`,
        warnings: names ? [`These commits will no longer be on it: ${names}.`] : [],
        carriesFiles: args.has('hard'),
      });
    }
    if (args.has('hard') && !args.has('quiet')) print(`HEAD is now at ${title}\n`);
  },
};
