// The chat: its messages, what is drafted, and the box to write in.
import { FileDiff, SquarePen } from 'lucide-react';
import { useMemo } from 'react';
import { plural } from '../../core/format';
import { itemsOf } from '../../core/review/items';
import { switchChat } from '../../store/chat/chats';
import { focusComposer } from '../../store/chat/composer';
import { useChats, useTranscript, useTurn } from '../../store/chat/drawn';
import { report } from '../../store/notices';
import { openDraft } from '../../store/review/decide';
import { useDraft } from '../../store/review/draft';
import { useReviewCount } from '../../store/review/queue';
import { Composer } from '../composer/Composer';
import { Button, IconButton } from '../kit/Button';
import './chat.css';
import { Messages } from './Messages';
import { OtherChats } from './OtherChats';
import { Spent } from './Spent';
import { Suggestions } from './Suggestions';

export function Chat() {
  const title = useChats(({ open }) => open.title);
  const chatId = useTranscript((state) => state.chatId);
  const isEmpty = useTranscript(({ messages }) => !messages.length);
  const running = useTurn((turn) => turn.running);
  return (
    <>
      <div className="area-head">
        <h2 className="grow clip">{title || 'New chat'}</h2>
        <Spent />
        <IconButton icon={SquarePen} label="New chat" onPress={() => switchChat().then(focusComposer, report)} />
      </div>
      {isEmpty && !running ? <Suggestions /> : <Messages key={chatId} />}
      <div className="chat-column chat-foot">
        <OtherChats />
        <DraftBar />
        <Composer />
      </div>
    </>
  );
}

function DraftBar() {
  const { changes, intents } = useDraft();
  const reviews = useReviewCount();
  const running = useTurn((turn) => turn.running);
  const count = useMemo(() => itemsOf(changes).length + intents.length, [changes, intents]);
  if (!count && !reviews) return null;
  const onlyToLook = running && !reviews;
  return (
    <div className="draft-bar row">
      <FileDiff />
      <span className="grow clip">
        <strong>{count ? plural(count, 'drafted change') : `${plural(reviews, 'review')} waiting`}</strong>
        <span className="muted"> · not on disk yet</span>
      </span>
      <Button variant={onlyToLook ? undefined : 'primary'} onPress={openDraft}>
        {onlyToLook ? 'View draft' : 'Open review'}
      </Button>
    </div>
  );
}
