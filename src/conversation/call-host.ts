// Answers what running calls ask of their conversation.
import type { Scheduler } from '../agent/scheduler';
import type { Rules } from '../core/modes';
import { type CallHost, ruledAnswer } from '../core/question';
import type { Asker } from './ports';

type Parts = { scheduler(): Scheduler; asker: Asker; rules(): Rules };

export function questionsOf({ scheduler, asker, rules }: Parts): Pick<CallHost, 'allow' | 'fill' | 'askInCard'> {
  return {
    allow: async (permission, callId = '') =>
      ruledAnswer(rules(), permission) ?? scheduler().whileAsking(callId, (signal) => asker.allow(permission, signal)),
    fill: (form, callId = '') => scheduler().whileAsking(callId, (signal) => asker.fill(form, signal)),
    askInCard: (question, callId) =>
      scheduler().whileAsking(callId, (signal) => asker.askInCard(callId, question, signal), question),
  };
}
