// Lends each line a worker of its own, so that ending one line never harms another.
import { proxy, type Remote } from 'comlink';
import { DisposableWorker } from '../disposable';
import type { Ended, Host, Line } from './protocol';
import type { ShellWorker } from './worker';

/** One for a line, and one for the npm script that it may start. */
const MOST_IDLE = 2;

const PARSING_MS = 30_000;

const idle: DisposableWorker<ShellWorker>[] = [];

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: 'shell' });

export const interpretApart = (line: Line, host: Host, signal: AbortSignal): Promise<Ended> =>
  apart((api) => api.interpret(line, proxy(host)), signal);

/** What cannot be judged is taken for whole, so that running it says what is wrong. */
export const isUnfinishedApart = (text: string): Promise<boolean> =>
  apart((api) => api.isUnfinished(text), AbortSignal.timeout(PARSING_MS)).catch(() => false);

async function apart<T>(work: (api: Remote<ShellWorker>) => Promise<T>, signal: AbortSignal): Promise<T> {
  const worker = idle.pop() ?? new DisposableWorker<ShellWorker>(spawn);
  try {
    return await worker.run(work, { signal });
  } finally {
    if (idle.length < MOST_IDLE) idle.push(worker);
    else worker.terminate();
  }
}
