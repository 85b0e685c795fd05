// A message of the person's, which they can edit and send again.

import { Pencil } from 'lucide-react';
import { useState } from 'react';
import type { UserMessage } from '../../core/chat';
import { useTurn } from '../../store/chat/drawn';
import { resend } from '../../store/chat/turn';
import { report } from '../../store/notices';
import { Attached } from '../composer/Attached';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { ForkButton } from './ForkButton';

export function UserView({ message, index }: { message: UserMessage; index: number }) {
  const [edited, setEdited] = useState<string>();
  const running = useTurn((turn) => turn.running);
  const sendAgain = async (text: string) => {
    await resend(index, text);
    setEdited(undefined);
  };
  if (edited !== undefined) {
    return (
      <div className="user-message stack">
        <TextField label="Edited message" hideLabel rows={4} autoFocus value={edited} onChange={setEdited} />
        <div className="row wrap">
          <span className="grow muted">Later messages are removed. Your files stay as they are.</span>
          <Button onPress={() => setEdited(undefined)}>Cancel</Button>
          <Button
            variant="primary"
            isDisabled={running || !edited.trim()}
            onPress={() => sendAgain(edited).catch(report)}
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
        <IconButton
          icon={Pencil}
          label="Edit and resend"
          isDisabled={running}
          onPress={() => setEdited(message.text)}
        />
        <ForkButton index={index} />
      </div>
    </div>
  );
}
