// A message of the person's, which they can edit and send again.

import { Pencil } from 'lucide-react';
import { useState } from 'react';
import type { UserMessage } from '../../core/chat';
import { reword, stopRewording, useRewording } from '../../store/chat/composer';
import { useTranscript, useTurn } from '../../store/chat/drawn';
import { resend } from '../../store/chat/turn';
import { report } from '../../store/notices';
import { Attached } from '../composer/Attached';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { ForkButton } from './ForkButton';

export function UserView({ message, index }: { message: UserMessage; index: number }) {
  const chatId = useTranscript((state) => state.chatId);
  const edited = useRewording(({ texts }) => texts[`${chatId}/${index}`]);
  const setEdited = (text: string) => reword(chatId, index, text);
  /** An edit that comes back with its chat leaves the focus where it is. */
  const [wasClicked, setClicked] = useState(false);
  const running = useTurn((turn) => turn.running);
  const beginEditing = () => {
    setClicked(true);
    setEdited(message.text);
  };
  if (edited !== undefined) {
    return (
      <div className="user-message stack">
        <TextField
          label="Edited message"
          hideLabel
          rows={4}
          autoFocus={wasClicked}
          value={edited}
          onChange={setEdited}
        />
        <div className="row wrap">
          <span className="grow muted">Later messages are removed. Your files stay as they are.</span>
          <Button onPress={() => stopRewording(chatId, index, index)}>Cancel</Button>
          <Button
            variant="primary"
            isDisabled={running || !edited.trim()}
            onPress={() => resend(index, edited).catch(report)}
          >
            Send again
          </Button>
        </div>
      </div>
    );
  }
  return (
    <div className="user-message stack with-actions">
      <p>{message.text}</p>
      <Attached attachments={message.attachments} images={message.images} />
      <div className="message-actions">
        <IconButton icon={Pencil} label="Edit and resend" isDisabled={running} onPress={beginEditing} />
        <ForkButton index={index} />
      </div>
    </div>
  );
}
