// A folder's whole session without a browser: the real executor, writer and storage, with scripted replies.
import 'fake-indexeddb/auto';
import fs from 'node:fs';
import { vi } from 'vitest';
import { createStore } from 'zustand/vanilla';
import { EMPTY_QUEUE } from '../conversation/queue';
import { createSession } from '../conversation/session';
import { serially } from '../core/serial';
import { createExecutor } from '../executor/executor';
import { recoverWrites } from '../executor/landing';
import { folderRecords } from '../storage/records';
import { put, snapshot } from './disk.js';
import { memoryBlobs, nodeWorkspace, tempFolder } from './node-workspace.js';

const inTurn = serially();
vi.stubGlobal('navigator', { locks: { request: (_name, work) => inTurn(work) } });

function nodeDisk(dir, beforeWrite) {
  const at = (path) => `${dir}/${path}`;
  return {
    async write(path, bytes) {
      await beforeWrite();
      fs.writeFileSync(at(path), bytes);
    },
    makeFolder: async (path) => fs.mkdirSync(at(path)),
    move: async (from, to) => fs.renameSync(at(from), at(to)),
    async remove(path) {
      fs.rmSync(at(path), { recursive: true });
      return true;
    },
  };
}

/** A reply is text, a list of calls, or a function of (signal, onProgress) that gives one of those. */
function scriptedModel(script, requests) {
  const info = { name: 'scripted', window: 100_000, local: false, overhead: 0 };
  async function reply(request, signal, onProgress) {
    requests.push(request);
    const next = script.shift() ?? 'Done.';
    const given = typeof next === 'function' ? await next(signal, onProgress) : next;
    const calls = Array.isArray(given) ? given : [];
    return {
      text: typeof given === 'string' ? given : '',
      thinking: '',
      // Like some servers, it numbers the calls of every reply and every chat alike.
      calls: calls.map(([name, input], at) => ({ id: `call_${at}`, name, arguments: input })),
      cutOff: false,
    };
  }
  return { info, reply };
}

/** `app.session` is replaced by `app.reload()`. What the old one was waiting for never comes. */
export async function openApp(files, preferences = {}) {
  const dir = tempFolder(files);
  const blobs = memoryBlobs();
  const scripts = new Map();
  const requests = new Map();
  const listOf = (lists, id) => lists.get(id) ?? lists.set(id, []).get(id);

  const app = {
    dir,
    /** The open questions, each with its `chatId` and `answer`. */
    questions: [],
    beforeWrite() {},
    onDisk: () => snapshot(dir),
    writes: (changed) => put(dir, changed),
    script: (conversation, ...replies) => listOf(scripts, conversation.chat().id).push(...replies),
    requestsOf: (conversation) => listOf(requests, conversation.chat().id),
    sentBy: (conversation) => JSON.stringify(app.requestsOf(conversation).at(-1).messages),
    /** Resolves when the turn is over. */
    send(conversation, ...replies) {
      app.script(conversation, ...replies);
      return conversation.send({ text: 'Do it.', attachments: [], images: [] });
    },
    until: (found) => vi.waitUntil(found, { timeout: 20_000, interval: 5 }),
    reviewOf: (conversation) => app.until(() => conversation.review.waiting()),
    idle: (conversation) => app.until(() => conversation.phase() === 'idle'),

    async reload() {
      const workspace = { ...nodeWorkspace(dir), blobs };
      const storage = folderRecords(() => workspace.id);
      const disk = nodeDisk(dir, () => app.beforeWrite());
      const catalogue = createStore(() => ({ specs: [], names: [] }));
      const { receipts } = await recoverWrites(workspace, disk);
      app.executor = createExecutor(workspace, disk, {
        propose: (...given) => app.session.propose(...given),
        toolsChanged: catalogue.setState,
        secretMoved() {},
        writeProgress() {},
      });
      await app.executor.sets.mcp.configure([]);
      app.questions = [];
      const ask = (chatId, about) => new Promise((answer) => app.questions.push({ chatId, about, answer }));
      app.queue = createStore(() => EMPTY_QUEUE);
      app.history = createStore(() => ({ entries: [] }));
      app.obstacle = createStore(() => ({ obstacle: null }));
      app.session = createSession({
        storage,
        executor: app.executor,
        holders: { queue: app.queue, history: app.history, obstacle: app.obstacle },
        surroundings: {
          preferences: () => ({ defaultMode: 'agent', timing: 'step', rules: {}, stepLimit: 50, ...preferences }),
          catalogue,
          model: async ({ id }) => ({ model: scriptedModel(listOf(scripts, id), listOf(requests, id)), server: id }),
          askerFor: (id) => ({ allow: (about) => ask(id, about), askInCard: (_callId, about) => ask(id, about) }),
          isFolderReachable: async () => true,
          emit(event) {
            if (event.kind === 'fault') throw event.error;
          },
        },
      });
      await app.session.load(receipts);
    },
  };
  await app.reload();
  return app;
}

/** A reply that never comes, but for Stop. */
export const hang = (signal) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

export const callsOf = ({ transcript }) => transcript.messages().flatMap(({ calls = [] }) => calls);
