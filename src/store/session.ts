// The open folder's chats, queue and history, joined to the executor, the models and the stores that draw them.

import type { Executor, ServedModel } from '../conversation/ports';
import { createSession, type Session } from '../conversation/session';
import type { Chat } from '../core/chat';
import type { Decided, WriteOutcome } from '../core/review/outcome';
import { BUILT_IN } from '../models/server';
import { folderRecords } from '../storage/records';
import { draw } from './chat/drawn';
import { executor, openDraft } from './executor';
import { folderId, isFolderReachable } from './folder/folder';
import { connectModel } from './models/models';
import { useModelSettings } from './models/settings';
import { askerFor } from './questions';
import { useHistory, useObstacle } from './review/history';
import { useQueue } from './review/queue';
import { whileWriting } from './review/writing';
import { announced } from './review/written';
import { useRules, useSettings } from './settings';
import { useCatalogue } from './tools';

const inWorker: Executor = {
  openDraft,
  decide: (review, decision) => whileWriting<Decided>(executor.decide(review, decision)).then(announced),
  write: (proposals, purpose) => whileWriting<WriteOutcome>(executor.write(proposals, purpose)).then(announced),
  narrow: (review, decision) => executor.narrow(review, decision),
  describe: (changes) => executor.describe(changes),
  smallDiff: (changes) => executor.smallDiff(changes),
};

/** The chat in front has the model in the picker; any other, the one that it had when it was left. */
async function modelFor(chat: Chat): Promise<ServedModel> {
  const own = chat.id === front().chat().id ? undefined : chat.model;
  const model = await connectModel(own);
  const server = (own ?? useModelSettings.getState().choice)?.serverId ?? '';
  return { model, server, alone: server === BUILT_IN.id };
}

export const session: Session = createSession({
  storage: folderRecords(folderId),
  executor: inWorker,
  holders: { queue: useQueue, history: useHistory, obstacle: useObstacle },
  surroundings: {
    preferences: () => ({ ...useSettings.getState(), rules: useRules.getState().rules }),
    catalogue: useCatalogue,
    model: modelFor,
    askerFor,
    isFolderReachable,
    emit: (event) => draw(event, session.chats),
  },
});

/** The conversation on screen. */
export const front = () => session.chats.front();
