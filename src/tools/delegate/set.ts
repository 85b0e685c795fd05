// delegate: hands a question to a conversation of its own, so that what it reads stays out of the chat's window.
import { z } from 'zod';
import type { ToolSet } from '../set';
import { defineTool } from '../tool';

const delegate = defineTool({
  name: 'delegate',
  description:
    'Have an assistant with a fresh context read and search the project, and get only its answer. It cannot see this chat or change files, so say all that it needs.',
  example: 'Find out how sessions expire, without filling this chat with the files.',
  effect: 'read',
  deadline: null,
  input: z.object({ task: z.string().regex(/\S/, 'must not be empty') }),
  summarize: ({ task }) => `Delegate: ${task}`,
  run: ({ task }, context) => context.delegate(task),
});

export function delegateSet() {
  return { name: 'delegate', summary: 'research in a window of its own', tools: [delegate] } satisfies ToolSet;
}
