// Reads each installed file once for all the test files of a run, since the browser's file calls are slow.
import { MB } from '../../core/bytes';
import type { Files } from '../../core/files';
import type { Path } from '../../core/path';
import type { Machine } from '../program';

const MOST_BYTES = 128 * MB;

export function withInstalledKept(machine: Machine): Machine {
  const stats = new Map<Path, ReturnType<Files['stat']>>();
  const contents = new Map<Path, ReturnType<Files['read']>>();
  let bytes = 0;
  const isInstalled = (path: Path) => path.includes('/node_modules');
  const keeping =
    <T>(kept: Map<Path, Promise<T>>, work: (path: Path) => Promise<T>) =>
    (path: Path) => {
      const result = kept.get(path) ?? work(path);
      if (isInstalled(path) && bytes < MOST_BYTES) kept.set(path, result);
      return result;
    };
  const changing =
    <Args extends unknown[]>(work: (...args: Args) => Promise<void>) =>
    (...args: Args) =>
      work(...args).finally(() => {
        if (args.some((arg) => typeof arg === 'string' && isInstalled(arg as Path)))
          for (const kept of [stats, contents]) kept.clear();
      });
  return {
    ...machine,
    stat: keeping(stats, (path) => machine.stat(path)),
    read: keeping(contents, async (path) => {
      const content = await machine.read(path);
      if (isInstalled(path)) bytes += content.length;
      return content;
    }),
    write: changing(machine.write),
    makeFolder: changing(machine.makeFolder),
    remove: changing(machine.remove),
    move: changing(machine.move),
  };
}
