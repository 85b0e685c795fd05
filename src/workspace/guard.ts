// The rules of the file layer: secrets, .git and read-only modes. Every tool's files pass through here.
import { Failure } from '../core/failure';
import type { Files } from '../core/files';
import { isInGit, type Path } from '../core/path';
import type { Person } from '../core/question';
import type { SecretAccess } from './secrets';

type Checks = { read?(path: Path): Promise<void>; change?(path: Path): void; moved?(from: Path, to: Path): void };

function checked(files: Files, { read, change, moved }: Checks): Files {
  const reading =
    <T>(work: (path: Path) => Promise<T>) =>
    async (path: Path) => {
      await read?.(path);
      return work(path);
    };
  const changing =
    <Rest extends unknown[]>(work: (path: Path, ...rest: Rest) => Promise<void>) =>
    async (path: Path, ...rest: Rest) => {
      change?.(path);
      return work(path, ...rest);
    };
  return {
    naming: files.naming,
    encodingOf: files.encodingOf,
    stat: (path) => files.stat(path),
    list: (folder) => files.list(folder),
    open: reading((path) => files.open(path)),
    read: reading((path) => files.read(path)),
    write: changing(files.write),
    makeFolder: changing(files.makeFolder),
    remove: changing(files.remove),
    move: changing(async (from, to: Path) => {
      change?.(to);
      await files.move(from, to);
      moved?.(from, to);
    }),
  };
}

/** `reason` says why, as in "Ask mode cannot change files". */
export const readOnly = (files: Files, reason: string): Files =>
  checked(files, {
    change(path) {
      throw new Failure('permission', `${reason}, so ${path} was left as it is.`);
    },
  });

/** Secret files are read only with the person's yes, and `.git` is not written at all. */
export const guarded = (files: Files, secrets: SecretAccess, person: Person): Files =>
  checked(files, {
    async read(path) {
      if (!secrets.isHidden(path) || (await files.stat(path))?.kind !== 'file') return;
      await secrets.unlock(path, person);
    },
    change(path) {
      if (isInGit(path)) throw new Failure('security', `${path} is inside .git, which only the git tools may change.`);
    },
    moved: (from, to) => secrets.follow(from, to),
  });
