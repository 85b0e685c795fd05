// One call of an MCP tool, with progress and cancellation, whether the server answers at once or runs it as a task.
import {
  type CallToolResult,
  type Client,
  type Progress,
  specTypeSchemas,
  type Tool,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { untilAborted } from '../../core/abort';

/** Builds are slow, so only silence ends a call. */
const SILENT_MS = 10 * 60_000;
const USUAL_POLL_MS = 1000;
const SHORTEST_POLL_MS = 100;

const taskSchema = z.object({
  taskId: z.string(),
  status: z.string(),
  statusMessage: z.string().optional(),
  pollInterval: z.number().optional(),
});

export type Calling = { signal: AbortSignal; onProgress(line: string): void };

export function callTool(
  client: Client,
  tool: Tool,
  input: Record<string, unknown>,
  calling: Calling,
): Promise<CallToolResult> {
  const params = { name: tool.name, arguments: input };
  if (tool.execution?.taskSupport === 'required') return runAsTask(client, params, calling);
  // The SDK would check the result against the output schema, patterns and all, in this thread.
  return client.callTool(params, { ...optionsFor(calling), toolDefinition: { ...tool, outputSchema: undefined } });
}

function optionsFor({ signal, onProgress }: Calling) {
  const onprogress = ({ progress, total, message }: Progress) =>
    onProgress([total ? `${progress} of ${total}` : progress, message].filter((part) => part !== undefined).join(': '));
  return { signal, onprogress, timeout: SILENT_MS, resetTimeoutOnProgress: true };
}

/** The tasks of revision 2025-11-25, which the SDK no longer runs by itself. */
async function runAsTask(client: Client, params: Record<string, unknown>, calling: Calling): Promise<CallToolResult> {
  const { signal, onProgress } = calling;
  const options = optionsFor(calling);
  const creation = { method: 'tools/call', params: { ...params, task: {} } };
  let { task } = await client.request(creation, z.object({ task: taskSchema }), options);
  const about = (method: string) => ({ method, params: { taskId: task.taskId } });
  signal.addEventListener('abort', () => client.request(about('tasks/cancel'), z.unknown()).catch(() => {}));
  for (let said: string | undefined; task.status === 'working'; ) {
    if (task.statusMessage && task.statusMessage !== said) onProgress(task.statusMessage);
    said = task.statusMessage;
    const wait = Math.max(SHORTEST_POLL_MS, task.pollInterval ?? USUAL_POLL_MS);
    await untilAborted(new Promise((resolve) => setTimeout(resolve, wait)), signal);
    task = await client.request(about('tasks/get'), taskSchema, { signal });
  }
  return client.request(about('tasks/result'), specTypeSchemas.CallToolResult, options);
}
