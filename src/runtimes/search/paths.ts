// Tests paths against a model's or a project's patterns. Any of them may never end, so they run in the scan worker.
import { scanWorker } from './scan';

const DEADLINE = {
  ms: 10_000,
  message: 'A pattern for file names ran for 10 s and was stopped. Avoid nested repeats such as (a+)+.',
};

/** Those of `paths` that any of the expressions matches. */
export async function pathsMatching(
  paths: string[],
  expressions: RegExp[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  if (!paths.length || !expressions.length) return new Set();
  return new Set(await scanWorker.run((scanner) => scanner.paths(paths, expressions), { signal, deadline: DEADLINE }));
}
