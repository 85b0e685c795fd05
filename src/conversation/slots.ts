// Several chats on one server. Many local servers answer one request at a time, which is no fault.

import { untilAborted } from '../core/abort';
import { type Model, ModelError, type ModelReply } from '../core/model';
import type { ServedModel } from './ports';

const WAITING = { text: '', thinking: '', status: 'Waiting for the model, which is answering another chat' };

/** The returned function wraps each model that a chat uses. */
export function createSlots(): (served: ServedModel) => Model {
  const underWay = new Set<{ server: string; ended: Promise<unknown> }>();

  return ({ model, server, alone }) => {
    const reply: Model['reply'] = async (request, signal, onProgress): Promise<ModelReply> => {
      const earlier = [...underWay].filter((other) => other.server === server).map(({ ended }) => ended);
      let isWaiting = earlier.length > 0;
      if (isWaiting) {
        onProgress(WAITING);
        void Promise.all(earlier).then(() => isWaiting && onProgress({ text: '', thinking: '' }));
      }
      const ask = () =>
        model.reply(request, signal, (progress) => {
          isWaiting = false;
          onProgress(progress);
        });
      // As a rule it is sent at once, since the server may have a slot free.
      const answer = alone ? untilAborted(Promise.all(earlier), signal).then(ask) : ask();
      const own = { server, ended: answer.catch(() => {}) };
      underWay.add(own);
      try {
        return await answer;
      } catch (error) {
        if (!earlier.length || !(error instanceof ModelError && error.kind === 'busy')) throw error;
      } finally {
        isWaiting = false;
        underWay.delete(own);
      }
      await untilAborted(Promise.all(earlier), signal);
      onProgress({ text: '', thinking: '' });
      return reply(request, signal, onProgress);
    };
    return { info: model.info, reply };
  };
}
