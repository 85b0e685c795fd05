// A review as data: what is shown, what the person decides, and what comes of it.
import type { Bytes } from '../bytes';
import type { ChangeSet, Entry } from '../change';
import type { Hunk } from '../diff';
import type { FailureData } from '../failure';
import type { Path } from '../path';
import type { Intent, Proposal } from '../proposal';

export type Review = Proposal & {
  id: string;
  at: number;
  /** `draft` is a chat's Draft; `own` is a background job's, or an action of the person's. */
  origin: 'draft' | 'own';
  /** The chat that it comes from, unless it is the person's own. */
  chatId?: string;
  descriptions: string[];
  /** The call that made all of it, if one did: its card can show the review. */
  onlyCall?: string;
  /** The git branch that was checked out when it was begun. */
  branch?: string;
  /** Files in which the person typed in an earlier review of the same Draft. */
  handEdited?: Path[];
  /** Files that had changed on disk beyond merging when it was last fitted to the disk. */
  conflicts?: Path[];
};

/** The share that one call has in a review. */
export type Contribution = { callId: string; changes: ChangeSet };

/** One row of a review. A move is one item, and folders that come and go with their files are none. */
export type Item = { path: Path; from?: Path; before: Entry; after: Entry };

export type ItemSummary = Item & {
  /** Lines; absent for folders and binary files. */
  counts?: { added: number; removed: number };
  /** What the diff alone would not make plain. */
  cautions: string[];
};

export type ItemDetail =
  | { kind: 'text'; before: string; after: string; hunks: Hunk[] }
  /** The bytes are given only for an image. */
  | { kind: 'binary'; before?: Bytes; after?: Bytes }
  | { kind: 'folder' };

export type Decision = {
  /** The items to write. `text` takes the place of the proposed text when hunks were left out or it was edited. */
  approved: { path: Path; text?: string; edited?: boolean }[];
  intents: boolean;
  reason: string;
};

/** What the model is told. Paths that it does not name were written as proposed. */
export type Verdict = {
  rejected: Path[];
  intentsRejected: boolean;
  /** How what landed differs from what was proposed. */
  altered: { path: Path; note: string }[];
  /** The calls whose own lines in an altered file did not all land. */
  shortfalls?: { callId: string; path: Path; leftOut: 'all' | 'part' }[];
  reason: string;
  /** What the intents did. */
  notes: string[];
  /** Nothing was written. */
  failure?: FailureData;
};

/** What a decision leaves of a review's changes. */
export type Resolution = { changes: ChangeSet; verdict: Verdict };

/** One proposal as it landed, with what undoes it. */
export type Landed = { changes: ChangeSet; inverse: Intent[]; notes: string[]; merged: Path[] };
