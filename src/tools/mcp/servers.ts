// Keeps a connection for each server that is switched on, and its tools in the registry.
import { messageOf } from '../../core/failure';
import { Connection } from '../../runtimes/mcp/connection';
import type { Credentials, McpServer, McpStatus } from '../../runtimes/mcp/server';
import type { Runner } from '../../runtimes/native/runner';
import type { Registry } from '../registry';
import { mcpTool } from './tool';

export type StatusListener = (statuses: Record<string, McpStatus>) => void;

/** Told of what a sign-in or its renewal gave, which is the page's to store. */
export type CredentialsListener = (name: string, credentials: Credentials) => void;

type Joined = { connection: Connection; off: string[]; registered: string[]; status?: McpStatus };

const reachOf = (server: McpServer) =>
  JSON.stringify('argv' in server ? [server.argv, server.env] : [server.url, server.headers]);

export function mcpServers(
  registry: Registry,
  runner: Runner,
  onStatus: StatusListener,
  onCredentials: CredentialsListener,
) {
  const joined = new Map<string, Joined>();

  let hadRunner = Boolean(runner.machine);
  runner.subscribe(() => {
    const hasArrived = Boolean(runner.machine) && !hadRunner;
    hadRunner = Boolean(runner.machine);
    for (const { connection } of joined.values()) {
      if (hasArrived && 'argv' in connection.server) void connection.connect();
    }
  });

  const report = () =>
    onStatus(Object.fromEntries([...joined].flatMap(([name, { status }]) => (status ? [[name, status]] : []))));

  function withdraw(one: Joined): void {
    for (const name of one.registered.splice(0)) registry.unregister(name);
  }

  function refresh(name: string): void {
    const one = joined.get(name);
    if (!one) return;
    withdraw(one);
    const tools = one.connection.tools.map((listed) => {
      const tool = mcpTool(one.connection, listed);
      const shown = { name: listed.name, description: tool.description };
      if (one.off.includes(listed.name)) return shown;
      try {
        registry.register(tool, `mcp-${name}`, `MCP server ${name}`);
        one.registered.push(tool.name);
        return shown;
      } catch (error) {
        return { ...shown, fault: messageOf(error) };
      }
    });
    one.status = { state: one.connection.state, tools };
    report();
  }

  return {
    /** Resolves when every new connection has been tried. */
    async configure(servers: McpServer[]): Promise<void> {
      const wanted = servers.filter(({ on }) => on);
      for (const [name, one] of joined) {
        if (wanted.some((server) => server.name === name && reachOf(server) === reachOf(one.connection.server)))
          continue;
        joined.delete(name);
        withdraw(one);
        one.connection.close();
      }
      report();
      const tries = wanted.map((server) => {
        const known = joined.get(server.name);
        if (known) {
          known.off = server.off;
          refresh(server.name);
          return known.connection.useCredentials('url' in server ? server.credentials : undefined);
        }
        const connection = new Connection(server, {
          runner,
          onChange: () => refresh(server.name),
          onCredentials: (credentials) => onCredentials(server.name, credentials),
        });
        joined.set(server.name, { connection, off: server.off, registered: [] });
        return connection.connect();
      });
      await Promise.all(tries);
    },
    reconnect: async (name: string): Promise<void> => joined.get(name)?.connection.connect(),
    signIn: async (name: string, redirectUrl: string) => joined.get(name)?.connection.signIn(redirectUrl),
  };
}
