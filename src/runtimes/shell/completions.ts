// What a word at the person's prompt may go on to be.
import type { Path } from '../../core/path';
import { beginWork, type Workspace } from '../../workspace/workspace';
import { resolvePath } from './filesystem';
import { toText } from './lossless';
import { machineOf } from './machine';
import type { ShellState } from './protocol';
import { runShell } from './run';

/** Whole words, sorted. A folder ends in `/`. */
export async function completions(workspace: Workspace, shell: ShellState, word: string, isCommand: boolean) {
  const work = beginWork(workspace, { readOnly: 'Completion changes nothing' });
  if (isCommand && !word.includes('/')) {
    let names = '';
    const streams = {
      signal: AbortSignal.timeout(10_000),
      stdout: (bytes: Uint8Array) => (names += toText(bytes)),
      stderr() {},
    };
    await runShell(work, 'ls /bin; compgen -A command', shell, streams);
    return [...new Set(names.split('\n'))].filter((name) => name?.startsWith(word) && name).sort();
  }
  const folder = word.slice(0, word.lastIndexOf('/') + 1);
  const start = word.slice(folder.length);
  const entries = await machineOf(work)
    .list(resolvePath(shell.cwd, folder).slice(1) as Path)
    .catch(() => []);
  return entries
    .filter(({ name }) => name.startsWith(start) && (start || !name.startsWith('.')))
    .map(({ name, kind }) => folder + name + (kind === 'folder' ? '/' : ''))
    .sort();
}
