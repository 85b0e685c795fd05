// Runs a command line in the real folder, outside review and undo. Only the person's click may lead here.
import type { Bytes } from '../../core/bytes';
import { ROOT } from '../../core/path';
import { runnerOf } from '../../runtimes/native/runner';
import type { Workspace } from '../../workspace/workspace';

/** There is no terminal in which to answer a prompt or to edit a message. */
const UNATTENDED = { TERM: 'dumb', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true', PAGER: 'cat' };

/** Resolves to the exit code. */
export async function runInFolder(
  workspace: Workspace,
  command: string,
  signal: AbortSignal,
  onOutput: (text: string) => unknown,
): Promise<number> {
  const runner = runnerOf(workspace);
  const { platform, programs = [] } = runner.machine ?? {};
  const shell =
    platform === 'win32' ? ['powershell', '-NoProfile', '-Command'] : [programs.includes('bash') ? 'bash' : 'sh', '-c'];
  const asText = () => {
    const decoder = new TextDecoder();
    return (bytes: Bytes) => void onOutput(decoder.decode(bytes, { stream: true }));
  };
  const started = runner.start({
    argv: [...shell, command],
    env: UNATTENDED,
    stdout: asText(),
    stderr: asText(),
    signal,
  });
  started.endInput();
  return started.exited.finally(() => workspace.watch.report([ROOT]));
}
