// What one conversation can ask of the executor: to run its calls on its Draft.
import { type ChangeSet, tidy } from '../core/change';
import { mapParallel } from '../core/parallel';
import { isInGit, type Path } from '../core/path';
import type { Intent, Rebased } from '../core/proposal';
import type { CallHost } from '../core/question';
import { outsideGit } from '../core/review/items';
import type { Catalogue, PreparedCall, RunOptions, Sighting } from '../core/tool';
import type { Executor, ToolSet } from '../tools/set';
import type { Draft } from '../workspace/draft';
import { plan, rebase } from '../workspace/writer/plan';
import { attach } from './attachments';
import { branchOf } from './branch';
import { projectMap } from './briefing';
import { Calls } from './calls';
import { prepare } from './prepare';
import { folderRules, topRules } from './rules';

/** Call ids and what the model has seen belong to the handle, so two handles on one Draft share only its files. */
export function createDraftHandle(executor: Executor, sets: readonly ToolSet[], draft: Draft, host: CallHost) {
  const { workspace, registry } = executor;
  const calls = new Calls(executor, sets, draft, host);
  /** False only while the next change on disk is being listened for. */
  let diskChanged = true;

  function awaitChange(): void {
    diskChanged = false;
    const stopListening = workspace.watch.subscribe(() => {
      diskChanged = true;
      stopListening();
    });
  }

  return {
    /** Forgets last turn's answers about secrets, and waits for sets that are still loading their tools. */
    async beginTurn(): Promise<Catalogue> {
      draft.secrets.forgetAnswers();
      await Promise.all(sets.map((set) => set.ready?.()));
      return registry.catalogue();
    },

    prepare: async (raw: { name: string; arguments: unknown }[]) =>
      raw.map((call) => prepare(registry, call.name, call.arguments)),
    run: (callId: string, call: PreparedCall, options: RunOptions) => calls.run(callId, call, options),
    lateRemarks: () => calls.lateRemarks(),
    cancel: (callId: string) => calls.cancel(callId),
    setSightings: (sightings: Sighting[]) => calls.setSightings(sightings),

    instructions: (characters: number) => topRules(workspace, characters),
    folderRules: (paths: Path[], characters: number) => folderRules(workspace, paths, characters),
    projectMap: (characters: number) => projectMap(workspace, sets, characters),
    testCommand: async () => sets.find((set) => set.testCommand)?.testCommand?.(),
    attach: (mention: string, characters: number) =>
      attach({ files: draft.files, registry, calls }, mention, characters),

    /** The conversation owns the Draft; this keeps the tools' view of it the same. */
    updateDraft: (changed: ChangeSet, dropped: readonly Path[], intents: readonly Intent[]) =>
      draft.update(changed, dropped, intents),

    branch: () => branchOf(workspace.disk),

    /** Null if nothing can have changed since the last call. A file in conflict keeps its change as it is. */
    async rebaseDraft(mayBeStale: boolean): Promise<Rebased | null> {
      const { disk, blobs, watch } = workspace;
      if (!mayBeStale && !diskChanged && (await watch.isLive())) return null;
      if (diskChanged) awaitChange();
      const { changes } = draft;
      const rebased = await mapParallel(changes, async (change) =>
        isInGit(change.path) ? change : rebase(change, disk, blobs),
      );
      // The writer's plan has the last word, since it also follows a save to a file that moves.
      const conflicts = rebased.includes(null) ? (await plan(outsideGit(changes), disk, blobs)).conflicts : [];
      const fitted = changes.map((change, at) => rebased[at] ?? change);
      const isSame = fitted.every((change, at) => change === changes[at]);
      return { changes: isSame ? undefined : tidy(fitted), conflicts };
    },
  };
}

export type DraftHandle = ReturnType<typeof createDraftHandle>;
