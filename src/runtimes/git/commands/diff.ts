// git diff
import { someOf } from '../../../core/format';
import { mapParallel } from '../../../core/parallel';
import type { Path } from '../../../core/path';
import { byPath, type Oid } from '../database/binary';
import { treeOf } from '../database/commits';
import { EMPTY_TREE } from '../database/objects';
import { readHead } from '../database/refs';
import { conflictedPaths, type Index, readIndex, sidesAt } from '../database/staging';
import { diffTrees, sameVersion } from '../database/trees';
import { resolveCommit, splitRange } from '../history/revisions';
import { mergeBases } from '../history/walk';
import { formatFlaws } from '../output/flaws';
import { quoted } from '../output/names';
import { pathspec } from '../pathspec';
import type { Repository } from '../repository';
import { diffIndex, diffWorkingTree } from '../worktree/compare';
import { type Delta, scan } from '../worktree/scan';
import { workingVersion } from '../worktree/working-file';
import { type Arguments, type Command, revisionsAndPaths, UsageFailure } from './command';
import { DIFF_OPTIONS, formatDiff, selectDifferences } from './differences';

export const diff: Command = {
  options: `${DIFF_OPTIONS} cached|staged merge-base check quiet exit-code`,
  async run(args, context) {
    const { repo, folder, print, tell } = context;
    const { revisions, paths } = await revisionsAndPaths(args, context);
    const spec = pathspec(paths, folder);
    const { index } = await readIndex(repo);
    const betweenCommits = revisions[1] || splitRange(revisions[0] ?? '');
    const conflicts = betweenCommits ? [] : conflictedPaths(index).filter(spec.matches);
    if (args.get('diff-filter') === 'U' && args.has('name-only'))
      return print(conflicts.map((path) => (args.has('z') ? `${path}\0` : `${quoted(repo, path)}\n`)).join(''));
    const showsConflicts = !args.has('cached') && [undefined, 'HEAD'].includes(revisions[0]);
    const fate = showsConflicts ? 'are compared with our side' : 'are left out';
    if (conflicts.length) tell(`warning: These are in conflict, and ${fate}: ${someOf(conflicts, 20)}.`);
    const resolutions = showsConflicts ? await resolutionsOf(repo, index, conflicts) : [];
    const all = [...(await compare(repo, revisions, args)), ...resolutions].sort(byPath);
    const patches = async () => (await selectDifferences(repo, all, spec, args)).patches();
    if (args.has('check')) {
      const flaws = (await patches()).map(formatFlaws).join('');
      print(flaws);
      return flaws ? 2 : 0;
    }
    if (!args.has('quiet')) print(await formatDiff(repo, all, spec, args));
    return Number((args.has('quiet') || args.has('exit-code')) && (await patches()).length > 0);
  },
};

async function compare(repo: Repository, revisions: readonly string[], args: Arguments): Promise<readonly Delta[]> {
  const staged = args.has('cached');
  const [first, second] = revisions;
  const ends = first && !second ? splitRange(first) : undefined;
  if (revisions.length > (staged ? 1 : 2) || (staged && ends))
    throw new UsageFailure('too many revisions for git diff.');
  const [left, right] = ends ? [ends.left, ends.right] : [first, second];
  if (!left) {
    if (staged) return diffIndex(repo, await treeOf(repo, (await readHead(repo)).oid));
    return (await scan(repo, { untracked: 'no' })).changed;
  }
  const start = ends?.symmetric || args.has('merge-base') ? await baseOf(repo, left, right ?? 'HEAD') : left;
  // No other tree can be named: one from inside a commit would hide the paths by which secret files are known.
  const treeAt = async (name: string) => (name === EMPTY_TREE ? name : treeOf(repo, await resolveCommit(repo, name)));
  if (!right) return (staged ? diffIndex : diffWorkingTree)(repo, await treeAt(start));
  return diffTrees(repo, await treeAt(start), await treeAt(right));
}

/** From our side of each conflict to its working file, as `git diff --ours` has it. */
async function resolutionsOf(repo: Repository, index: Index, paths: Path[]): Promise<Delta[]> {
  const deltas = await mapParallel(paths, async (path): Promise<Delta> => {
    const from = sidesAt(index, path)?.[1] ?? null;
    const found = await repo.files.stat(path);
    if (found?.kind !== 'file') return { path, from, to: null };
    return { path, from, file: path, to: await workingVersion(repo, path, found.size, from) };
  });
  return deltas.filter(({ from, to }) => !sameVersion(from, to));
}

async function baseOf(repo: Repository, left: string, right: string): Promise<Oid> {
  const [base] = await mergeBases(repo, await resolveCommit(repo, left), await resolveCommit(repo, right));
  if (!base) throw new UsageFailure(`${left} and ${right} have no merge base.`);
  return base;
}
