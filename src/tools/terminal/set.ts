// The terminal set, and its functions for the panel.
import type { Executor, ToolSet } from '../set';
import { askToRun } from './ask-to-run';
import { describeWithRunner } from './descriptions';
import { getTerminalOutput } from './get-terminal-output';
import { getTerminalSelection } from './get-terminal-selection';
import { cancelJobsOn, runForPerson } from './jobs';
import { killTerminal } from './kill-terminal';
import { listTerminals } from './list-terminals';
import { runTerminal } from './run-terminal';
import { type News, terminals } from './terminals';
import { testFindings } from './verdicts/findings';
import { runLogOf } from './verdicts/run-log';
import { createTrials } from './verdicts/trials';

function panelApi(executor: Executor) {
  return {
    watch: (listener: (news: News) => unknown) => terminals.watch(listener),
    async open(): Promise<string> {
      const { id } = terminals.add('person');
      await terminals.flush();
      return id;
    },
    close: (id: string) => terminals.close(id),
    stop: (id: string) => terminals.get(id).stop('Stopped by the user.'),
    isUnfinished: async (text: string) => (await import('../../runtimes/shell/engine')).isUnfinishedApart(text),
    /** Resolves after the last news of the command. */
    async run(id: string, command: string, history: string[]): Promise<void> {
      const terminal = terminals.get(id);
      terminal.shell = { ...terminal.shell, history };
      await runForPerson(executor, terminal, command);
      await terminals.flush();
    },
    async complete(id: string, word: string, isCommand: boolean): Promise<string[]> {
      const { completions } = await import('../../runtimes/shell/completions');
      return completions(executor.workspace, terminals.get(id).shell, word, isCommand);
    },
    select(text: string): void {
      terminals.selection = text;
    },
  };
}

export function terminalSet(executor: Executor) {
  const { workspace } = executor;
  describeWithRunner(executor);
  return {
    name: 'terminal',
    summary: 'background commands, and asking the user to run one',
    tools: [runTerminal(executor), askToRun, getTerminalOutput, listTerminals, getTerminalSelection, killTerminal],
    api: { ...panelApi(executor), ...createTrials(workspace) },
    inspect: async ({ changes }, draft) => (draft ? testFindings(workspace, changes, draft.id) : []),
    onRejected: cancelJobsOn,
    onDecided: ({ id }) => void runLogOf(workspace).release(id),
  } satisfies ToolSet;
}
