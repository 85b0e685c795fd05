// What one conversation can ask of the executor: to run its calls on its Draft.
import { type ChangeSet, tidy } from '../core/change';
import { mapParallel } from '../core/parallel';
import { isInGit, type Path } from '../core/path';
import type { Intent } from '../core/proposal';
import type { CallHost } from '../core/question';
import type { Catalogue, PreparedCall, RunOptions, Sighting } from '../core/tool';
import type { Executor, ToolSet } from '../tools/set';
import type { Draft } from '../workspace/draft';
import { rebase } from '../workspace/writer/plan';
import { attach } from './attachments';
import { instructions, projectMap } from './briefing';
import { Calls } from './calls';
import { prepare } from './prepare';

/** Call ids and what the model has seen belong to the handle, so two handles on one Draft share only its files. */
export function createDraftHandle(executor: Executor, sets: readonly ToolSet[], draft: Draft, host: CallHost) {
  const { workspace, registry } = executor;
  const calls = new Calls(executor, sets, draft, host);
  let diskChanged = true;
  workspace.watch.subscribe(() => {
    diskChanged = true;
  });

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

    instructions: (characters: number) => instructions(workspace, characters),
    projectMap: (characters: number) => projectMap(workspace, sets, characters),
    attach: (mention: string, characters: number) =>
      attach({ files: draft.files, registry, calls }, mention, characters),

    /** The conversation owns the Draft; this keeps the tools' view of it the same. */
    updateDraft: (changed: ChangeSet, dropped: readonly Path[], intents: readonly Intent[]) =>
      draft.update(changed, dropped, intents),

    /** The Draft with what others have saved merged in, or null if that changes nothing. Conflicts stay as they are. */
    async rebaseDraft(): Promise<ChangeSet | null> {
      const { disk, blobs, watch } = workspace;
      if (!diskChanged && (await watch.isLive())) return null;
      diskChanged = false;
      const { changes } = draft;
      const fitted = await mapParallel(changes, async (change) =>
        isInGit(change.path) ? change : ((await rebase(change, disk, blobs)) ?? change),
      );
      return fitted.every((change, at) => change === changes[at]) ? null : tidy(fitted);
    },
  };
}

export type DraftHandle = ReturnType<typeof createDraftHandle>;
