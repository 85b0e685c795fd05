// kill_terminal: ends a background command.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import { defineTool } from '../tool';
import { terminals } from './terminals';

export const killTerminal = defineTool({
  name: 'kill_terminal',
  description: 'End a background command. Its changes are discarded.',
  example: 'Stop the command that is running in the background.',
  aliases: ['kill_shell', 'kill_bash'],
  effect: 'change',
  input: z.object({ id: z.string() }),
  summarize: ({ id }) => `End terminal ${id}`,
  async run({ id }, { draft }) {
    const terminal = terminals.getFor(draft, id);
    if (terminal.kind === 'person')
      throw new Failure('permission', `${id} is the user's terminal. Ask them to end it.`);
    if (!terminal.busy) return `Terminal ${id} had already ended: ${terminal.status}`;
    terminal.stop('Killed.');
    return `Killed terminal ${id}. Its changes to the folder were discarded.`;
  },
});
