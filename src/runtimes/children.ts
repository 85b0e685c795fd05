// The child processes of a sandboxed program: each is a line of the terminal's own shell.
import { type Bytes, MB } from '../core/bytes';
import type { Invocation } from './program';
import { joinBytes } from './shell/lossless';

/** `merges` sends its errors to its output. It is killed after `milliseconds`. */
export type Child = { line: string; cwd: string; env: Record<string, string>; merges?: boolean; milliseconds?: number };

/** What a child has printed since it was last asked. `exitCode` comes once it has ended, and is null if it was killed. */
export type ChildNews = { stdout: Bytes; stderr: Bytes; exitCode?: number | null };

export interface ChildServices {
  /** Runs a child to its end. */
  spawn(child: Child, stdin: Bytes): Promise<Required<ChildNews>>;
  /** The guest chooses `id`. */
  startChild(id: number, child: Child, stdin: Bytes): void;
  /** Waits until there is news. */
  hearChild(id: number): Promise<ChildNews>;
  killChild(id: number): void;
}

const MOST_UNHEARD_BYTES = 64 * MB;
const MOST_AT_ONCE = 16;

/** Children that are still running when `ended` fires are killed. */
export function childServices(parent: Invocation, ended: AbortSignal): ChildServices {
  const children = new Map<number, ReturnType<typeof start>>();
  const waiting: (() => void)[] = [];
  let running = 0;

  /** Each takes two threads, so a program that starts hundreds has them take turns. */
  async function inTurn(work: () => Promise<number>): Promise<number> {
    if (running++ >= MOST_AT_ONCE) await new Promise<void>((resolve) => waiting.push(resolve));
    return work().finally(() => {
      running--;
      waiting.shift()?.();
    });
  }

  function start({ line, cwd, env, merges, milliseconds }: Child, stdin: Bytes) {
    const stop = new AbortController();
    const limit = milliseconds ? [AbortSignal.timeout(milliseconds)] : [];
    const signal = AbortSignal.any([parent.signal, ended, stop.signal, ...limit]);
    const [stdout, stderr]: [Bytes[], Bytes[]] = [[], []];
    let unheard = 0;
    let onNews = () => {};
    const into = (parts: Bytes[]) => (bytes: Bytes) => {
      unheard += bytes.length;
      if (unheard > MOST_UNHEARD_BYTES) return stop.abort();
      parts.push(bytes);
      onNews();
    };
    const streams = { stdin, signal, stdout: into(stdout), stderr: into(merges ? stdout : stderr) };
    const exited = inTurn(() => parent.shell(String(line), { cwd: String(cwd), env, ...streams })).catch((error) => {
      if (unheard > MOST_UNHEARD_BYTES) throw new Error('A child process may print 64 MB at most.');
      if (!signal.aborted) throw error;
      return null;
    });
    exited.catch(() => {});
    return {
      exited,
      kill: () => stop.abort(),
      printed: () =>
        new Promise<undefined>((resolve) => {
          onNews = () => resolve(undefined);
          if (unheard) onNews();
        }),
      take() {
        unheard = 0;
        return { stdout: joinBytes(stdout.splice(0)), stderr: joinBytes(stderr.splice(0)) };
      },
    };
  }

  return {
    async spawn(child, stdin) {
      const { exited, take } = start(child, stdin);
      return { exitCode: await exited, ...take() };
    },
    startChild: (id, child, stdin) => void children.set(id, start(child, stdin)),
    async hearChild(id) {
      const child = children.get(id);
      if (!child) throw new Error('There is no such child process.');
      const exitCode = await Promise.race([child.exited, child.printed()]);
      if (exitCode !== undefined) children.delete(id);
      return { exitCode, ...child.take() };
    },
    killChild: (id) => children.get(id)?.kill(),
  };
}
