// MCP servers from the JSON that other programs keep them in, and that servers' READMEs print.
import JSON5 from 'json5';
import { z } from 'zod';
import { Failure, messageOf } from '../../core/failure';
import type { McpServer, Reach } from '../../runtimes/mcp/server';
import { parseAddress } from '../../runtimes/web/address';
import { checkedName, headersOf, LONGEST_NAME, wordsOf } from './form';

const SHAPE = 'It should look like {"mcpServers": {"NAME": {"command": …}}}.';

const values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({});

const entrySchema = z.object({
  type: z.string().optional(),
  command: z.union([z.string(), z.array(z.string())]).optional(),
  args: z.array(z.coerce.string()).optional(),
  cwd: z.string().optional(),
  env: values,
  environment: values,
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: values,
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
});

/** All of them, or it fails with `invalid` and says which is at fault. */
export function fromJson(text: string, takenNames: readonly string[]): McpServer[] {
  const servers: McpServer[] = [];
  for (const [key, given] of entriesIn(text)) {
    try {
      const parsed = entrySchema.safeParse(given);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error).replaceAll('✖ ', ''));
      const name = checkedName(nameFor(key), [...takenNames, ...servers.map((server) => server.name)]);
      const on = !parsed.data.disabled && parsed.data.enabled !== false;
      servers.push({ name, ...reachOf(parsed.data), on, off: [] });
    } catch (error) {
      throw new Failure('invalid', `${key}: ${messageOf(error)}`);
    }
  }
  return servers;
}

function entriesIn(text: string): [string, unknown][] {
  const unfenced = text.trim().replace(/^```\w*\s*|```$/g, '');
  // A program starts in the folder, so that is what "." means.
  const json = unfenced.replace(/\$\{workspaceFolder\}/g, '.');
  let whole: Record<string, Record<string, unknown> | undefined>;
  try {
    // READMEs often print only the entry.
    whole = Object(JSON5.parse(json.startsWith('"') ? `{${json}\n}` : json));
  } catch (error) {
    throw new Failure('invalid', `That is not JSON: ${messageOf(error).replace('JSON5: ', '')}. ${SHAPE}`);
  }
  const entries = Object.entries(whole.mcpServers ?? whole.servers ?? whole.mcp?.servers ?? whole.mcp ?? whole);
  if (entries.length && entries.every(([, entry]) => typeof entry === 'object')) return entries;
  throw new Failure('invalid', `That names no server. ${SHAPE}`);
}

/** The last part of a name such as `github.com/acme/Shop_Tools`, in the letters that tool names take. */
const nameFor = (key: string): string =>
  key
    .replace(/.*\/(?=.)/, '')
    .replace(/[^a-z\d]+/gi, '-')
    .replace(/^[^a-z]+/i, '')
    .slice(0, LONGEST_NAME);

function reachOf({ type, command, args, cwd, headers, ...entry }: z.infer<typeof entrySchema>): Reach {
  const url = entry.httpUrl ?? entry.serverUrl ?? entry.url;
  const env = { ...entry.environment, ...entry.env };
  const placeholder =
    [url, ...Object.values({ ...env, ...headers })].join(' ').match(/\$\{[^}]*\}/) ??
    args?.join(' ').match(/\$\{(?:input|env):[^}]*\}/);
  if (placeholder) throw new Error(`Put its value in place of ${placeholder[0]}.`);
  if (command?.length) {
    if (cwd && cwd !== '.') throw new Error('A program starts in the open folder. Remove "cwd", and give whole paths.');
    // Without "args", some programs take the whole command line here.
    const isLine = typeof command === 'string' && !args && !/^\S*[/\\]/.test(command);
    return { argv: isLine ? wordsOf(command) : [command, args ?? []].flat(), env };
  }
  if (!url) throw new Error('It has neither "command" nor "url".');
  if (type === 'sse')
    throw new Error(
      'Lathe does not speak the older SSE transport. Use its address for Streamable HTTP, which usually ends in /mcp.',
    );
  const lines = Object.entries(headers).map((pair) => pair.join(': '));
  return { url: parseAddress(url).href, headers: headersOf(lines.join('\n')) };
}
