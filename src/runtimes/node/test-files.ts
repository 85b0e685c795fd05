// Runs test files, each in a sandbox of its own and several at once, and hands back their results in order.
import type { Bytes } from '../../core/bytes';
import type { Invocation } from '../program';
import type { RunServices, TestResult } from './job';
import { fileResult, hasFailed } from './report';

const MOST_AT_ONCE = Math.max(2, Math.min(6, (globalThis.navigator?.hardwareConcurrency ?? 2) - 1));

export type RunFile = (file: string, invocation: Invocation, services: Partial<RunServices>) => Promise<number>;

/** The oldest unfinished file prints as it goes, and the others' output waits for its turn. Under a debugger, one runs at a time. */
export async function runTestFiles(
  files: string[],
  invocation: Invocation,
  runFile: RunFile,
  onFile: (file: string, results: TestResult[]) => void,
  isWatched: boolean,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([invocation.signal, stop.signal]);
  const start = (file: string) => {
    const results: TestResult[] = [];
    let held: (() => void)[] | undefined = [];
    let heldBytes = 0;
    const release = () => {
      for (const write of held ?? []) write();
      held = undefined;
    };
    const holding = (write: (bytes: Bytes) => void) => (bytes: Bytes) => {
      if (!held) return write(bytes);
      held.push(() => write(bytes));
      heldBytes += bytes.length;
      // The terminal's own limit must see output that never ends.
      if (heldBytes > 100_000) release();
    };
    const own = {
      ...invocation,
      signal,
      stdout: holding(invocation.stdout),
      stderr: holding(invocation.stderr),
    };
    const report = (result: TestResult) => void results.push(result);
    const done = runFile(file, own, { report }).then((code) => {
      if (code && !hasFailed(results))
        results.push(fileResult(file, `It ended with exit code ${code}; see its output above.`));
      return results;
    });
    done.catch(() => {});
    return { done, release };
  };
  const runs = files.slice(0, isWatched ? 1 : MOST_AT_ONCE).map(start);
  try {
    for (const [index, { done, release }] of runs.entries()) {
      release();
      onFile(files[index] as string, await done);
      const next = files[runs.length];
      if (next) runs.push(start(next));
    }
  } finally {
    stop.abort();
  }
}
