// The way to each chat in the background that waits for the person. Such a chat opens no dialog by itself.
import { attendTo } from '../../store/chat/chats';
import { useChats } from '../../store/chat/drawn';
import { type Standing, useStandings } from '../../store/chat/standing';
import { report } from '../../store/notices';
import { STANDINGS } from '../chats/standings';
import { Button } from '../kit/Button';

const WAITS: Partial<Record<Standing, string>> = {
  asking: 'is waiting for your answer',
  'in-review': 'is waiting for review',
  unfinished: 'did not finish',
};

export function OtherChats() {
  const { all, open } = useChats();
  const standingOf = useStandings();
  const buttons = all.flatMap((chat) => {
    const standing = standingOf(chat.id);
    if (chat.id === open.id || !standing || !WAITS[standing]) return [];
    return (
      <Button
        key={chat.id}
        className="other-chat"
        icon={STANDINGS[standing].icon}
        onPress={() => attendTo(chat).catch(report)}
      >
        <strong className="clip">{chat.title || 'New chat'}</strong> <span>{WAITS[standing]}</span>
      </Button>
    );
  });
  return buttons.length > 0 && <div className="other-chats">{buttons}</div>;
}
