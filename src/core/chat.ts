// A chat as it is stored. Messages are only added at the end or cut off from it, so an index names one for good.
import type { ChangeSet } from './change';
import type { FailureData } from './failure';
import type { Carry, Image, Usage } from './model';
import type { Mode, Timing } from './modes';
import type { CardQuestion } from './question';
import type { Sighting } from './tool';

export type Chat = {
  id: string;
  title: string;
  updatedAt: number;
  mode: Mode;
  /** The model that it goes on with while another chat is in front. */
  model?: { serverId: string; model: string; automatic: boolean };
  turn?: TurnRecord;
  /** The timing of a turn that was cut short, for Continue. */
  pausedTiming?: Timing;
};

/** Stored while a turn is under way, so that it can go on after a reload. `ending`: only its last review is left. */
export type TurnRecord = { id: string; start: number; timing?: Timing; ending?: boolean; direct?: boolean };

/** What a tool gave back, before any review. */
export type CallOutput = {
  text: string;
  whole?: string;
  changed?: string;
  images?: Image[];
  /** Outside `.git`. */
  changes: ChangeSet;
  /** The labels of its intents. */
  intents: string[];
  sightings: Sighting[];
};

/** What a call has in every state. */
export type CallHead = {
  id: string;
  /** As the model wrote them: they go back to it unchanged. */
  name: string;
  arguments: Record<string, unknown>;
  /** The tool's own name and its validated input. */
  tool?: string;
  input?: Record<string, unknown>;
  summary: string;
  /** The person allowed it, or approved its change. */
  confirmed?: boolean;
  /** The messages of the conversation that it delegated to. The chat's own model never gets them. */
  steps?: readonly Message[];
};

/**
 * `result` is what the model is told. It never changes once it was sent, so that each request starts with the one
 * before. A call of an imported chat has neither `output` nor `failure`.
 */
type StateData =
  | { state: 'queued' }
  | { state: 'running'; startedAt: number }
  /** `question` is set if it asks in its card, and not in a dialog. */
  | { state: 'asking'; question?: CardQuestion }
  /** It has a result if the model was told that it is drafted. `partial`: the person left out or edited some of it. */
  | { state: 'in-review'; ms?: number; output: CallOutput; result?: string; partial?: boolean }
  | { state: 'done'; ms?: number; output?: CallOutput; result: string; partial?: boolean }
  | {
      state: 'failed' | 'rejected' | 'cancelled';
      ms?: number;
      output?: CallOutput;
      failure?: FailureData;
      result: string;
    };

type FieldOf<Union> = Union extends unknown ? keyof Union : never;

/** Lets any member's field be read from the union, and be written only in the members that have it. */
type Exclusive<Member, All = Member> = Member extends unknown
  ? Member & { [Field in Exclude<FieldOf<All>, keyof Member>]?: undefined }
  : never;

export type CallProgress = Exclusive<StateData>;

export type CallState = CallProgress['state'];

/** A call holds its own result, so the two can never be parted. */
export type Call = CallHead & CallProgress;

export type DraftedCall = Call & { state: 'in-review' };

/** A new state replaces all that the call had in its old one. */
export type CallUpdate = Pick<CallHead, 'confirmed' | 'steps'> & (CallProgress | { state?: undefined });

export function updatedCall(call: Call, update: CallUpdate): Call {
  if (!update.state) return { ...call, ...update } as Call;
  const { id, name, arguments: given, tool, input, summary, confirmed, steps } = call;
  return { id, name, arguments: given, tool, input, summary, confirmed, steps, ...update };
}

export type Attachment = { label: string; text: string };

export type UserMessage = {
  role: 'user';
  text: string;
  attachments: Attachment[];
  images: Image[];
  /** How many of the images, at their end, came with mentions. */
  mentionedImages?: number;
  sightings: Sighting[];
};

/** A message that is not yet delivered. `typed` is the part of `text` in which mentions count, where that is not all. */
export type Outgoing = { text: string; typed?: string; attachments: Attachment[]; images: Image[] };

/** A message as the person wrote it, without what its mentions brought. */
export const asWritten = ({ text, attachments, images, mentionedImages = 0 }: UserMessage): Outgoing => ({
  text,
  attachments: attachments.filter(({ label }) => !label.startsWith('@')),
  images: images.slice(0, images.length - mentionedImages),
});

export type Reply = {
  role: 'assistant';
  text: string;
  thinking: string;
  calls: Call[];
  carry?: Carry;
  usage?: Usage;
  /** Enough to rebuild the request that this answered. */
  asked?: { model: string; mode: Mode; tools: string[]; direct?: boolean };
};

/** From the app: something that the model must know, or the person, or both. */
export type Note = {
  role: 'note';
  forModel?: string;
  forPerson?: string;
  level?: 'warning' | 'error';
  /** The turn can be picked up from here. */
  canContinue?: boolean;
  /** The instruction can be worked on again, the direct way. */
  offersDirect?: boolean;
};

/** What each request says of the folder from here on. It is stored so that the prompt stays the same. */
export type Briefing = { role: 'briefing'; instructions: string; map: string };

/** Which part of the chat the model is sent from here on. Each one replaces the one before. */
export type Compaction = {
  role: 'compaction';
  /** Messages before this index are replaced by the summary, but for the person's instructions in `pinned`. */
  from: number;
  summary: string;
  pinned: number[];
  /** Replies before this index lose their long results and arguments. */
  wholeFrom: number;
  /** The one reply whose text and results had to be cut again, each to `limit` characters. */
  squeezed?: { index: number; limit: number };
};

export type Message = UserMessage | Reply | Note | Briefing | Compaction;

export const note = (fields: Omit<Note, 'role'>): Note => ({ role: 'note', ...fields });

export const callsIn = (messages: readonly Message[]): Call[] =>
  messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));

export const draftedCalls = (messages: readonly Message[]): DraftedCall[] =>
  callsIn(messages).filter((call) => call.state === 'in-review');

/** The note that says why the last turn was cut short, unless the chat has gone on since. */
export function interruptionOf(messages: readonly Message[]): Note | undefined {
  const last = messages.findLast((message) => message.role !== 'note' || message.canContinue);
  return last?.role === 'note' ? last : undefined;
}

/** The model's own words for a change, or else the card's title. */
export const descriptionOf = ({ input, summary }: Call): string =>
  [input?.description, input?.explanation].find((text): text is string => typeof text === 'string' && text !== '') ??
  summary;
