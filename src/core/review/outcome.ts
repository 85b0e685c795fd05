// A write as data: why it is made, and what came of it.
import type { FailureData } from '../failure';
import type { Path } from '../path';
import type { Contribution, Landed, Review, Verdict } from './review';

/** Why something was written. It is journalled with the write, so that a later page can record it. */
export type Purpose =
  | { kind: 'review'; reviewId: string; description: string; turnId?: string; verdict: Verdict }
  /** An undo or a redo. The files in `except` were left as they are. */
  | { kind: 'flip'; entryIds: string[]; except?: Path[] }
  | { kind: 'person'; description: string };

/** `landed` has one entry for each proposal, in order. */
export type Receipt = { id: string; purpose: Purpose; landed: Landed[] };

/** `culprits` are the paths that stood in the way, where the fault lies with particular paths. */
export type WriteFault = { failure: FailureData; culprits: Path[] };

export type WriteOutcome = { ok: true; receipt: Receipt } | ({ ok: false } & WriteFault);

/** A review with what only its chat knows of it. */
export type Submission = Review & { turnId?: string; contributions: Contribution[] };

export type Decided =
  | { kind: 'written'; receipt: Receipt }
  | { kind: 'rejected'; verdict: Verdict }
  | ({ kind: 'failed'; verdict: Verdict } & WriteFault)
  /** Nothing was done, since another branch than the review's is checked out. */
  | { kind: 'other-branch'; branch: string };
