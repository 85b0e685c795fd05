// Gives approved files their proper modes. Chrome makes every new file 0600 and every new folder 0700.
import fs from 'node:fs';
import path from 'node:path';
import type { Path } from '../core/path';
import type { RequestOf } from '../core/runner';
import { isScript } from '../core/script';
import { Secrets } from '../workspace/secrets';
import type { Mirrors } from './mirror/mirrors';
import { Tree } from './mirror/tree';
import { unlessAbsent } from './places';

const FROM_CHROME = { file: 0o600, folder: 0o700 };

export class Modes {
  /** Of files that were about to be moved or deleted, by real path, so that a move and an undo can restore them. */
  readonly #noted = new Map<string, number>();
  readonly #secrets = new Secrets();
  readonly #umask = process.umask();

  constructor(private readonly mirrors: Mirrors) {}

  note({ folder, paths }: RequestOf<'noteModes'>): (number | null)[] {
    const tree = new Tree(folder);
    return paths.map((one) => {
      const found = tree.stat(one);
      if (!found?.isFile()) return null;
      this.#noted.set(path.join(folder, one), found.mode & 0o777);
      return found.mode & 0o777;
    });
  }

  /** `like` is where a moved file came from, and otherwise its own path. */
  set({ folder, created }: RequestOf<'setModes'>): void {
    const tree = new Tree(folder);
    for (const { path: one, like } of created) {
      unlessAbsent(() =>
        tree.withOpen(one, (descriptor) => {
          const found = fs.fstatSync(descriptor);
          if ((found.mode & 0o777) !== FROM_CHROME[found.isDirectory() ? 'folder' : 'file']) return;
          const noted = found.isFile() ? this.#noted.get(path.join(folder, like)) : undefined;
          if (noted === undefined && this.#secrets.isSecret(one)) return;
          const isExecutable =
            found.isDirectory() || startsAsScript(descriptor) || this.#wasMadeExecutable(folder, one);
          fs.fchmodSync(descriptor, noted ?? (isExecutable ? 0o777 : 0o666) & ~this.#umask);
        }),
      );
    }
  }

  #wasMadeExecutable = (folder: string, file: Path): boolean =>
    this.mirrors.openOn(folder).some(({ project }) => (project.tree.stat(file)?.mode ?? 0) & 0o100);
}

function startsAsScript(descriptor: number): boolean {
  const start = Buffer.alloc(4);
  fs.readSync(descriptor, start, 0, start.length, 0);
  return isScript(start);
}
