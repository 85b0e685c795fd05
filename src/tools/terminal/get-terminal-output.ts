// get_terminal_output: what a terminal has printed so far.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import { withoutColours } from '../../runtimes/colours';
import { defineTool } from '../tool';
import { endingLine } from './terminal';
import { terminals } from './terminals';

export const getTerminalOutput = defineTool({
  name: 'get_terminal_output',
  description: "Read a terminal's output so far. Without id, the latest background command.",
  example: 'How is the test run in the background doing?',
  aliases: ['bash_output', 'read_terminal'],
  effect: 'read',
  input: z.object({ id: z.string().optional() }),
  summarize: ({ id }) => (id ? `Read terminal ${id}` : 'Read the latest terminal'),
  async run({ id }, { draft }) {
    const seen = terminals.seenBy(draft);
    const latest = seen.findLast(({ kind }) => kind === 'background') ?? seen.findLast(({ command }) => command);
    const terminal = id ? terminals.getFor(draft, id) : latest;
    if (!terminal) throw new Failure('not_found', 'No command has run yet. Start one with run_terminal.');
    const { status } = terminal;
    const log = withoutColours(terminal.log);
    return { text: log.endsWith(`[${status}]\n`) ? log.trimEnd() : `${endingLine(log)}[${status}]`, keepEnd: true };
  },
});
