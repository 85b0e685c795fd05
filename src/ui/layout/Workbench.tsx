// The window while a folder is open: the chat, with the panels and the editor docked around it.
import { X } from 'lucide-react';
import type { CSSProperties } from 'react';
import type { KnownFolder } from '../../store/folder/folder';
import { type Dock, showPanel, useLayout, useOpenFiles, useView } from '../../store/layout';
import { Chat } from '../chat/Chat';
import { Boundary } from '../kit/Boundary';
import { IconButton } from '../kit/Button';
import { panelsAt } from './all-panels';
import { Header } from './Header';
import './layout.css';
import { Overlays } from './Overlays';
import { Rail } from './Rail';
import { Splitter } from './Splitter';
import { StatusBar } from './StatusBar';

export default function Workbench({ folder }: { folder: KnownFolder }) {
  const { sizes, beside } = useLayout();
  const front = useView((view) => view.front);
  const hasFiles = useOpenFiles(({ paths }) => paths.length > 0);
  const editor = hasFiles ? panelsAt('editor')[0] : undefined;
  const style = Object.fromEntries(
    Object.entries(sizes).map(([part, size]) => [`--${part}`, `${size}px`]),
  ) as CSSProperties;
  return (
    <div className="workbench" style={style} data-front={front === 'editor' && !editor ? 'chat' : front}>
      <Header folder={folder} />
      <div className="workbench-body">
        <Rail hasEditor={Boolean(editor)} />
        <Docked dock="side" />
        <main className="workbench-main">
          <div className="workbench-centre">
            {(editor || beside) && (
              <div className="beside-chat">
                {editor && (
                  <section className="editor-area" aria-label={editor.title}>
                    <Boundary name={editor.title}>
                      <editor.component />
                    </Boundary>
                  </section>
                )}
                <Docked dock="beside" />
              </div>
            )}
            <section className="chat-area" aria-label="Chat">
              {(editor || beside) && <Splitter part="chat" />}
              <Boundary name="The chat">
                <Chat />
              </Boundary>
            </section>
          </div>
          <Docked dock="bottom" />
        </main>
      </div>
      <StatusBar />
      <Overlays />
    </div>
  );
}

function Docked({ dock }: { dock: Dock }) {
  const open = useLayout((layout) => layout[dock]);
  const panel = panelsAt(dock).find(({ id }) => id === open);
  if (!panel) return null;
  return (
    <section className={`dock dock-${dock}`} aria-label={panel.title}>
      {dock !== 'beside' && <Splitter part={dock} />}
      <div className="area-head">
        <h2 className="grow">{panel.title}</h2>
        <IconButton icon={X} label={`Close ${panel.title}`} onPress={() => showPanel(dock, null)} />
      </div>
      <Boundary key={panel.id} name={panel.title}>
        <panel.component />
      </Boundary>
    </section>
  );
}
