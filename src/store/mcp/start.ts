// Keeps the executor's MCP connections in step with Settings.
import { proxy } from 'comlink';
import { report } from '../notices';
import { keepCredentials, type McpStatus, mcpApi, useMcpServers, useMcpStatus } from './servers';

export default function start(): void {
  const send = () => mcpApi.configure(useMcpServers.getState().servers).catch(report);
  const show = (all: Record<string, McpStatus>) => useMcpStatus.setState({ statuses: new Map(Object.entries(all)) });
  mcpApi.watch(proxy(show), proxy(keepCredentials)).catch(report);
  useMcpServers.loaded.then(() => {
    useMcpServers.subscribe(send);
    return send();
  }, report);
}
