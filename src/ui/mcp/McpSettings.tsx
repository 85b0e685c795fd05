// Lists the MCP servers, and adds one.
import { ClipboardPaste, Plus } from 'lucide-react';
import { useState } from 'react';
import { useMcpServers, usePasted } from '../../store/mcp/servers';
import { Button } from '../kit/Button';
import { Section } from '../kit/status';
import { PasteServers } from './PasteServers';
import { Server } from './Server';
import { ServerFields } from './ServerFields';
import './mcp.css';

export default function McpSettings() {
  const { servers } = useMcpServers();
  const [adding, setAdding] = useState<'typing' | 'pasting' | undefined>(
    usePasted.getState().text ? 'pasting' : undefined,
  );
  const done = () => setAdding(undefined);
  return (
    <Section
      title="Servers"
      hint="An MCP server gives the model tools that a tab cannot have, such as your issue tracker or a database. Its calls are outside review and undo, so each one asks first."
    >
      {servers.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      {adding === 'typing' && <ServerFields onDone={done} />}
      {adding === 'pasting' && <PasteServers onDone={done} />}
      {!adding && (
        <div className="row">
          <Button icon={Plus} onPress={() => setAdding('typing')}>
            Add server
          </Button>
          <Button icon={ClipboardPaste} onPress={() => setAdding('pasting')}>
            Paste JSON
          </Button>
        </div>
      )}
    </Section>
  );
}
