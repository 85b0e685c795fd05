// The open chat's handle on its Draft in the executor.
import { openDraft } from '../executor';
import { askForm, askInCard, askPermission, ruledAnswer } from '../questions';
import { updateOpenChat, updateTurn } from './chats';
import { addOutput } from './live';
import { scheduler } from './ports';

export const OPEN_CHAT = 'open';

export const handle = openDraft(OPEN_CHAT, {
  allow: async (permission, callId = '') =>
    ruledAnswer(permission) ?? scheduler.whileAsking(callId, (signal) => askPermission(permission, signal)),
  fill: (form, callId = '') => scheduler.whileAsking(callId, (signal) => askForm(form, signal)),
  async askInCard(question, callId) {
    const answer = await scheduler.whileAsking(callId, (signal) => askInCard(callId, question, signal));
    if (question.kind === 'plan' && answer.accepted) {
      updateOpenChat({ mode: 'agent' });
      updateTurn({ timing: 'end' });
    }
    return answer;
  },
  output: (callId, text) => addOutput(callId, text),
});
