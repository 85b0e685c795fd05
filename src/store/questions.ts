// What the app is asking the person: permissions and forms in a dialog, plans and commands in their card.
import { create } from 'zustand';
import type { CardAnswer, CardQuestion, Form, Permission } from '../core/question';
import { putBackInBox } from './chat/composer';
import { keptForFolder } from './kept';
import { setRule } from './settings';

type Asked<Kind, Content, Answer> = { kind: Kind; answer(answer: Answer): void } & Content;

/** `chatId` names the chat that asks, unless it concerns the folder or the person's own work. */
export type Question = { id: string; chatId?: string } & (
  | Asked<'allow', { permission: Permission }, boolean>
  | Asked<'form', { form: Form }, Record<string, string> | null>
  | Asked<'card', { callId: string; question: CardQuestion }, CardAnswer>
);

export const useQuestions = create<{ open: Question[] }>(() => ({ open: [] }));

/** What the person has typed in cards that still ask, by `cardKey`. */
export const useCardTexts = keptForFolder<{ texts: Record<string, string> }>('card-texts', { texts: {} });

export const cardKey = (chatId: string | undefined, callId: string): string => `${chatId}/${callId}`;

export function setCardText(key: string, text: string): void {
  const { [key]: _old, ...others } = useCardTexts.getState().texts;
  useCardTexts.setState({ texts: text ? { ...others, [key]: text } : others });
}

/** A question resolves as declined if its signal withdraws it. */
export function askerFor(chatId?: string) {
  function pose<T>(make: (id: string, answer: (value: T) => void) => Question, declined: T, signal?: AbortSignal) {
    if (signal?.aborted) return Promise.resolve(declined);
    return new Promise<T>((resolve) => {
      const id = crypto.randomUUID();
      const answer = (value: T) => {
        useQuestions.setState(({ open }) => ({ open: open.filter((other) => other.id !== id) }));
        resolve(value);
      };
      signal?.addEventListener('abort', () => answer(declined));
      useQuestions.setState(({ open }) => ({ open: [...open, { ...make(id, answer), chatId }] }));
    });
  }

  return {
    allow: (permission: Permission, signal?: AbortSignal) =>
      pose<boolean>((id, answer) => ({ id, kind: 'allow', permission, answer }), false, signal),

    fill: (form: Form, signal?: AbortSignal) =>
      pose<Record<string, string> | null>((id, answer) => ({ id, kind: 'form', form, answer }), null, signal),

    async askInCard(callId: string, question: CardQuestion, signal: AbortSignal): Promise<CardAnswer> {
      const declined = { accepted: false, text: '' };
      const answered = await pose<CardAnswer>(
        (id, answer) => ({ id, kind: 'card', callId, question, answer }),
        declined,
        signal,
      );
      const key = cardKey(chatId, callId);
      const typed = useCardTexts.getState().texts[key];
      // Stop and Cancel take the card away, with what was typed in it unsent.
      if (typed && answered === declined) putBackInBox([{ text: typed, attachments: [], images: [] }]);
      setCardText(key, '');
      return answered;
    },
  };
}

/** Also answers the questions behind this one that the new rule covers. */
export function allowAlways({ rule }: Permission): void {
  setRule(rule, 'allow');
  for (const question of useQuestions.getState().open) {
    if (question.kind === 'allow' && question.permission.rule === rule) question.answer(true);
  }
}
