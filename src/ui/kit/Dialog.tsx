// A modal dialog, open for as long as it is rendered.
import { X } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { IconButton } from './Button';

type Props = {
  /** Its accessible name too. */
  title: string;
  /** `top` is for pickers: it hangs from the top of the window and shows no title. */
  size?: 'small' | 'large' | 'full' | 'top';
  /** Called on Escape and by the close button. */
  onClose(): void;
  /** Null where the dialog has its own button for closing. */
  closeLabel?: string | null;
  /** Beside the title. */
  tools?: ReactNode;
  /** The row of buttons at the bottom. */
  actions?: ReactNode;
  /** No padding around the children. */
  bare?: boolean;
  children: ReactNode;
};

/** The second half of a double-click would land on the next file or question, unseen. */
export const ignoreRepeats = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

export function Dialog({
  title,
  size = 'small',
  onClose,
  closeLabel = 'Close',
  tools,
  actions,
  bare,
  children,
}: Props) {
  const picker = size === 'top';
  return (
    <ModalOverlay isOpen isDismissable={picker} onOpenChange={onClose} className="backdrop">
      <Modal className={`modal ${size}`}>
        <AriaDialog className="dialog">
          <div className={picker ? 'visually-hidden' : 'dialog-head'}>
            <Heading slot="title" className="grow">
              {title}
            </Heading>
            {tools}
            {!picker && closeLabel && <IconButton icon={X} label={closeLabel} onPress={onClose} />}
          </div>
          <div className={bare || picker ? 'dialog-body bare' : 'dialog-body'}>{children}</div>
          {actions && (
            <div className="dialog-actions" onClickCapture={ignoreRepeats}>
              {actions}
            </div>
          )}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}
