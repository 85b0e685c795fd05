// What was allowed for an MCP server ends with it, in every folder. Servers belong to the app, and rules to a folder.
import type { Rules } from '../../core/modes';
import { identityOf, type McpServer } from '../../runtimes/mcp/server';
import { keysOf, load, save } from '../../storage/records';
import { useRules } from '../settings';

/** A tool's name starts with its server's, and keeps this much of its start when it is shortened. */
const KEPT_OF_NAME = 32;

/** Ends the permissions of each server in `before` that has gone, or whose name now stands for another address or command. */
export async function revokeGone(before: readonly McpServer[], now: readonly McpServer[]): Promise<void> {
  const gone = before.filter((old) => !now.some((one) => one.name === old.name && identityOf(one) === identityOf(old)));
  if (!gone.length) return;
  const without = (rules: Rules): Rules =>
    Object.fromEntries(
      Object.entries(rules).filter(([key, rule]) => rule !== 'allow' || !gone.some(({ name }) => isAbout(key, name))),
    );
  useRules.setState(({ rules }) => ({ rules: without(rules) }));
  for (const key of (await keysOf('folder/')).filter((one) => /^folder\/[^/]+\/settings\/rules$/.test(one))) {
    const stored = await load<{ rules: Rules }>(key);
    if (stored) save(key, { rules: without(stored.rules) });
  }
}

function isAbout(key: string, server: string): boolean {
  const start = `${server.replace(/[^\w-]/g, '_')}_`.slice(0, KEPT_OF_NAME);
  return key === `set:mcp-${server}` || key.startsWith(`mcp:${start}`) || key.startsWith(`tool:${start}`);
}
