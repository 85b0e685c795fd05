// Carries out what the person decided in a review.
import { someOf } from '../core/format';
import { itemsOf, outsideGit, pathsOf } from '../core/review/items';
import type { Decided, Submission } from '../core/review/outcome';
import type { Decision, Resolution } from '../core/review/review';
import type { ToolSet } from '../tools/set';
import type { Draft } from '../workspace/draft';
import { resolve } from '../workspace/review';
import type { Workspace } from '../workspace/workspace';
import { branchOf } from './branch';
import type { Landing } from './landing';

type Parts = { workspace: Workspace; sets: readonly ToolSet[]; landing: Landing; drafts: ReadonlyMap<string, Draft> };

export function createDeciding({ workspace, sets, landing, drafts }: Parts) {
  /** Applies the person's choices, writing nothing. Work that was built on what they refused is called off. */
  async function narrow(review: Submission, decision: Decision): Promise<Resolution> {
    const resolution = await resolve(review.changes, decision, workspace, review.contributions);
    const rejected = new Set(resolution.verdict.rejected);
    const altered = new Set(resolution.verdict.altered.map(({ path }) => path));
    const refused = review.changes.filter(({ path }) => rejected.has(path) || altered.has(path));
    if (refused.length) {
      for (const set of sets) set.onRejected?.(refused, drafts.get(review.chatId ?? ''));
    }
    for (const { path, before, movedFrom } of refused) {
      if ((movedFrom || !before) && rejected.has(path)) workspace.secrets.unfollow(path);
    }
    return resolution;
  }

  /** Fails, having done nothing, if the person typed text that a file's encoding cannot hold. */
  async function carryOut(review: Submission, decision: Decision): Promise<Decided> {
    const approvesAny = decision.approved.length > 0 || decision.intents;
    const branch = approvesAny && review.branch ? await branchOf(workspace.disk) : undefined;
    if (branch && branch !== review.branch) return { kind: 'other-branch', branch };

    const { changes, verdict } = await narrow(review, decision);
    const description = someOf(review.descriptions, 3) || 'Drafted changes';
    const approvedIntents = decision.intents ? review.intents : [];
    const asked = changes.length ? sets : [];
    const added = await Promise.all(asked.map((set) => set.onApproval?.(changes, description, approvedIntents) ?? []));
    const intents = [...approvedIntents, ...added.flat()];
    if (!changes.length && !intents.length) {
      return { kind: 'rejected', verdict: { ...verdict, rejected: itemsOf(review.changes).flatMap(pathsOf) } };
    }

    const approved = { changes, intents, proposed: outsideGit(review.changes) };
    const purpose = { kind: 'review', reviewId: review.id, description, turnId: review.turnId, verdict } as const;
    const outcome = await landing.write([approved], purpose);
    if (outcome.ok) return { kind: 'written', receipt: outcome.receipt };
    return { kind: 'failed', verdict, failure: outcome.failure, culprits: outcome.culprits };
  }

  async function decide(review: Submission, decision: Decision): Promise<Decided> {
    const decided = await carryOut(review, decision);
    const draft = review.origin === 'draft' ? drafts.get(review.chatId ?? '') : undefined;
    if (draft && (decided.kind === 'written' || decided.kind === 'rejected')) {
      for (const set of sets) set.onDecided?.(draft);
    }
    return decided;
  }

  return { narrow, decide };
}
