// The git tools, and git's part in carrying out an approval.
import { touchesFile } from '../../core/change';
import { hostOf } from '../../runtimes/git/host';
import { beginWork } from '../../workspace/workspace';
import type { Executor, ToolSet } from '../set';
import { gitBranch } from './git-branch';
import { gitCommit } from './git-commit';
import { gitDiff } from './git-diff';
import { gitLog } from './git-log';
import { gitPull, gitPush } from './git-remote';
import { gitStage } from './git-stage';
import { gitStatus } from './git-status';
import { DISCARDING, startPanel } from './panel';

export function gitSet(executor: Executor) {
  const { workspace } = executor;
  return {
    name: 'git',
    summary: 'status, diffs, commits, branches, push and pull',
    tools: [gitStatus, gitDiff, gitLog, gitStage, gitCommit, gitBranch, gitPush, gitPull],
    api: startPanel(executor),

    async onApproval(changes, description, intents) {
      if (!hostOf(workspace).settings.commitEachApproval) return [];
      // An approval that commits, switches, pulls or discards has said for itself what is to happen in git.
      if (!changes.some(touchesFile) || intents.some(({ quiet }) => !quiet) || description === DISCARDING) return [];
      const { commitApprovedIntent } = await import('../../runtimes/git/operations/commit-approved');
      return commitApprovedIntent(beginWork(workspace), description);
    },

    replay: async (intents, work, changes, proposed) =>
      (await import('../../runtimes/git/operations/replay')).replay(intents, work, changes, proposed),
  } satisfies ToolSet;
}
