// list_terminals: each terminal with its last command.
import { z } from 'zod';
import { defineTool } from '../tool';
import { terminals } from './terminals';

const LONGEST_COMMAND = 200;

export const listTerminals = defineTool({
  name: 'list_terminals',
  description: 'List the terminals and background commands, with their ids.',
  example: 'What is still running?',
  effect: 'read',
  input: z.object({}),
  summarize: () => 'List the terminals',
  async run(_, { draft }) {
    const lines = terminals
      .seenBy(draft)
      .filter(({ command }) => command)
      .map(
        ({ id, command, status }) => `${id}: ${command.replaceAll('\n', ' ').slice(0, LONGEST_COMMAND)} [${status}]`,
      );
    return lines.join('\n') || 'No command has run yet.';
  },
});
