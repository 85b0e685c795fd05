// With the runner connected: the commands that go to the machine although the tab has an answer of its own for them.
import type { Hooks } from './internals';

/** `native PROGRAM …` runs the machine's program of that name, whatever the tab has. */
export const NATIVE = 'native';

/** They tell about the machine, or set up its environments. */
const OF_THE_MACHINE = /^(which|uname|nproc|uv|poetry|pipenv|pdm)$/;

const ACTIVATION = /(^|\/)(\.?venv|env)\/(bin|Scripts)\/activate$/;

/** `installed` names the machine's programs. It is empty without the runner. */
export const handingOver = (installed: readonly string[]): Hooks => ({
  async runCommand(shell, next, name, args, quoted, stdin, ...rest) {
    if (!installed.length || shell.ctx.state.functions.has(name)) return next(name, args, quoted, stdin, ...rest);
    // A virtual environment is first on PATH already, and may be only in the mirror, where the tab cannot read it.
    const activates = /^(\.|source)$/.test(name) && ACTIVATION.test(args[0] ?? '');
    if (activates || name === 'deactivate') return { stdout: '', stderr: '', exitCode: 0 };
    if (OF_THE_MACHINE.test(name) && installed.includes(name)) {
      return shell.runCommand(NATIVE, [name, ...args], [], stdin, true);
    }
    const result = await next(name, args, quoted, stdin, ...rest);
    const sought = name === 'command' && args.length === 2 && args[0] === '-v' && args[1];
    const isMissed = result.exitCode !== 0 && sought && installed.includes(sought);
    return isMissed ? { stdout: `/usr/bin/${sought}\n`, stderr: '', exitCode: 0 } : result;
  },
});
