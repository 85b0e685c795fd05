// The disposable worker that holds TypeScript's language service. All that it knows can be read again.
import { expose } from 'comlink';
import type { Path } from '../../../core/path';
import type { Compilation } from './compile';
import type { Engine, Reach } from './engine';
import type { Disk, Update } from './mirror';

let engine: Engine;

export const service = {
  /** The engine awaits the compiler as it is imported, and calls that came meanwhile would be lost. */
  async connect(disk: Disk): Promise<void> {
    engine = new (await import('./engine')).Engine(disk);
  },
  update: (update: Update) => engine.mirror.update(update),
  check: (paths: Path[], ms: number) => engine.check(paths, ms),
  dependents: (paths: Path[], reach: Reach) => engine.dependents(paths, reach),
  compile: (how: Compilation) => engine.compile(how),
  fixes: (path: Path, line: number) => engine.fixes(path, line),
};

expose(service);
