// What the person can do with the turn of the chat in front.
import type { Call, Chat, Outgoing, TurnRecord } from '../../core/chat';
import { connectModel, lookAround, useModels } from '../models/models';
import { report } from '../notices';
import { front } from '../session';
import { putBackInBox, stopRewording } from './composer';

export const updateOpenChat = (change: Partial<Chat>): void => front().update(change);

export const updateTurn = (change: Partial<TurnRecord>): void => front().updateTurn(change);

/** Fails, having removed nothing, if no model answers, or if the chat is not idle or has drafted changes. */
export async function resend(index: number, text: string): Promise<void> {
  const conversation = front();
  await lookAround(useModels.getState().chosen?.serverId);
  await connectModel();
  void conversation.resend(index, text);
  stopRewording(conversation.chat().id, index);
}

export function withdraw(message: Outgoing): void {
  front().outbox.remove([message]);
  putBackInBox([message]);
}

export const tryDirectly = (): void => void front().tryDirectly().catch(report);

export const continueTurn = (): void => void front().continueTurn().catch(report);

export const retry = (call: Call): void => void front().retry(call);

export const compact = (): void => void front().compact();

export const stop = (): void => void front().stop().catch(report);

export const cancelCall = (callId: string): void => front().cancelCall(callId);

/** What the person has sent in this chat, the latest first. */
export function earlierTexts(): string[] {
  const messages = front().transcript.messages();
  const texts = messages.flatMap((message) => (message.role === 'user' && message.text ? [message.text] : []));
  return [...new Set(texts.reverse())];
}
