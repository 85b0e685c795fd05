// The folder's chats: which there are, which are alive as conversations, and which is in front.
import { closeInterrupted } from '../agent/results';
import { tellDrafted } from '../agent/verdict';
import { type ChangeSet, compose } from '../core/change';
import { type Chat, callsIn, draftedCalls, type Message, note, type Outgoing, type Reply } from '../core/chat';
import { Failure } from '../core/failure';
import { someOf } from '../core/format';
import type { Records } from '../core/records';
import { itemsOf } from '../core/review/items';
import { withoutUsage } from '../core/usage';
import { type Conversation, createConversation } from './conversation';
import { draftKey, loadDrafted, NOTHING } from './draft';
import type { Reviewer } from './draft-review';
import { partialKey } from './live';
import { outboxKey } from './outbox';
import type { Executor, Surroundings } from './ports';
import { createSlots } from './slots';
import { messagesKey } from './transcript';
import { chatKey, type StoredChat } from './wiring';

const FRONT_KEY = 'open-chat';

type Parts = { storage: Records; executor: Executor; reviewer: Reviewer; surroundings: Surroundings };

export function createChats({ storage, executor, reviewer, surroundings }: Parts) {
  const { emit } = surroundings;
  /** A new chat joins these when something about it is stored. */
  const stored = new Map<string, Chat>();
  const alive = new Map<string, Conversation>();
  const inSlot = createSlots();
  let front: Conversation | undefined;

  function bringToLife(content: StoredChat): Conversation {
    const { id } = content.chat;
    const conversation = createConversation({
      ...surroundings,
      ...content,
      storage,
      reviewer,
      asker: surroundings.askerFor(id),
      tools: (host) => executor.openDraft(id, host),
      model: (chat) => surroundings.model(chat).then(inSlot),
      emit(event) {
        if (event.kind === 'changed' && event.part === 'chat') stored.set(id, conversation.chat());
        emit(event);
      },
    });
    alive.set(id, conversation);
    return conversation;
  }

  function create(): Conversation {
    const mode = surroundings.preferences().defaultMode;
    const chat = { id: crypto.randomUUID(), title: '', updatedAt: Date.now(), mode };
    return bringToLife({ chat, transcript: [], draft: NOTHING, outbox: [] });
  }

  const messagesOf = async (id: string): Promise<readonly Message[]> =>
    alive.get(id)?.transcript.messages() ?? storage.loadAll<Message>(messagesKey(id));

  /** Undefined for a chat that has been deleted. */
  async function open(id: string): Promise<Conversation | undefined> {
    if (alive.has(id) || !stored.has(id)) return alive.get(id);
    const [transcript, draft, outbox = [], partialReply] = await Promise.all([
      storage.loadAll<Message>(messagesKey(id)),
      loadDrafted(storage, id),
      storage.load<Outgoing[]>(outboxKey(id)),
      storage.load<Reply>(partialKey(id)),
    ]);
    const chat = stored.get(id);
    return alive.get(id) ?? (chat && bringToLife({ chat, transcript, draft, outbox, partialReply }));
  }

  /** Nothing has happened in it, though it may have been stored for its mode. */
  function isBlank(id: string): boolean {
    const one = alive.get(id);
    return (
      one?.phase() === 'idle' && !one.chat().title && !one.transcript.messages().length && one.draft.state() === 'empty'
    );
  }

  function show(conversation: Conversation): void {
    const leaving = front?.chat().id;
    if (leaving && front !== conversation && isBlank(leaving)) {
      storage.forget(chatKey(leaving));
      stored.delete(leaving);
    }
    front = conversation;
    storage.save(FRONT_KEY, conversation.chat().id);
    emit({ kind: 'chats' });
  }

  function add(about: Partial<Chat>, messages: readonly Message[]): Conversation {
    const conversation = create();
    for (const message of messages) conversation.transcript.add(message);
    conversation.update(about);
    return conversation;
  }

  return {
    open,
    create,
    show,
    add,
    messagesOf,
    alive: () => [...alive.values()],
    find: (id: string | undefined) => alive.get(id ?? ''),
    /** The latest first. */
    all: () => [...stored.values()].filter(({ id }) => !isBlank(id)).sort((a, b) => b.updatedAt - a.updatedAt),

    /** `load` must have ended. */
    front(): Conversation {
      if (!front) throw new Error('The chats are not loaded yet.');
      return front;
    },

    /** Brings to life the chat that was in front, and each that has a turn under way or a Draft. */
    async load(): Promise<void> {
      const [chats, frontId = '', draftKeys] = await Promise.all([
        storage.loadAll<Chat>(chatKey('')),
        storage.load<string>(FRONT_KEY),
        storage.keysOf('drafts/'),
      ]);
      for (const chat of chats) stored.set(chat.id, chat);
      const hasDraft = ({ id }: Chat) => draftKeys.some((key) => key.startsWith(draftKey(id)));
      const atWork = chats.filter((chat) => chat.turn || hasDraft(chat));
      const [inFront] = await Promise.all([open(frontId), ...atWork.map(({ id }) => open(id))]);
      show(inFront ?? create());
    },

    /** A new chat with the first `count` messages of `source`, and with what those had drafted as its own Draft. */
    fork(source: Conversation, count: number): Conversation {
      const { title, mode } = source.chat();
      const messages = source.transcript.messages();
      const fork = add({ title: `${title} (fork)`, mode }, messages.slice(0, count).map(withoutUsage));
      closeInterrupted(fork.transcript, 'The chat was forked before this call finished.');
      tellDrafted(fork.transcript);
      tellAppliedLater(fork, messages.slice(count));
      const calls = draftedCalls(fork.transcript.messages());
      if (!calls.length) return fork;
      const drafted = source.draft.current();
      if (calls.length === draftedCalls(messages).length) {
        fork.draft.replace(drafted);
        return fork;
      }
      const changes = calls.reduce((all: ChangeSet, { output }) => compose(all, output.changes), []);
      fork.draft.replace({ changes, intents: [], branch: drafted.branch });
      if (calls.some(({ output }) => output.intents.length)) {
        const text = 'The drafted git operations were not copied to this fork.';
        fork.transcript.add(note({ forModel: text, forPerson: text }));
      }
      return fork;
    },

    /** Fails for a chat that is at work or has drafted changes. */
    async remove(id: string): Promise<void> {
      const conversation = await open(id);
      if (conversation && conversation.phase() !== 'idle') {
        throw new Failure('conflict', 'A turn is under way in this chat. Stop it first.');
      }
      if (conversation?.draft.state() === 'changed' || reviewer.queue.reviews().some(({ chatId }) => chatId === id)) {
        throw new Failure('conflict', 'This chat has drafted changes. Approve or reject them first.');
      }
      if (conversation === front) show(create());
      conversation?.transcript.cutFrom(0);
      conversation?.draft.replace(NOTHING);
      for (const key of [chatKey(id), outboxKey(id)]) storage.forget(key);
      stored.delete(id);
      alive.delete(id);
      emit({ kind: 'chats' });
    },
  };
}

/** A fork starts from a message, but not from the disk as it was then. */
function tellAppliedLater(fork: Conversation, later: readonly Message[]): void {
  const applied = callsIn(later).flatMap(({ state, output }) => (state === 'done' && output?.changes) || []);
  const paths = someOf([...new Set(itemsOf(applied).map(({ path }) => path))]);
  if (!paths) return;
  const forPerson = `The other chat went on to change ${paths}, which this fork does not undo. History can.`;
  fork.transcript.add(note({ forModel: `Another chat may have changed ${paths} since.`, forPerson }));
}

export type Chats = ReturnType<typeof createChats>;
