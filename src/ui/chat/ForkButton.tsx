// Starts another chat from a message of this one.
import { GitFork } from 'lucide-react';
import { forkAt } from '../../store/chat/chats';
import { focusComposer } from '../../store/chat/composer';
import { IconButton } from '../kit/Button';

export function ForkButton({ index }: { index: number }) {
  const fork = () => {
    forkAt(index);
    focusComposer();
  };
  return <IconButton icon={GitFork} label="Fork from here" hint="Fork from here into a new chat" onPress={fork} />;
}
