// What the model is told that the terminal has while the runner is connected.
import type { Machine } from '../../core/runner';
import { runnerOf } from '../../runtimes/native/runner';
import type { Executor } from '../set';

const WELL_KNOWN =
  'node npm pnpm yarn bun deno python3 uv go cargo make cmake gcc java mvn gradle ruby php dotnet curl';

export function describeWithRunner({ workspace, registry }: Executor): void {
  const runner = runnerOf(workspace);
  runner.subscribe(() => {
    const { machine } = runner;
    registry.describe('run_terminal', machine && aboutRunTerminal(machine));
    registry.describe('ask_to_run', machine && ABOUT_ASK_TO_RUN);
  });
}

const ABOUT_ASK_TO_RUN =
  'Ask the user to run a command in the real folder, with their credentials and outside review: git init, rebase, push.';

function aboutRunTerminal({ programs, confinement }: Machine): string {
  const named = WELL_KNOWN.split(' ').filter((name) => programs.includes(name));
  const limits =
    confinement.kind === 'none' ? 'The user is asked before each.' : 'No network, but installs ask the user for it.';
  return `Run a bash command in the project. Has Unix tools, git and the machine's own programs (${named.join(', ')}). ${limits} Start servers with isBackground. To see git-ignored output, prefix "native", as in: native ls dist.`;
}
