// git switch and checkout
import { BRANCHES, readRef } from '../database/refs';
import { isRevision, resolveCommit } from '../history/revisions';
import { NO_UPSTREAM, remoteBranchNamed, type SwitchRequest, switchTo } from '../operations/move';
import { pathspec } from '../pathspec';
import { type Arguments, atMost, type Command, type Context, revisionsAndPaths, UsageFailure } from './command';
import { namesSide, restorePaths, restoreSide } from './restore';

async function go(request: SwitchRequest, args: Arguments, { repo, tell }: Context): Promise<void> {
  const said = await switchTo(repo, request);
  for (const line of said.slice(args.has('quiet') ? 1 : 0)) tell(line);
  if (args.has('track')) tell(`warning: ${NO_UPSTREAM}`);
}

/** `--track origin/topic` makes the branch `topic`. */
const namesakeOf = ({ has, words: [start = ''] }: Arguments) =>
  has('track') ? start.replace(/^(refs\/)?(remotes\/)?[^/]+\//, '') : undefined;

export const switchCommand: Command = {
  options: 'create|c|C= detach|d track|t no-track quiet|q',
  changes: true,
  async run(args, context) {
    const [name] = atMost(1, args, 'switch [-c NEW] [BRANCH]');
    const created = args.get('create') ?? namesakeOf(args);
    if (created !== undefined) return go({ name: created, isNew: true, start: name }, args, context);
    if (!name && !args.has('detach')) throw new UsageFailure('git switch needs a branch.');
    return go({ name: name ?? 'HEAD', detach: args.has('detach') }, args, context);
  },
};

export const checkout: Command = {
  options: 'b|B= ours theirs detach track|t no-track quiet|q',
  changes: true,
  async run(args, context) {
    const { repo, folder } = context;
    if (namesSide(args)) return restoreSide(args, context);
    const created = args.get('b') ?? namesakeOf(args);
    if (created !== undefined) {
      return go({ name: created, isNew: true, start: atMost(1, args, 'checkout -b NEW [START]')[0] }, args, context);
    }
    const [word] = args.words;
    if (word && args.words.length === 1 && !args.paths?.length && !args.has('detach')) {
      const isBranch = word === '-' || (await readRef(repo, BRANCHES + word)) || (await remoteBranchNamed(repo, word));
      if (isBranch) return go({ name: word }, args, context);
    }
    // After a revision, a path may be one that only that revision has.
    const isFromRevision = word && !args.paths && (await isRevision(repo, word));
    const parted = isFromRevision ? { ...args, words: [word], paths: args.words.slice(1) } : args;
    const { revisions, paths } = await revisionsAndPaths(parted, context);
    const [revision, extra] = revisions;
    if (extra || (!revision && !paths.length && !args.has('detach')))
      throw new UsageFailure('git checkout needs one branch, or paths.');
    if (!paths.length) {
      return revision === 'HEAD' && !args.has('detach')
        ? 0
        : go({ name: revision ?? 'HEAD', detach: true }, args, context);
    }
    const source = revision ? await resolveCommit(repo, revision) : undefined;
    return restorePaths(context, pathspec(paths, folder), {
      source,
      staged: Boolean(source),
      worktree: true,
      overlay: true,
    });
  },
};
