// The way to each chat in the background that waits for the person. Such a chat opens no dialog by itself.
import { attendTo } from '../../store/chat/chats';
import { useChats } from '../../store/chat/drawn';
import { useStandings } from '../../store/chat/standing';
import { report } from '../../store/notices';
import { STANDINGS } from '../chats/standings';
import { Button } from '../kit/Button';

const WAITS = { asking: 'is waiting for your answer', 'in-review': 'is waiting for review' };

export function OtherChats() {
  const { all, open } = useChats();
  const standingOf = useStandings();
  return all.map((chat) => {
    const standing = standingOf(chat.id);
    if (chat.id === open.id || (standing !== 'asking' && standing !== 'in-review')) return null;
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
}
