// run_terminal: a shell line over the Draft.

import { z } from 'zod';
import { MOUNT } from '../../core/path';
import type { Executor } from '../set';
import { defineTool } from '../tool';
import { startJob } from './jobs';
import { terminals } from './terminals';
import { watchForTests } from './test-runs';

const USUAL_SECONDS = 120;
const MOST_SECONDS = 3600;

export const runTerminal = (executor: Executor) =>
  defineTool({
    name: 'run_terminal',
    description:
      'Run a bash command in the project. Has Unix tools, node, npm test/run, npx, python, pytest, git. No network or installs; for other programs use ask_to_run.',
    example: 'Run the tests and fix what fails.',
    aliases: [
      'bash',
      'shell',
      'sh',
      'terminal',
      'exec',
      'run',
      'run_command',
      'execute_command',
      'exec_command',
      'execute_bash',
      'run_shell_command',
      'run_terminal_cmd',
      'run_terminal_command',
      'run_in_terminal',
    ],
    effect: 'change',
    runsCode: true,
    deadline: null,
    input: z.object({
      command: z.string().regex(/\S/, 'must not be empty'),
      explanation: z.string().optional(),
      description: z.string().optional(),
      isBackground: z.boolean().optional(),
      timeout: z.number().min(0).optional().describe('seconds'),
    }),
    unlisted: ['explanation', 'description'],
    summarize: ({ command, isBackground }) => `${isBackground ? 'Start' : 'Run'} ${command}`,
    async run({ command, isBackground, timeout }, context) {
      const seconds = Math.min(timeout || (isBackground ? MOST_SECONDS : USUAL_SECONDS), MOST_SECONDS);
      if (isBackground) {
        const { id } = startJob(executor, command, seconds, context);
        return `Started in the background with id ${id}. Read it with get_terminal_output; end it with kill_terminal.`;
      }
      const terminal = terminals.agentOf(context.draft);
      terminal.note(`$ ${command}`);
      const { work, onProgram } = watchForTests(context);
      const options = { seconds, signal: context.signal, onOutput: context.output, onProgram };
      const { output, exitCode, caveat } = await terminal
        .run(work, command, options)
        .finally(() => terminal.note(`[${terminal.status}]`));
      const { cwd } = terminal.shell;
      return {
        header: caveat,
        text: `${output}${cwd === MOUNT ? '' : `[the shell is now in ${cwd}]\n`}exit code ${exitCode}`,
        keepEnd: true,
        howToGetRest: () => 'To see the rest, pipe the command through grep, head or tail.',
      };
    },
  });
