// ask_to_run: has the person run, on their own machine, what the tab cannot.
import { z } from 'zod';
import { Failure, toFailure } from '../../core/failure';
import { runInFolder } from '../runner/in-folder';
import { defineTool, type ToolContext, type ToolOutput } from '../tool';
import { endingLine } from './terminal';

const MOST_KEPT = 1_000_000;

export const askToRun = defineTool({
  name: 'ask_to_run',
  description: 'Ask the user to run a command on their machine and paste its output: installs, go, cargo, servers.',
  example: 'Build this with cargo and fix the errors.',
  effect: 'read',
  afterReview: true,
  deadline: null,
  input: z.object({ command: z.string().regex(/\S/, 'must not be empty'), explanation: z.string().optional() }),
  summarize: ({ command }) => `Ask you to run ${command}`,
  async run({ command, explanation }, context) {
    const { accepted, text, run } = await context.askInCard({ kind: 'run', command, explanation });
    if (!accepted) {
      throw new Failure(
        'user_rejected',
        `The user did not run it. ${text ? `They said: ${text}` : 'Go on without it.'}`,
      );
    }
    if (run) return runByClick(command, context);
    if (!text.trim()) return 'The user ran it, and pasted no output.';
    return { header: 'The user ran it, and pasted this:', text, keepEnd: true };
  },
});

async function runByClick(command: string, { workspace, signal, output }: ToolContext): Promise<ToolOutput> {
  let printed = '';
  const onOutput = (text: string) => {
    printed = (printed + text).slice(-MOST_KEPT);
    output(text);
  };
  try {
    const exitCode = await runInFolder(workspace, command, signal, onOutput);
    const text = `${endingLine(printed)}exit code ${exitCode}`;
    return { header: 'The user ran it in the real folder:', text, keepEnd: true };
  } catch (error) {
    const { type, message } = toFailure(error);
    throw new Failure(type, `${message} What it had done in the real folder stays.`, printed);
  }
}
