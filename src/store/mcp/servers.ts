// The person's MCP servers, and how each is doing.
import { create } from 'zustand';
import type { Credentials, McpServer, McpStatus } from '../../runtimes/mcp/server';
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

const replace = (name: string, changed: (server: McpServer) => McpServer) =>
  useMcpServers.setState(({ servers }) => ({
    servers: servers.map((server) => (server.name === name ? changed(server) : server)),
  }));

const add = (added: McpServer[]) => useMcpServers.setState(({ servers }) => ({ servers: [...servers, ...added] }));

const takenNames = () => useMcpServers.getState().servers.map(({ name }) => name);

/** Adds a server, or changes the one named `replacing`. Throws a `Failure` that says what is wrong with the form. */
export function saveServer(form: ServerForm, replacing?: string): void {
  const typed = fromForm(
    form,
    takenNames().filter((name) => name !== replacing),
  );
  if (!replacing) add([{ ...typed, on: true, off: [] }]);
  else {
    replace(replacing, (old) => {
      // A sign-in is for one address, and its token must reach no other.
      const kept = 'url' in old && 'url' in typed && old.url === typed.url ? old : { on: old.on, off: old.off };
      return { ...kept, ...typed };
    });
  }
}

/** Rejects with a `Failure` that says what is wrong with the JSON. */
export async function addPasted(text: string): Promise<void> {
  const { fromJson } = await import('./pasted');
  add(fromJson(text, takenNames()));
}

/** Without `credentials`, it signs out. */
export const keepCredentials = (name: string, credentials?: Credentials): void =>
  replace(name, (server) => ('url' in server ? { ...server, credentials } : server));

/** Resolves to the page on which the person signs in. */
export const signIn = (name: string): Promise<string | undefined> =>
  mcpApi.signIn(name, new URL('signed-in.html', location.href).href);

export const removeServer = (name: string): void =>
  useMcpServers.setState(({ servers }) => ({ servers: servers.filter((server) => server.name !== name) }));

export const switchServer = (name: string, on: boolean): void => replace(name, (server) => ({ ...server, on }));

export const switchTools = (name: string, tools: string[], on: boolean): void =>
  replace(name, (server) => ({
    ...server,
    off: [...server.off.filter((tool) => !tools.includes(tool)), ...(on ? [] : tools)],
  }));

export const reconnect = (name: string): void => void mcpApi.reconnect(name).catch(report);

/** What is in the form for JSON. It outlasts Settings, but is never stored, since it may hold keys. */
export const usePasted = create(() => ({ text: '' }));
