// What a call asks in its own card: whether to go ahead with a plan, or what a command printed.
import { Square } from 'lucide-react';
import { createElement } from 'react';
import { useChats } from '../../store/chat/drawn';
import { cardKey, setCardText, useCardTexts, useQuestions } from '../../store/questions';
import { Button } from '../kit/Button';
import { Command } from '../kit/Copy';
import { TextField } from '../kit/fields';

export function CardQuestion({ callId }: { callId: string }) {
  const chatId = useChats(({ open }) => open.id);
  const asked = useQuestions(({ open }) =>
    open.find((one) => one.kind === 'card' && one.chatId === chatId && one.callId === callId),
  );
  const key = cardKey(chatId, callId);
  const text = useCardTexts(({ texts }) => texts[key] ?? '');
  const setText = (typed: string) => setCardText(key, typed);
  if (asked?.kind !== 'card') return null;
  const { question, answer } = asked;
  const buttons = (no: string, yes: string) => (
    <div className="row card-buttons">
      <Button onPress={() => answer({ accepted: false, text })}>{no}</Button>
      <Button variant="primary" onPress={() => answer({ accepted: true, text })}>
        {yes}
      </Button>
    </div>
  );
  if (question.kind === 'plan') {
    return (
      <div className="card-part card-details stack">
        <Plan steps={question.steps} />
        <TextField
          label="Comment on the plan"
          hideLabel
          placeholder="Anything to change or add?"
          value={text}
          onChange={setText}
        />
        {buttons('Revise plan', 'Run plan')}
      </div>
    );
  }
  return (
    <div className="card-part card-details stack">
      <p>
        {question.explanation} Run this in your own terminal, in this folder. It is outside review and undo, so read it
        first.
      </p>
      <Command text={question.command} />
      <TextField
        label="Output"
        rows={4}
        placeholder="Paste what it printed"
        className="mono"
        value={text}
        onChange={setText}
      />
      {buttons('Skip', 'Send output')}
    </div>
  );
}

export const Plan = ({ steps }: { steps: string[] }) => (
  <ol className="plain-list plan">
    {steps.map((step, key) => createElement('li', { key }, <Square className="muted" />, step))}
  </ol>
);
