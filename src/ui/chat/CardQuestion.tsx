// What a call asks in its own card: whether to go ahead with a plan, or what a command printed.
import { Square } from 'lucide-react';
import { createElement } from 'react';
import { useChats } from '../../store/chat/drawn';
import { cardKey, setCardText, useCardTexts, useQuestions } from '../../store/questions';
import { useRunner } from '../../store/runner/runner';
import { Button } from '../kit/Button';
import { Command } from '../kit/Copy';
import { TextField } from '../kit/fields';
import { RunnerHint } from '../runner/TurnOn';

export function CardQuestion({ callId }: { callId: string }) {
  const chatId = useChats(({ open }) => open.id);
  const asked = useQuestions(({ open }) =>
    open.find((one) => one.kind === 'card' && one.chatId === chatId && one.callId === callId),
  );
  const key = cardKey(chatId, callId);
  const text = useCardTexts(({ texts }) => texts[key] ?? '');
  const setText = (typed: string) => setCardText(key, typed);
  const connection = useRunner((status) => status.connection);
  if (asked?.kind !== 'card') return null;
  const { question, answer } = asked;
  const buttons = (no: string, yes: string, run?: boolean) => (
    <div className="row card-buttons">
      <Button onPress={() => answer({ accepted: false, text })}>{no}</Button>
      <Button variant="primary" onPress={() => answer({ accepted: true, text, run })}>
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
  const folder = connection.state === 'connected' && connection.machine.folder;
  return (
    <div className="card-part card-details stack">
      {question.explanation && <p>{question.explanation}</p>}
      <p>
        {folder
          ? `Run starts this in ${folder} itself, as you, and sends its output to the model.`
          : 'Run this in your own terminal, in this folder.'}{' '}
        It is outside review and undo, so read it first.
      </p>
      <Command text={question.command} />
      <TextField
        label="Output"
        rows={folder ? 2 : 4}
        placeholder={folder ? 'Or run it yourself, and paste what it printed' : 'Paste what it printed'}
        className="mono"
        value={text}
        onChange={setText}
      />
      {folder && !text ? buttons('Skip', 'Run', true) : buttons('Skip', 'Send output')}
      {!folder && <RunnerHint />}
    </div>
  );
}

export const Plan = ({ steps }: { steps: string[] }) => (
  <ol className="plain-list plan">
    {steps.map((step, key) => createElement('li', { key }, <Square className="muted" />, step))}
  </ol>
);
