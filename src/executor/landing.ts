// Takes approved proposals to the disk: fits them to it, replays their intents, and hands the sum to the writer.
import { type ChangeSet, compose } from '../core/change';
import { Failure, toFailure } from '../core/failure';
import { someOf } from '../core/format';
import type { Proposal } from '../core/proposal';
import { outsideGit } from '../core/review/items';
import type { Purpose, Receipt, WriteOutcome } from '../core/review/outcome';
import type { Landed } from '../core/review/review';
import type { ToolSet } from '../tools/set';
import { keptRecords } from '../workspace/kept';
import { withChanges } from '../workspace/overlay';
import { beginWork, type Workspace } from '../workspace/workspace';
import type { Disk } from '../workspace/writer/disk';
import { plan } from '../workspace/writer/plan';
import { WriteFailure } from '../workspace/writer/steps';
import { type JournalEntry, type Recovery, recover, writeAll } from '../workspace/writer/writer';

/** `proposed` is given where a review came between. */
export type Approved = Proposal & { proposed?: ChangeSet };

function writerOf(workspace: Workspace, disk: Disk) {
  return {
    target: { reader: workspace.disk, disk, blobs: workspace.blobs },
    journal: keptRecords<JournalEntry<Receipt>>(workspace, 'journal'),
    locked: <T>(work: () => Promise<T>) => navigator.locks.request(`lathe/write/${workspace.id}`, work),
  };
}

/** Settles any write that was cut off. It must end before anything else reads the folder. */
export function recoverWrites(workspace: Workspace, disk: Disk): Promise<Recovery<Receipt>> {
  const { target, journal, locked } = writerOf(workspace, disk);
  return locked(() => recover(target, journal));
}

export function createLanding(
  workspace: Workspace,
  disk: Disk,
  sets: readonly ToolSet[],
  onProgress: (done: number, total: number) => void,
) {
  const { blobs } = workspace;
  const { target, journal, locked } = writerOf(workspace, disk);

  /** One proposal, on the disk as `earlier` will leave it. */
  async function fit({ changes, intents, proposed }: Approved, earlier: ChangeSet): Promise<Landed> {
    const base = withChanges(workspace.disk, earlier, blobs);
    const planned = await plan(outsideGit(changes), base, blobs);
    if (planned.conflicts.length) {
      const message = `${someOf(planned.conflicts)} changed on disk in a way that cannot be merged with this change.`;
      throw new WriteFailure('conflict', message, planned.conflicts);
    }
    const landed = { changes: planned.changes, merged: planned.merged, notes: [], inverse: [] };
    if (!intents.length) return landed;
    const replay = sets.find((set) => set.replay)?.replay;
    if (!replay) throw new Failure('unknown', 'Nothing here can carry out an operation on the repository.');
    const work = beginWork({ ...workspace, disk: withChanges(base, planned.changes, blobs) });
    const replayed = await replay(intents, work, planned.changes, proposed ?? planned.changes);
    return { ...landed, ...replayed, changes: compose(planned.changes, (await work.finish()).changes) };
  }

  async function write(proposals: readonly Approved[], purpose: Purpose): Promise<Receipt> {
    await recover(target, journal);
    const fitted: Landed[] = [];
    let changes: ChangeSet = [];
    for (const proposal of proposals) {
      const one = await fit(proposal, changes);
      fitted.push(one);
      changes = compose(changes, one.changes);
    }
    const id = crypto.randomUUID();
    const landed = fitted.map((one) => ({ ...one, changes: outsideGit(one.changes) }));
    const afterwards = await Promise.all(sets.map((set) => set.beforeWrite?.(changes).catch(() => undefined)));
    try {
      const receipt = await writeAll({ id, changes, onProgress, receipt: { id, purpose, landed } }, target, journal);
      await Promise.allSettled(afterwards.map((finish) => finish?.()));
      return receipt;
    } finally {
      workspace.watch.report(changes.map(({ path }) => path));
    }
  }

  return {
    /** Writes the proposals, one after the other, all or none. */
    async write(proposals: readonly Approved[], purpose: Purpose): Promise<WriteOutcome> {
      try {
        return { ok: true, receipt: await locked(() => write(proposals, purpose)) };
      } catch (error) {
        return { ok: false, failure: toFailure(error), culprits: error instanceof WriteFailure ? error.paths : [] };
      }
    },
  };
}

export type Landing = ReturnType<typeof createLanding>;
