// One message, by its kind.

import { Braces, Play } from 'lucide-react';
import { lazy, memo, useState } from 'react';
import type { Compaction, Message, Note, Reply } from '../../core/chat';
import { useTurn } from '../../store/chat/drawn';
import { continueTurn, tryDirectly } from '../../store/chat/turn';
import { Markdown } from '../code/Markdown';
import { Boundary } from '../kit/Boundary';
import { Button, IconButton } from '../kit/Button';
import { CopyButton } from '../kit/Copy';
import { Fold } from '../kit/Fold';
import { Notice } from '../kit/status';
import { CallGroup } from './CallGroup';
import { ForkButton } from './ForkButton';
import { Thinking } from './Thinking';
import { UserView } from './UserView';

const Sent = lazy(() => import('./Sent'));

/** `endedTurn`: the last turn ended with it, so what it offers still holds. */
type Props = { message: Message; index: number; endedTurn: boolean };

export const MessageView = memo(({ message, index, endedTurn }: Props) => {
  switch (message.role) {
    case 'user':
      return <UserView message={message} index={index} />;
    case 'assistant':
      return (
        <Boundary name="This reply">
          <ReplyView reply={message} index={index} />
        </Boundary>
      );
    case 'note':
      return message.forPerson && <NoteView note={message} endedTurn={endedTurn} />;
    case 'compaction':
      return <CompactionView compaction={message} index={index} />;
    case 'briefing':
      return null;
  }
});

function ReplyView({ reply: { text, thinking, calls, asked }, index }: { reply: Reply; index: number }) {
  const [showsSent, setShowsSent] = useState(false);
  if (!text && !thinking && !calls.length) return null;
  return (
    <div className="reply with-actions">
      {thinking && <Thinking text={thinking} />}
      {text && <Markdown text={text} />}
      {calls.length > 0 && <CallGroup calls={calls} />}
      <div className="message-actions">
        {text && <CopyButton text={text} label="Copy reply" />}
        <ForkButton index={index} />
        {asked && <IconButton icon={Braces} label="Show what was sent" onPress={() => setShowsSent(true)} />}
      </div>
      <Boundary name="The request" fallback={null}>
        {showsSent && <Sent index={index} onClose={() => setShowsSent(false)} />}
      </Boundary>
    </div>
  );
}

function NoteView({
  note: { forPerson, level, canContinue, offersDirect },
  endedTurn,
}: {
  note: Note;
  endedTurn: boolean;
}) {
  const offered = useTurn(({ running }) => endedTurn && !running);
  const action = offered && (canContinue || offersDirect) && (
    <Button icon={Play} onPress={offersDirect ? tryDirectly : continueTurn}>
      {offersDirect ? 'Try the direct way' : 'Continue'}
    </Button>
  );
  return (
    <Notice level={level} action={action}>
      {forPerson}
    </Notice>
  );
}

function CompactionView({ compaction: { summary, from }, index }: { compaction: Compaction; index: number }) {
  const explanation =
    "The chat had outgrown the model's window. Everything is still here for you; the model gets less of it.";
  const title =
    summary && from >= index - 2 ? 'Earlier messages were summarized' : 'Old results were dropped to make room';
  return (
    <Fold title={title}>
      <p className="aside-text">{summary || explanation}</p>
    </Fold>
  );
}
