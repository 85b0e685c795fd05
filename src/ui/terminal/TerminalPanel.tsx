// The terminal panel: a tab for the agent, one for each background command, and the person's own.
import './terminal.css';
import { Bot, Plus, Square, SquareTerminal, Timer, Trash2 } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { report } from '../../store/notices';
import {
  closeTerminal,
  connect,
  openTerminal,
  type Summary,
  showTerminal,
  stopCommand,
  useTerminals,
} from '../../store/terminal/terminals';
import { Button, IconButton } from '../kit/Button';
import { Empty, Spinner } from '../kit/status';
import { Waiting } from '../review/Waiting';
import { attach, focusTerminal, openScreen } from './screen';

const ICONS = { agent: Bot, background: Timer, person: SquareTerminal };

const titleOf = ({ id, kind, command }: Summary) =>
  ({ agent: 'Agent', background: `${id}: ${command}`, person: id.replace('user-', 'Shell ') })[kind];

const open = () => void openTerminal().catch(report);

export default function TerminalPanel() {
  const { terminals, active } = useTerminals();
  useEffect(() => connect(openScreen), []);
  const shown = terminals.find(({ id }) => id === active);
  if (!shown) {
    return (
      <Empty icon={SquareTerminal} title="No terminal is open">
        <Button onPress={open}>New terminal</Button>
      </Empty>
    );
  }
  return (
    <Tabs className="terminals" selectedKey={shown.id} onSelectionChange={(id) => showTerminal(String(id))}>
      <div className="terminal-bar">
        <TabList aria-label="Terminals" className="terminal-tabs">
          {terminals.map((terminal) => {
            const Icon = terminal.busy ? Spinner : ICONS[terminal.kind];
            return (
              <Tab key={terminal.id} id={terminal.id} className="terminal-tab">
                <Icon />
                <span className="clip">{titleOf(terminal)}</span>
                {terminal.busy && <span className="visually-hidden">(running)</span>}
              </Tab>
            );
          })}
        </TabList>
        <IconButton icon={Plus} label="New terminal" onPress={open} />
        <span className="grow clip muted terminal-status">{statusOf(shown)}</span>
        {shown.busy && (
          <IconButton
            icon={Square}
            label="End the command"
            hint="End the command (Ctrl+C)"
            onPress={() => stopCommand(shown.id)}
          />
        )}
        {shown.kind !== 'agent' && (
          <IconButton icon={Trash2} label="Close terminal" onPress={() => closeTerminal(shown.id)} />
        )}
      </div>
      <Waiting reviewId={shown.reviewId}>
        {shown.kind === 'person'
          ? 'This terminal takes no keys until you have reviewed what its command changed.'
          : 'What this command changed waits for your review.'}
      </Waiting>
      <TabPanel id={shown.id} className="terminal-body">
        <Place key={shown.id} terminal={shown} />
      </TabPanel>
    </Tabs>
  );
}

const statusOf = ({ status }: Summary) => (status === 'idle' ? 'Changes go through review.' : status);

function Place({ terminal: { id, kind } }: { terminal: Summary }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const detach = attach(id, place.current as HTMLElement);
    // Arrow keys go through the tabs, so they keep the focus.
    if (kind === 'person' && !document.activeElement?.matches('.terminal-tab[data-focus-visible]')) focusTerminal(id);
    return detach;
  }, [id, kind]);
  return <div ref={place} className="terminal-place" />;
}
