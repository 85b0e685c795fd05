// Makes the parts of a conversation from what is stored of its chat, and joins them to the agent and the executor.
import type { Ports } from '../agent/ports';
import { Scheduler } from '../agent/scheduler';
import type { Chat, Message, Outgoing, Reply, TurnRecord } from '../core/chat';
import { Failure } from '../core/failure';
import type { Model } from '../core/model';
import type { CallHost } from '../core/question';
import type { Records } from '../core/records';
import { toolPorts } from './agent-ports';
import { questionsOf } from './call-host';
import { delegate } from './delegate';
import { createDraft, type Drafted } from './draft';
import { createDraftReview, type Reviewer } from './draft-review';
import { createLive } from './live';
import { createLoop } from './loop';
import { createOutbox, expand } from './outbox';
import type { Asker, DraftHandle, Part, Surroundings } from './ports';
import { sightingsIn } from './sightings';
import { storedTranscript } from './transcript';

export const chatKey = (chatId: string): string => `chats/${chatId}`;

/** All that is stored of a chat. A chat that is not stored yet must be empty. */
export type StoredChat = {
  chat: Chat;
  transcript: Message[];
  draft: Drafted;
  outbox: Outgoing[];
  partialReply?: Reply;
};

export type ConversationParts = StoredChat &
  Pick<Surroundings, 'preferences' | 'catalogue' | 'isFolderReachable' | 'emit'> & {
    /** Opens a handle on the chat's Draft in the executor. */
    tools(host: CallHost): DraftHandle;
    model(chat: Chat): Promise<Model>;
    reviewer: Reviewer;
    storage: Records;
    asker: Asker;
  };

export function wire(parts: ConversationParts) {
  const { storage, reviewer, asker, preferences, catalogue, emit } = parts;
  const chatId = parts.chat.id;
  const telling = (part: Part) => () => emit({ kind: 'changed', chatId, part });
  let chat = parts.chat;

  function update(change: Partial<Chat>): void {
    chat = { ...chat, ...change };
    storage.save(chatKey(chatId), chat);
    emit({ kind: 'changed', chatId, part: 'chat' });
  }

  /** Does nothing between turns. */
  function updateTurn(change: Partial<TurnRecord>): void {
    if (chat.turn) update({ turn: { ...chat.turn, ...change } });
  }

  const questions = questionsOf({ scheduler: () => scheduler, asker, rules: () => preferences().rules });
  const handle = parts.tools({
    ...questions,
    async askInCard(question, callId) {
      const answer = await questions.askInCard(question, callId);
      if (question.kind === 'plan' && answer.accepted) {
        update({ mode: 'agent' });
        updateTurn({ timing: 'end' });
      }
      return answer;
    },
    output: (callId, text) => live.addOutput(callId, text),
    delegate: (task, callId) => delegate(task, callId, { ports, scheduler, asker, openTools: parts.tools }),
  });

  const shareSightings = () => handle.setSightings(sightingsIn(transcript.messages()));
  const transcript = storedTranscript(storage, chatId, parts.transcript, (message) => {
    if (!message || message.role === 'compaction') shareSightings();
    emit({ kind: 'changed', chatId, part: 'messages' });
  });
  const draft = createDraft(storage, chatId, parts.draft, handle, telling('draft'));
  const outbox = createOutbox(storage, chatId, parts.outbox, telling('outbox'));
  const live = createLive(storage, chatId, parts.partialReply, telling('live'));
  const review = createDraftReview({ chatId, draft, transcript, reviewer });
  const model = () => parts.model(chat);
  const notify = (text: string, level: 'info' | 'error') => emit({ kind: 'notice', text, level });

  const ports: Ports = {
    ...toolPorts(handle, () => catalogue.getState()),
    chat: transcript,
    draft: { add: draft.add, refresh: draft.refresh, state: draft.state, review: review.open },
    settings() {
      const { timing, rules, confirmCommands, stepLimit } = preferences();
      const { mode, turn } = chat;
      return { mode, timing: turn?.timing ?? timing, rules, confirmCommands, stepLimit, direct: turn?.direct };
    },
    model,
    ask: asker.allow,
    async takeMessages() {
      const waiting = outbox.waiting();
      if (!waiting.length) return [];
      const messages = await Promise.all(waiting.map((message) => expand(message, { model, tools: handle, notify })));
      outbox.remove(waiting);
      return messages;
    },
    show: live.show,
    showUse: (tokens, window) => live.set({ use: { tokens, window } }),
  };
  const scheduler: Scheduler = new Scheduler(ports);

  const loop = createLoop({
    ports,
    scheduler,
    review,
    live,
    turn: () => chat.turn,
    updateTurn,
    async prepare() {
      shareSightings();
      const [tools, isReachable] = await Promise.all([handle.beginTurn(), parts.isFolderReachable()]);
      if (!isReachable) throw new Failure('permission', 'Lathe has lost access to the folder.');
      catalogue.setState(tools);
    },
    hasMessages: () => outbox.waiting().length > 0,
    onFault: (error) => emit({ kind: 'fault', error }),
  });

  return { chat: () => chat, update, updateTurn, transcript, draft, outbox, live, review, loop, scheduler };
}
