// One MCP server: its state, its actions and its tools.
import { LogOut, Pencil, RefreshCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../core/format';
import { commandOf } from '../../store/mcp/form';
import {
  keepCredentials,
  type McpServer,
  type McpStatus,
  reconnect,
  removeServer,
  switchServer,
  switchTools,
  useMcpStatus,
} from '../../store/mcp/servers';
import { Button, IconButton } from '../kit/Button';
import { Checkbox } from '../kit/fields';
import { LevelIcon, Notice, Spinner } from '../kit/status';
import { ServerFields } from './ServerFields';
import { SignIn } from './SignIn';

export function Server({ server }: { server: McpServer }) {
  const { name, on } = server;
  const status = useMcpStatus(({ statuses }) => statuses.get(name));
  const [doing, setDoing] = useState<'editing' | 'removing'>();
  if (doing === 'editing') return <ServerFields server={server} onDone={() => setDoing(undefined)} />;
  // A query may hold a key.
  const place = 'argv' in server ? commandOf(server.argv) : server.url.replace(/[?#].*/, '');
  return (
    <section className="mcp-server stack" aria-label={`Server ${name}`}>
      <div className="row">
        <Checkbox checked={on} onChange={(wanted) => switchServer(name, wanted)}>
          <strong>{name}</strong>
        </Checkbox>
        <span className="muted clip grow" title={place}>
          {place}
        </span>
        {'url' in server && server.credentials && (
          <IconButton icon={LogOut} label="Sign out" onPress={() => keepCredentials(name)} />
        )}
        <IconButton icon={RefreshCw} label="Reconnect" isDisabled={!status} onPress={() => reconnect(name)} />
        <IconButton icon={Pencil} label="Edit" onPress={() => setDoing('editing')} />
        <IconButton icon={Trash2} label="Remove" onPress={() => setDoing('removing')} />
      </div>
      {doing === 'removing' && (
        <div className="row">
          <span className="grow">Remove this server and its keys?</span>
          <Button variant="danger" onPress={() => removeServer(name)}>
            Remove server
          </Button>
          <Button onPress={() => setDoing(undefined)}>Keep</Button>
        </div>
      )}
      <div role="status">
        {status ? (
          <State {...status} />
        ) : (
          <span className="muted">{on ? 'Connects when a folder is open.' : 'Switched off.'}</span>
        )}
      </div>
      {status?.state.kind === 'failed' && status.state.canSignIn && <SignIn name={name} />}
      {status && status.tools.length > 0 && <Tools server={server} tools={status.tools} />}
    </section>
  );
}

function State({ state, tools }: McpStatus) {
  if (state.kind === 'failed') {
    return (
      <Notice level="warning">
        <span className="mcp-failure">
          {state.message} {state.retrying && 'Trying again shortly.'}
        </span>
      </Notice>
    );
  }
  return (
    <div className="row">
      {state.kind === 'connected' ? <LevelIcon level="ok" /> : <Spinner />}
      {state.kind === 'connected'
        ? `Connected to ${state.software}${tools.length ? '' : ', which has no tools'}`
        : 'Connecting…'}
    </div>
  );
}

function Tools({ server: { name, off }, tools }: { server: McpServer; tools: McpStatus['tools'] }) {
  const names = tools.map((tool) => tool.name);
  const count = names.filter((tool) => !off.includes(tool)).length;
  return (
    <details>
      <summary>
        {count} of {plural(tools.length, 'tool')} on
      </summary>
      <div className="row mcp-all">
        <Button onPress={() => switchTools(name, names, true)}>All on</Button>
        <Button onPress={() => switchTools(name, names, false)}>All off</Button>
      </div>
      <ul className="plain-list mcp-tools">
        {tools.map((tool) => (
          <li key={tool.name}>
            <Checkbox checked={!off.includes(tool.name)} onChange={(on) => switchTools(name, [tool.name], on)}>
              <code>{tool.name}</code>
            </Checkbox>
            <p className={tool.fault ? 'error' : 'muted'} title={tool.description}>
              {tool.fault ?? tool.description}
            </p>
          </li>
        ))}
      </ul>
    </details>
  );
}
