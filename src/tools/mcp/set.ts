// MCP servers. This set has no tools of its own: each server's tools form a set named mcp-NAME.
import { deferred } from '../../core/deferred';
import type { McpServer } from '../../runtimes/mcp/server';
import { runnerOf } from '../../runtimes/native/runner';
import type { Executor, ToolSet } from '../set';
import type { CredentialsListener, mcpServers, StatusListener } from './servers';

const FIRST_CONNECTIONS_MS = 10_000;

function mcpApi({ registry, workspace }: Executor, onTried: () => void) {
  let onStatus: StatusListener = () => {};
  let onCredentials: CredentialsListener = () => {};
  let servers: Promise<ReturnType<typeof mcpServers>> | undefined;
  let isConfigured = false;
  setTimeout(onTried, FIRST_CONNECTIONS_MS);
  return {
    watch(statusListener: StatusListener, credentialsListener: CredentialsListener): void {
      onStatus = statusListener;
      onCredentials = credentialsListener;
    },
    async configure(wanted: McpServer[]): Promise<void> {
      // A token that is renewed while connecting brings a second call, which ends before the first.
      const isFirst = !isConfigured;
      isConfigured = true;
      // The SDK is loaded only for someone who has a server.
      if (wanted.some(({ on }) => on)) {
        servers ??= import('./servers').then((loaded) =>
          loaded.mcpServers(registry, runnerOf(workspace), onStatus, onCredentials),
        );
      }
      await (await servers)?.configure(wanted);
      if (isFirst) onTried();
    },
    reconnect: async (name: string): Promise<void> => (await servers)?.reconnect(name),
    /** Resolves to the page on which the person signs in. */
    signIn: async (name: string, redirectUrl: string) => (await servers)?.signIn(name, redirectUrl),
  };
}

export function mcpSet(executor: Executor) {
  const tried = deferred();
  return {
    name: 'mcp',
    summary: 'tools of MCP servers',
    tools: [],
    api: mcpApi(executor, tried.resolve),
    // A turn that starts at once sees the servers that answer promptly.
    ready: () => tried.promise,
  } satisfies ToolSet;
}
