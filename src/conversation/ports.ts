// What conversations need of the executor and of the app around them, and what they tell the app.
import type { Activity, Settings, Tools } from '../agent/ports';
import type { ChangeSet } from '../core/change';
import type { Chat } from '../core/chat';
import type { Model } from '../core/model';
import type { Mode } from '../core/modes';
import type { Path } from '../core/path';
import type { Intent, Proposal, Rebased } from '../core/proposal';
import type { CallHost, CardAnswer, CardQuestion, Form, Permission } from '../core/question';
import type { Decided, Purpose, Submission, WriteOutcome } from '../core/review/outcome';
import type { Decision, Resolution } from '../core/review/review';
import type { CallOutcome, Catalogue, Sighting } from '../core/tool';

/** State that is held outside, so that it can be drawn. A Zustand store is one. */
export interface Holder<State> {
  getState(): State;
  setState(change: Partial<State>): void;
}

/** The executor's handle on one Draft. Its calls are carried out in the order in which they are made. */
export interface DraftHandle extends Omit<Tools, 'catalogue'> {
  beginTurn(): Promise<Catalogue>;
  setSightings(sightings: Sighting[]): void;
  instructions(characters: number): Promise<string>;
  folderRules(paths: Path[], characters: number): Promise<string[]>;
  projectMap(characters: number): Promise<string>;
  testCommand(): Promise<string | undefined>;
  attach(mention: string, characters: number): Promise<CallOutcome | null>;
  updateDraft(changed: ChangeSet, dropped: readonly Path[], intents: readonly Intent[]): void;
  rebaseDraft(mayBeStale: boolean): Promise<Rebased | null>;
  branch(): Promise<string | undefined>;
}

export interface Executor {
  openDraft(chatId: string, host: CallHost): DraftHandle;
  decide(review: Submission, decision: Decision): Promise<Decided>;
  narrow(review: Submission, decision: Decision): Promise<Resolution>;
  write(proposals: Proposal[], purpose: Purpose): Promise<WriteOutcome>;
  describe(changes: ChangeSet): Promise<string>;
  smallDiff(changes: ChangeSet): Promise<string[] | null>;
}

/** The person, as one chat reaches them. A question is withdrawn, and counts as declined, when its signal fires. */
export interface Asker {
  allow(permission: Permission, signal: AbortSignal): Promise<boolean>;
  fill(form: Form, signal: AbortSignal): Promise<Record<string, string> | null>;
  askInCard(callId: string, question: CardQuestion, signal: AbortSignal): Promise<CardAnswer>;
}

export type Preferences = Omit<Settings, 'mode'> & { defaultMode: Mode; reviewInCard: boolean };

/** What changes many times a second during a turn. */
export type Live = {
  activity: Activity | null;
  /** The output so far of running calls, by their id. */
  outputs: ReadonlyMap<string, string>;
  /** How full the model's window was at the last request. */
  use: { tokens: number; window: number } | null;
};

/** The part of a conversation that has changed. */
export type Part = 'chat' | 'phase' | 'messages' | 'draft' | 'outbox' | 'live';

export type Event =
  | { kind: 'changed'; chatId: string; part: Part }
  /** A chat was loaded, added or deleted, or another came to the front. */
  | { kind: 'chats' }
  | { kind: 'notice'; text: string; level: 'info' | 'error' }
  /** A fault of the app's own, for the log. */
  | { kind: 'fault'; error: unknown };

/** `server` is the same for models that share one. With `alone`, it must never get two requests at a time. */
export type ServedModel = { model: Model; server: string; alone?: boolean };

export interface Surroundings {
  /** Read again at each use: they can change in the middle of a turn. */
  preferences(): Preferences;
  readonly catalogue: Holder<Catalogue>;
  model(chat: Chat): Promise<ServedModel>;
  askerFor(chatId: string): Asker;
  /** Looks now, and tells the person if it is not. */
  isFolderReachable(): Promise<boolean>;
  emit(event: Event): void;
}
