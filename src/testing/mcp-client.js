// Lathe's own end of one MCP server, named shop, in Node.
import { onTestFinished } from 'vitest';
import { Runner } from '../runtimes/native/runner';
import { mcpServers } from '../tools/mcp/servers';
import { Registry } from '../tools/registry';

/** `reach` is its address or its program. Credentials are stored and handed back, as the page does it. */
export async function joinMcp(reach, runner = new Runner()) {
  const registry = new Registry();
  const server = { name: 'shop', on: true, off: [], ...reach };
  let statuses = {};
  const onStatus = (all) => {
    statuses = all;
  };
  const servers = mcpServers(registry, runner, onStatus, (_, credentials) => {
    server.credentials = credentials;
    void servers.configure([server]);
  });
  onTestFinished(() => servers.configure([]));
  await servers.configure([server]);
  return {
    registry,
    server,
    signIn: (redirectUrl) => servers.signIn('shop', redirectUrl),
    change: (changed) => servers.configure([{ ...server, ...changed }]),
    state: () => statuses.shop?.state,
    names: () => registry.specs('mcp-shop').map(({ name }) => name),
    call: (name, context, input = {}) =>
      registry.find(name).tool.run(input, { signal: new AbortController().signal, ...context }),
  };
}
