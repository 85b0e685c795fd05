// A menu that opens from a button.
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';

export type MenuEntry = { id?: string; label: string; icon?: LucideIcon; run(): void };

/** The child is the button. */
export function Menu({ entries, onOpen, children }: { entries: MenuEntry[]; onOpen?(): void; children: ReactNode }) {
  return (
    <MenuTrigger onOpenChange={(isOpen) => isOpen && onOpen?.()}>
      {children}
      <Popover className="popover">
        <AriaMenu>
          {entries.map(({ label, id = label, icon: Icon, run }) => (
            <MenuItem key={id} id={id} className="list-row" textValue={label} onAction={run}>
              {Icon && <Icon className="muted" />}
              <span className="clip">{label}</span>
            </MenuItem>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
