// Decides what a command's name runs, and adds to its result what the files and devices had to say.
import type { ExecResult } from 'just-bash/browser';
import { nameOf } from '../../core/path';
import { reasonOf } from './filesystem';
import type { Hooks, Interpreter } from './internals';
import { fromBinary, toText } from './lossless';
import type { Host } from './protocol';

export type Running = { name: string; args: string[]; cwd: string; stdin: string; printed: string[]; notes: string[] };

const idle = (): Running => ({ name: '', args: [], cwd: '/', stdin: '', printed: [], notes: [] });

export function dispatching(host: Host, programs: string[]): { hooks: Hooks; running(): Running } {
  let running = idle();

  async function noting(command: Running, work: () => Promise<ExecResult>): Promise<ExecResult> {
    const outer = running;
    running = command;
    try {
      const result = await work();
      const { printed, notes } = command;
      if (notes.length)
        return { ...withPrinted(result, printed), stderr: result.stderr + [...new Set(notes)].join('') };
      return withPrinted(result, printed);
    } finally {
      running = outer;
    }
  }

  async function runFound(shell: Interpreter, name: string, args: string[], stdin: string) {
    const { cwd } = shell.ctx.state;
    const found = await host.find(name, cwd);
    if (found === 'native') {
      await host.refuse(`${nameOf(name)} is a native program`, { argv: [name, ...args], cwd, exitCode: 126 });
      return failed(`bash: ${name}: cannot execute binary file`, 126);
    }
    const [program, ...first] = found ?? [];
    return program ? shell.runCommand(program, [...first, ...args], [], stdin, true) : undefined;
  }

  const hooks: Hooks = {
    executeCommand: (_, next, command, ...rest) =>
      noting(idle(), () =>
        next(command, ...rest).catch((error) => {
          // A redirection that fails would otherwise end the whole line.
          if (!error.errno) throw error;
          return failed(`bash: ${error.file}: ${reasonOf(error)}`, 1);
        }),
      ),
    async runCommand(shell, next, given, args, quoted, stdin, ...rest) {
      const { cwd, groupStdin } = shell.ctx.state;
      const name = /^(\/usr(\/local)?)?\/bin\/[^/]+$/.test(given) ? nameOf(given) : given;
      const wrapped = inEnvironment(name, args);
      if (wrapped) return shell.runCommand(wrapped[0] as string, wrapped.slice(1), [], stdin, true);
      if (name.includes('/'))
        return (await runFound(shell, name, args, stdin)) ?? next(name, args, quoted, stdin, ...rest);
      const command = { ...idle(), name, args, cwd, stdin: stdin || groupStdin || '' };
      const result = await noting(command, () => next(name, args, quoted, stdin, ...rest));
      if (result.exitCode !== 127 || !result.stderr.startsWith(`bash: ${name}: command not `)) return result;
      const found = await runFound(shell, name, args, stdin);
      if (found) return found;
      await host.refuse(`${name} is not among the programs of this terminal`, {
        argv: [name, ...args],
        cwd,
        exitCode: 127,
      });
      return failed(notHere(name, programs), 127);
    },
    executeUserScript: async (shell, next, path, args, stdin = '') =>
      (await runFound(shell, path, args, stdin)) ?? next(path, args, stdin),
  };
  return { hooks, running: () => running };
}

/** The command in `uv run pytest` and the like. The project's environment is used without their help. */
function inEnvironment(tool: string, [action, ...args]: string[]): string[] | undefined {
  if (!/^(uv|poetry|pipenv|pdm)$/.test(tool) || action !== 'run') return undefined;
  const words = args.slice(args.findIndex((arg) => !/^(--|-q|--(quiet|frozen|locked|no-sync|offline))$/.test(arg)));
  if (words[0] === '-m' || words[0]?.endsWith('.py')) return ['python3', ...words];
  return /^[^-]/.test(words[0] ?? '') ? words : undefined;
}

const failed = (message: string, exitCode: number): ExecResult => ({ stdout: '', stderr: `${message}\n`, exitCode });

function withPrinted(result: ExecResult, printed: string[]): ExecResult {
  if (!printed.some(Boolean)) return result;
  const own =
    result.stdoutKind === 'bytes' || result.stdoutEncoding ? toText(fromBinary(result.stdout)) : result.stdout;
  return { stdout: own + printed.join(''), stderr: result.stderr, exitCode: result.exitCode };
}

const EVERYDAY = ['ls', 'cat', 'grep', 'rg', 'sed', 'awk', 'find', 'xargs', 'sort', 'diff', 'jq'];

const notHere = (name: string, programs: string[]) =>
  `bash: ${name}: command not found
This terminal runs in a browser tab, with no network. It has ${programs.join(', ')}, and ${EVERYDAY.join(', ')} and other Unix tools (ls /bin lists them).`;
