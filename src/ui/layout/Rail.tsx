// The column of buttons that open and close the panels. In a narrow window it also picks what is in front.
import { Code, MessageSquare } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import { bringToFront, type Dock, showPanel, useLayout, useView } from '../../store/layout';
import { IconButton } from '../kit/Button';
import { panelsAt } from './all-panels';
import { goToPanel } from './commands';

/** As in layout.css. */
const narrow = matchMedia('(width < 1000px)');

function onResize(listener: () => void) {
  narrow.addEventListener('change', listener);
  return () => narrow.removeEventListener('change', listener);
}

export function Rail({ hasEditor }: { hasEditor: boolean }) {
  const layout = useLayout();
  const front = useView((view) => view.front);
  const isNarrow = useSyncExternalStore(onResize, () => narrow.matches);
  const buttons = (dock: Dock) =>
    panelsAt(dock).map(({ id, title, icon }) => {
      const shown = layout[dock] === id && (dock === 'bottom' || !isNarrow || front === dock);
      return (
        <IconButton
          key={id}
          icon={icon}
          label={title}
          aria-pressed={shown}
          onPress={() => (shown ? showPanel(dock, null) : goToPanel(dock, id))}
        />
      );
    });
  return (
    <nav className="rail" aria-label="Panels">
      {isNarrow && (
        <IconButton
          icon={MessageSquare}
          label="Chat"
          aria-pressed={front === 'chat'}
          onPress={() => bringToFront('chat')}
        />
      )}
      {isNarrow && hasEditor && (
        <IconButton
          icon={Code}
          label="Editor"
          aria-pressed={front === 'editor'}
          onPress={() => bringToFront('editor')}
        />
      )}
      {buttons('side')}
      {buttons('beside')}
      <span className="grow" />
      {buttons('bottom')}
    </nav>
  );
}
