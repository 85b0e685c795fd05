// Short messages in the corner. They stay readable above any dialog.
import { X } from 'lucide-react';
import { dismiss, useNotices } from '../../store/notices';
import { IconButton } from '../kit/Button';
import { Command } from '../kit/Copy';
import { Notice } from '../kit/status';

export function Toasts() {
  const toasts = useNotices((state) => state.toasts);
  return (
    <aside className="toasts stack" aria-label="Notifications" aria-live="polite" data-react-aria-top-layer>
      {toasts.map(({ id, level, text, command }) => (
        <Notice key={id} level={level} action={<IconButton icon={X} label="Dismiss" onPress={() => dismiss(id)} />}>
          {text}
          {command && <Command text={command} />}
        </Notice>
      ))}
    </aside>
  );
}
