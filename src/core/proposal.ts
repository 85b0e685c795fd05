// What is put before the person for review.
import type { ChangeSet, Content } from './change';
import type { Path } from './path';

/**
 * An operation on the repository, reviewed in words and replayed on the approved bytes.
 * It is stored, so `data` must be plain and stay readable by later releases.
 */
export type Intent = {
  /** "Commit 2 files: Fix the total". */
  label: string;
  warnings?: string[];
  /** Opens no review by itself: it joins the next one, at the latest when the turn ends. */
  quiet?: boolean;
  /** The proposal's file changes belong to it (a switch, a pull), so they are approved and undone with it. */
  carriesFiles?: boolean;
  /** Drafted files as it takes them, so that the review can show a version which the files no longer have. */
  takes?: { path: Path; content: Content }[];
  data: unknown;
};

/** Changes inside `.git` let later calls see an intent's effect. They are neither shown nor written. */
export type Proposal = { changes: ChangeSet; intents: readonly Intent[] };

/** With `id`, its review gets that one, so that whatever waits for the review can point to it. */
export type Proposed = Proposal & { id?: string };

/** A Draft with what others have saved merged in. `changes` is absent if that changes nothing. */
export type Rebased = { changes?: ChangeSet; conflicts: Path[] };

/** A program that runs tests, as it was started. It is stored. */
export type TestCommand = { argv: string[]; cwd: string; env: Record<string, string> };

/** To `run` the tests on what the person has selected, or to `compare` their failure with a run without the change. */
export type TestOffer = { kind: 'run' | 'compare'; test: TestCommand };

/** Something that a check found out about a proposal. */
export type Finding = {
  level: 'error' | 'warning' | 'ok' | 'info';
  text: string;
  path?: Path;
  line?: number;
  offer?: TestOffer;
  /** Shown on request. */
  output?: string;
};
