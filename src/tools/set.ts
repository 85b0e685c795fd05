// What a folder of tools gives the executor. Each `tools/NAME/set.ts` exports a factory, listed in `executor/sets.ts`.

import type { ChangeSet } from '../core/change';
import type { Reader } from '../core/files';
import type { Path } from '../core/path';
import type { Finding, Intent, Proposal, Proposed } from '../core/proposal';
import type { Draft } from '../workspace/draft';
import type { Work, Workspace } from '../workspace/workspace';
import type { Registry } from './registry';
import type { Tool } from './tool';

export interface Executor {
  readonly workspace: Workspace;
  readonly registry: Registry;
  /**
   * Queues a review of its own, for a background job or an action of the person.
   * `draft` is the Draft of the chat that started it. Resolves to whether anything was written, once the person has decided.
   */
  propose(description: string, proposal: Proposed, draft?: Draft): Promise<boolean>;
  /** Writes without a review what the person has just seen and done themselves, such as a save. It can be undone. */
  writeForPerson(description: string, proposal: Proposal): Promise<void>;
}

/** The raw files before and after some changes. Whatever reads them keeps secrets out of its output. */
export type Comparison = {
  changes: ChangeSet;
  before: Reader;
  after: Reader;
  /** The paths at which either side may differ from the disk. */
  touched: Path[];
};

export type Replayed = {
  /** For the model and the person: what really happened, as in "Committed 1a2b3c4". */
  notes: string[];
  /** The intents that undo it. */
  inverse: Intent[];
};

/** It is made when the folder opens, so it must be light: import engines with `import()` where they are first used. */
export interface ToolSet {
  name: string;
  /** A few words, for `load_tools` and the docs. */
  summary: string;
  tools: Tool[];
  /** Its functions for the page, which calls them as `sets.NAME` (see `store/executor.ts`). */
  api?: object;
  /** Resolves when the set is not in the middle of loading tools. Each turn waits for it. */
  ready?(): Promise<void>;
  /** Text to add to the result of a call that changed files. */
  afterChange?(comparison: Comparison, signal: AbortSignal): Promise<string | undefined>;
  /** Shown in a review when it arrives; the review does not wait for it. `draft` is that of the review's chat. */
  inspect?(comparison: Comparison, draft?: Draft): Promise<Finding[]>;
  /** The person rejected these changes, or some of their hunks. `draft` is the Draft that held them, if one did. */
  onRejected?(changes: ChangeSet, draft?: Draft): void;
  /** All of a Draft has been written or rejected. */
  onDecided?(draft: Draft): void;
  /** Intents to add when a review is approved. */
  onApproval?(changes: ChangeSet, description: string, intents: readonly Intent[]): Promise<Intent[]>;
  /**
   * Carries out approved intents by writing to `work.raw`, which shows the disk as it will be once `changes` are
   * written. A `Failure` means that nothing at all is written. In `.git`, objects are written first and refs last.
   * `proposed` is what the changes were before the person left parts out or edited them.
   */
  replay?(intents: readonly Intent[], work: Work, changes: ChangeSet, proposed: ChangeSet): Promise<Replayed>;
  /** Called before any write to the folder. What it returns is called once the write has landed. Neither can stop it. */
  beforeWrite?(changes: ChangeSet): Promise<(() => Promise<void>) | undefined>;
  /** A map of the project for the prompt, in at most `characters`. It must not wait for a cache to fill. */
  projectMap?(characters: number): Promise<string>;
  /** The command that runs the project's tests, if it has any. */
  testCommand?(): Promise<string | undefined>;
}
