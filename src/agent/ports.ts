// All that a turn needs of the rest of the app.
import type { CallUpdate, Message, UserMessage } from '../core/chat';
import type { Model, RawCall, ReplyProgress } from '../core/model';
import type { Mode, Rules, Timing } from '../core/modes';
import type { Path } from '../core/path';
import type { Proposal } from '../core/proposal';
import type { Permission } from '../core/question';
import type { CallOutcome, Catalogue, Preparation, PreparedCall, RunOptions } from '../core/tool';

export interface Transcript {
  messages(): readonly Message[];
  /** Returns its index. */
  add(message: Message): number;
  updateCall(index: number, callId: string, update: CallUpdate): void;
}

export interface Tools {
  catalogue(): Catalogue;
  prepare(calls: RawCall[]): Promise<Preparation[]>;
  run(callId: string, call: PreparedCall, options: RunOptions): Promise<CallOutcome>;
  cancel(callId: string): void;
  /** By call id: what checks found out about a change after its call had ended. */
  lateRemarks(): Promise<[string, string][]>;
}

export interface Draft {
  add(proposal: Proposal): void;
  /** Merges in what others have saved to drafted files. */
  refresh(): Promise<void>;
  /** `quiet` if it holds only what opens no review by itself. */
  state(): 'empty' | 'quiet' | 'changed';
  /** Resolves when the person has decided or has chosen to keep the Draft. The calls in review then have results. */
  review(): Promise<void>;
}

export type Settings = {
  mode: Mode;
  timing: Timing;
  rules: Rules;
  confirmCommands: boolean;
  stepLimit: number;
  /** The person has asked for the direct way in this turn. */
  direct?: boolean;
  /** Its mode is then not the person's to switch. */
  isDelegate?: boolean;
};

export type Activity =
  | { kind: 'replying'; since: number; progress?: ReplyProgress }
  | { kind: 'retrying'; until: number; attempt: number; reason: string }
  | { kind: 'summarizing'; since: number }
  | { kind: 'working' };

export interface Ports {
  readonly chat: Transcript;
  readonly tools: Tools;
  readonly draft: Draft;
  readonly project: {
    instructions(characters: number): Promise<string>;
    /** One text for each subfolder with rules of its own that is, or holds, one of `paths`. */
    folderRules(paths: Path[], characters: number): Promise<string[]>;
    map(characters: number): Promise<string>;
    testCommand(): Promise<string | undefined>;
  };
  /** Read again at each use: they can change in the middle of a turn. */
  settings(): Settings;
  model(): Promise<Model>;
  /** Opens the Allow dialog, which closes if `signal` fires. */
  ask(permission: Permission, signal: AbortSignal): Promise<boolean>;
  /** What the person has typed since the last step. */
  takeMessages(): Promise<UserMessage[]>;
  show(activity: Activity): void;
  showUse(tokens: number, window: number): void;
}
