// All that the page can ask of the executor for one folder.

import type { ChangeSet } from '../core/change';
import { type Path, ROOT } from '../core/path';
import type { Finding, Proposal } from '../core/proposal';
import type { CallHost } from '../core/question';
import { outsideGit } from '../core/review/items';
import type { Purpose } from '../core/review/outcome';
import type { Decision, Item } from '../core/review/review';
import { Registry } from '../tools/registry';
import type { Executor } from '../tools/set';
import { Draft } from '../workspace/draft';
import { withChanges } from '../workspace/overlay';
import { changedOnDisk, describe, detail, resolve, smallDiff, summarize } from '../workspace/review';
import type { Workspace } from '../workspace/workspace';
import type { Disk } from '../workspace/writer/disk';
import { plan } from '../workspace/writer/plan';
import { commands } from './attachments';
import { branchOf } from './branch';
import { createDeciding } from './decide';
import { createDraftHandle, type DraftHandle } from './draft-handle';
import type { Host } from './host';
import { createLanding } from './landing';
import { createSets } from './sets';

/** `recoverWrites` must have ended, since the sets start to read the folder at once. */
export function createExecutor(workspace: Workspace, disk: Disk, host: Host) {
  const { blobs } = workspace;
  const executor: Executor = {
    workspace,
    registry: announcingRegistry(host),
    propose: async (description, proposal, draft) =>
      host.propose(description, { ...proposal, branch: await branchOf(workspace.disk) }, draft?.id),
    writeForPerson: (description, proposal) => host.writeForPerson(description, proposal),
  };
  const { sets, apis } = createSets(executor);
  const landing = createLanding(workspace, disk, sets, (done, total) => host.writeProgress(done, total));
  const drafts = new Map<string, Draft>();

  return {
    sets: apis,

    /** A chat's Draft starts empty. A second handle with the same `chatId` is on the same Draft. */
    openDraft(chatId: string, callHost: CallHost): DraftHandle {
      const draft =
        drafts.get(chatId) ??
        new Draft(workspace, chatId, {
          allow: (permission) => callHost.allow(permission),
          fill: (form) => callHost.fill(form),
        });
      drafts.set(chatId, draft);
      return createDraftHandle(executor, sets, draft, callHost);
    },

    setSecrets: (patterns: string[], moved: Path[]) => workspace.secrets.configure(patterns, moved),
    commands: () => commands(workspace),

    /** Where the watch is not live, anything may have changed while the window was not in front. */
    async focused(): Promise<void> {
      if (!(await workspace.watch.isLive())) workspace.watch.report([ROOT]);
    },

    /** The changes as a decision would leave them. It has no effect. */
    select: async (changes: ChangeSet, decision: Decision) => (await resolve(changes, decision, workspace)).changes,
    summarize: (changes: ChangeSet) => summarize(changes, blobs, apis.runner.isConnected(), workspace.disk),
    detail: (item: Item) => detail(item, blobs, workspace.disk),
    describe: (changes: ChangeSet) => describe(changes, workspace),
    conflictsIn: async (changes: ChangeSet) => (await plan(outsideGit(changes), workspace.disk, blobs)).conflicts,
    changedOnDisk: (changes: ChangeSet) => changedOnDisk(changes, workspace),
    smallDiff: (changes: ChangeSet) => smallDiff(changes, blobs, workspace.disk),

    /** The names of the sets that can check a review. Each is asked by itself, so a slow one holds up no other. */
    inspectors: () => sets.filter((set) => set.inspect).map((set) => set.name),

    async inspect(name: string, all: ChangeSet, chatId = ''): Promise<Finding[]> {
      const changes = outsideGit(all);
      const after = withChanges(workspace.disk, changes, blobs);
      const comparison = { changes, before: workspace.disk, after, touched: after.paths };
      return (await sets.find((set) => set.name === name)?.inspect?.(comparison, drafts.get(chatId))) ?? [];
    },

    ...createDeciding({ workspace, sets, landing, drafts }),

    /** For what needs no review: an undo, or something that the person has just seen and done themselves. */
    write: (proposals: Proposal[], purpose: Purpose) => landing.write(proposals, purpose),
  };
}

export type ExecutorApi = ReturnType<typeof createExecutor>;

/** Many tools may be registered in one go; the page hears of them once. */
function announcingRegistry(host: Host): Registry {
  let isDue = false;
  const registry = new Registry(() => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      host.toolsChanged(registry.catalogue());
    });
  });
  return registry;
}
