// Makes one of Lathe's tools from one that an MCP server lists.

import type { CallToolResult, ContentBlock, Tool as Listed } from '@modelcontextprotocol/client';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { JsonSchema } from '../../core/tool';
import type { Connection } from '../../runtimes/mcp/connection';
import { identityOf, type Reach } from '../../runtimes/mcp/server';
import { asParameters, checkSafely } from '../../runtimes/plugins/schema';
import type { Tool, ToolOutput } from '../tool';

const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 2000;

/** What model servers accept as a name. One that must be shortened keeps both its ends, where names differ. */
function nameFor(server: string, tool: string): string {
  const name = `${server}_${tool}`.replace(/[^\w-]/g, '_');
  return name.length > LONGEST_NAME ? `${name.slice(0, 32)}_${name.slice(-31)}` : name;
}

/** "Always allow" holds for one address or command. Their further parts may hold a key, so they appear as a digest. */
function placeOf(reach: Reach): string {
  const digest = bytesToHex(sha256(utf8(identityOf(reach)))).slice(0, 8);
  return `${'argv' in reach ? reach.argv[0] : new URL(reach.url).host} (${digest})`;
}

export function mcpTool(connection: Connection, listed: Listed): Tool {
  const { server, hide } = connection;
  const name = nameFor(server.name, listed.name);
  const where = 'argv' in server ? 'on this machine' : `at ${new URL(server.url).host}`;
  const parameters = asParameters(listed.inputSchema as JsonSchema);
  return {
    name,
    description: hide(listed.description ?? listed.title ?? listed.name).slice(0, LONGEST_DESCRIPTION),
    aliases: [listed.name, `mcp_${name}`],
    parameters,
    // Its annotations are only the server's word.
    effect: 'external',
    afterReview: true,
    deadline: null,
    summarize: () => `${server.name}: ${listed.title ?? listed.name}`,
    parse(input) {
      try {
        checkSafely({ name, parameters }, input);
      } catch (error) {
        // A schema that cannot be followed here is left to the server.
        if (error instanceof Failure) throw error;
      }
      return input;
    },
    permission: (input) => ({
      rule: `mcp:${name} at ${placeOf(server)}`,
      title: `${listed.name} on ${server.name}`,
      explanation: `The MCP server ${where} runs this call. It is outside review and undo: whatever it changes, in your folder or elsewhere, happens at once and Lathe cannot take it back.`,
      details: [{ label: 'Arguments', text: JSON.stringify(input, null, 2), language: 'json' }],
    }),
    async run(input, { signal, output, vision }) {
      const result = await connection.call(listed, input, { signal, onProgress: (line) => output(`${hide(line)}\n`) });
      return toOutput(result, vision, hide);
    },
  };
}

function toOutput(result: CallToolResult, vision: boolean, hide: (text: string) => string): ToolOutput {
  const { content, structuredContent, isError } = result;
  const isSeen = (block: ContentBlock) =>
    vision && !isError && block.type === 'image' && /^image\/(png|jpeg|gif|webp)$/.test(block.mimeType);
  const parts = content.map((block) => (isSeen(block) ? '[image]' : textOf(block)));
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    parts.push(JSON.stringify(structuredContent));
  const text = hide(parts.join('\n'));
  if (isError) throw new Failure('unknown', 'The MCP tool reported an error.', text);
  const images = content
    .filter(isSeen)
    .flatMap((block) => (block.type === 'image' ? { mediaType: block.mimeType, data: block.data } : []));
  return { text: text || 'Done, with no output.', images: images.length ? images : undefined, keepEnd: true };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return `[${block.mimeType}, not shown to this model]`;
    case 'resource_link':
      return `${block.name}: ${block.uri}`;
    case 'resource':
      return `${block.resource.uri}\n${'text' in block.resource ? block.resource.text : '[binary content]'}`;
  }
}
