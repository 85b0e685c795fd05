// debug_start: runs a file under the debugger, up to its first stop.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { parseCommand, RUNNERS, type Target } from '../../runtimes/debug/command';
import { isDebuggable } from '../../runtimes/debug/debuggable';
import { resolvePath } from '../paths';
import { defineTool } from '../tool';
import { nextStop } from './progress';
import { debuggableFile, debuggerToDrive } from './shared';

export const debugStart = defineTool({
  name: 'debug_start',
  description:
    'Run a JS, TS or Python file, or a test file, until a breakpoint, an uncaught error, a failing test or its end. ' +
    'Set breakpoints first.',
  example: 'Run the cart tests in the debugger and see why the total is wrong.',
  effect: 'change',
  runsCode: true,
  deadline: null,
  input: z.object({ program: z.string().min(1).describe('Its path'), args: z.array(z.string()).optional() }),
  summarize: ({ program }) => `Debug ${program}`,
  async run({ program, args = [] }, context) {
    const owner = await debuggerToDrive(context);
    const target = await targetOf(program, context.files);
    const started = owner.start('model', { ...target, args: [...target.args, ...args] }, context);
    return nextStop(owner, started, context.signal);
  },
});

async function targetOf(given: string, files: Reader): Promise<Target> {
  const isFile = await resolvePath(given, files).then(files.stat.bind(files), () => null);
  const command = isFile?.kind === 'file' ? undefined : await parseCommand(given, files);
  if (command && !isDebuggable(command.program)) return command;
  if (!command && !isFile && /^(npm|npx|pnpm|yarn|cd|bash|sh) |&&|\|/.test(given)) {
    const runners = RUNNERS.join(', ');
    throw new Failure(
      'invalid',
      `"${given}" cannot be debugged. Give a file, or one command that starts with ${runners}.`,
    );
  }
  return { args: [], ...command, program: await debuggableFile(command?.program ?? given, files) };
}
