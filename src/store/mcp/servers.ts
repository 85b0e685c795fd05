// The person's MCP servers, and how each is doing.
import { create } from 'zustand';
import type { McpServer, McpStatus } from '../../runtimes/mcp/server';
import { sets } from '../executor';
import { keptForApp } from '../kept';
import { report } from '../notices';
import { fromForm, type ServerForm } from './form';
import { revokeGone } from './permissions';

export type { McpServer, McpStatus };

export const mcpApi = sets.mcp;

export const useMcpServers = keptForApp<{ servers: McpServer[] }>('mcp', { servers: [] });

useMcpServers.subscribe(({ servers }, before) => revokeGone(before.servers, servers).catch(report));

/** By name, for the servers that are switched on. Empty until a folder is open. */
export const useMcpStatus = create<{ statuses: Map<string, McpStatus> }>(() => ({ statuses: new Map() }));

const change = (name: string, changed: (server: McpServer) => Partial<McpServer>) =>
  useMcpServers.setState(({ servers }) => ({
    servers: servers.map((server) => (server.name === name ? { ...server, ...changed(server) } : server)),
  }));

/** Adds a server, or changes the one named `replacing`. Throws a `Failure` that says what is wrong with the form. */
export function saveServer(form: ServerForm, replacing?: string): void {
  const { servers } = useMcpServers.getState();
  const typed = fromForm(
    form,
    servers.map(({ name }) => name).filter((name) => name !== replacing),
  );
  if (replacing) change(replacing, () => typed);
  else useMcpServers.setState({ servers: [...servers, { ...typed, on: true, off: [] }] });
}

export const removeServer = (name: string): void =>
  useMcpServers.setState(({ servers }) => ({ servers: servers.filter((server) => server.name !== name) }));

export const switchServer = (name: string, on: boolean): void => change(name, () => ({ on }));

export const switchTools = (name: string, tools: string[], on: boolean): void =>
  change(name, ({ off }) => ({ off: [...off.filter((tool) => !tools.includes(tool)), ...(on ? [] : tools)] }));

export const reconnect = (name: string): void => void mcpApi.reconnect(name).catch(report);
