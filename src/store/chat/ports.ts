// Wires the agent to the chat, the executor, the Draft and the model.
import type { Ports } from '../../agent/ports';
import { Scheduler } from '../../agent/scheduler';
import { connectModel } from '../models/models';
import { askPermission } from '../questions';
import { addToDraft, draftState, refreshDraft } from '../review/draft';
import { reviewDraft } from '../review/queue';
import { useRules, useSettings } from '../settings';
import { useCatalogue } from '../tools';
import { openChat } from './chats';
import { takeWaiting } from './composer';
import { handle } from './handle';
import { setLive } from './live';
import { transcript } from './transcript';

export const ports: Ports = {
  chat: transcript,
  tools: {
    catalogue: useCatalogue.getState,
    prepare: (calls) => handle.prepare(calls),
    run: (callId, call, options) => handle.run(callId, call, options),
    lateRemarks: () => handle.lateRemarks(),
    cancel: (callId) => void handle.cancel(callId),
  },
  draft: { add: addToDraft, refresh: refreshDraft, state: draftState, review: reviewDraft },
  project: {
    instructions: (characters) => handle.instructions(characters),
    map: (characters) => handle.projectMap(characters),
  },
  settings() {
    const { timing, confirmCommands, stepLimit } = useSettings.getState();
    const { mode, turn } = openChat();
    return { mode, timing: turn?.timing ?? timing, rules: useRules.getState().rules, confirmCommands, stepLimit };
  },
  model: connectModel,
  ask: askPermission,
  takeMessages: takeWaiting,
  show: (activity) => setLive({ activity }),
  showUse: (tokens, window) => setLive({ use: { tokens, window } }),
};

export const scheduler = new Scheduler(ports);
