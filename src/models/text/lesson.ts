// The one text format that models without tools of their own are taught. Its values need no escaping.
import type { ModelRequest, PromptCall, PromptMessage } from '../../core/model';
import type { JsonSchema, ToolSpec } from '../../core/tool';

export const RESULT_TAG = '<tool_response>';

function writeCall({ name, arguments: input }: Omit<PromptCall, 'id'>): string {
  const values = Object.entries(input).map(
    ([key, value]) =>
      `<parameter=${key}>\n${typeof value === 'string' ? value : JSON.stringify(value)}\n</parameter>\n`,
  );
  return `<tool_call>\n<function=${name}>\n${values.join('')}</function>\n</tool_call>`;
}

/** The one example is a read, since the smallest models copy an example word for word. */
const LESSON = `To use a tool, write a call in exactly this form, with one parameter block for each argument:
${writeCall({ name: 'read_file', arguments: { path: 'README.md' } })}
Write values as they are, without quotes or escapes. Then stop: the result comes in the next message. When the task is done, answer without a call.

Tools (? marks an optional argument):`;

/** Beyond the tools themselves, whose list is shorter than their schemas. */
export const LESSON_TOKENS = Math.ceil(LESSON.length / 3.5);

function describeType(schema: JsonSchema): string {
  if (schema.enum) return `: ${schema.enum.join('|')}`;
  if (schema.type === 'array' || schema.type === 'object') {
    return `: JSON ${JSON.stringify({ ...schema, description: undefined })}`;
  }
  return schema.type && schema.type !== 'string' ? `: ${schema.type}` : '';
}

function describeTool({ name, description, parameters: { properties = {}, required = [] } }: ToolSpec): string {
  const entries = Object.entries(properties);
  const list = entries.map(([key, schema]) => `${key}${required.includes(key) ? '' : '?'}${describeType(schema)}`);
  const notes = entries.flatMap(([key, schema]) => (schema.description ? ` ${key}: ${schema.description}` : []));
  return `- ${name}(${list.join(', ')}): ${description}${notes.join(';')}`;
}

export const lessonFor = (tools: ToolSpec[]): string => [LESSON, ...tools.map(describeTool)].join('\n');

/** The same request with no tools, calls or results but in its text. The roles alternate, as strict templates demand. */
export function asText(request: ModelRequest): ModelRequest {
  const messages = request.messages.map((message): PromptMessage => {
    if (message.role === 'user') return message;
    if (message.role === 'tool') {
      return { role: 'user', text: `${RESULT_TAG}\n${message.text}\n</tool_response>`, images: message.images };
    }
    return { role: 'assistant', text: [message.text, ...message.calls.map(writeCall)].join('\n').trim(), calls: [] };
  });
  const lesson = request.tools.length ? `\n\n${lessonFor(request.tools)}` : '';
  return { ...request, system: request.system + lesson, messages: alternating(messages), tools: [] };
}

/** Joins neighbours of one role, and parts a result from the person's next message. */
export function alternating(messages: PromptMessage[]): PromptMessage[] {
  const joined: PromptMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    const text = `${last?.text}\n\n${message.text}`;
    if (last?.role === 'user' && message.role === 'user') {
      joined.splice(-1, 1, { role: 'user', text, images: [...(last.images ?? []), ...(message.images ?? [])] });
    } else if (last?.role === 'assistant' && message.role === 'assistant') joined.splice(-1, 1, { ...message, text });
    else if (last?.role === 'tool' && message.role === 'user') {
      joined.push({ role: 'assistant', text: 'Noted.', calls: [] }, message);
    } else joined.push(message);
  }
  return joined;
}
