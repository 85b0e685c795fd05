// The files of a sandbox, with the rules and errors of POSIX. A guest reaches them by `connect<FileService>().call`.
import type { Bytes } from '../../core/bytes';
import { type FailureType, toFailure } from '../../core/failure';
import type { Files, Listed, Stat } from '../../core/files';
import { ancestorsOf, type Path, parentOf } from '../../core/path';
import { moveTree, placeOf, removeTree } from '../../workspace/tree';
import { type ErrnoCode, errnoError } from './errno';

/** Paths are absolute. Errors have a `code` from `ERRNO`, and a message without the path. */
export interface FileService {
  stat(path: string): Promise<Stat | null>;
  /** Sorted by name. */
  list(path: string): Promise<Listed[]>;
  read(path: string): Promise<Bytes>;
  /** The folder must exist. */
  write(path: string, bytes: Bytes): Promise<void>;
  makeFolder(path: string, recursive?: boolean): Promise<void>;
  removeFile(path: string): Promise<void>;
  removeFolder(path: string, recursive?: boolean): Promise<void>;
  /** Moves a file or a folder, over a file or an empty folder. */
  rename(from: string, to: string): Promise<void>;
}

const CODES: Partial<Record<FailureType, ErrnoCode>> = {
  not_found: 'ENOENT',
  exists: 'EEXIST',
  invalid: 'EINVAL',
  too_large: 'ENOSPC',
  permission: 'EACCES',
  security: 'EACCES',
  user_rejected: 'EACCES',
};

/** `machine` holds the whole tree, by absolute path less its first slash. */
export function fileService(machine: Files): FileService {
  const kindOf = async (path: Path) => (await machine.stat(path))?.kind;

  async function missing(path: Path): Promise<Error> {
    const above = await Promise.all(ancestorsOf(path).map(kindOf));
    return errnoError(above.includes('file') ? 'ENOTDIR' : 'ENOENT');
  }

  async function expect(path: Path, wanted: Stat['kind']): Promise<void> {
    const kind = await kindOf(path);
    if (kind === wanted) return;
    throw kind ? errnoError(kind === 'file' ? 'ENOTDIR' : 'EISDIR') : await missing(path);
  }

  /** Looks for the cause only after a failure, which saves a `stat` on each read. */
  const explained = <T>(work: Promise<T>, path: Path, wanted: Stat['kind']) =>
    work.catch(async (error) => {
      await expect(path, wanted);
      throw error;
    });

  return {
    stat: posix((path) => machine.stat(path)),
    list: posix(async (path) =>
      (await explained(machine.list(path), path, 'folder')).toSorted((a, b) => (a.name < b.name ? -1 : 1)),
    ),
    read: posix((path) => explained(machine.read(path), path, 'file')),
    write: posix(async (path, bytes: Bytes) => {
      if (!(bytes instanceof Uint8Array) || !(bytes.buffer instanceof ArrayBuffer)) throw errnoError('EINVAL');
      const kind = await kindOf(path);
      if (kind === 'folder') throw errnoError('EISDIR');
      if (!kind) await expect(parentOf(path), 'folder');
      await machine.write(path, bytes);
    }),
    makeFolder: posix(async (path, recursive?: boolean) => {
      const kind = await kindOf(path);
      if (kind === 'folder' && recursive) return;
      if (kind) throw errnoError('EEXIST');
      await expect(parentOf(path), 'folder').catch((error) => {
        if (!recursive || error.code !== 'ENOENT') throw error;
      });
      await machine.makeFolder(path);
    }),
    removeFile: posix(async (path) => {
      await expect(path, 'file');
      await machine.remove(path);
    }),
    removeFolder: posix(async (path, recursive?: boolean) => {
      await expect(path, 'folder');
      if (!recursive && (await machine.list(path)).length) throw errnoError('ENOTEMPTY');
      await removeTree(machine, path);
    }),
    rename: posix(async (from, target: string) => {
      const to = toPath(target);
      const [kind, replaced] = await Promise.all([kindOf(from), kindOf(to)]);
      if (!kind) throw await missing(from);
      if (from === to) return;
      const place = await placeOf(machine, to, from);
      if (place === 'respelled') return moveTree(machine, from, to);
      if (place === 'within') throw errnoError(kind === 'file' ? 'ENOTDIR' : 'EINVAL');
      await (replaced ? expect(to, kind) : expect(parentOf(to), 'folder'));
      if (replaced === 'folder' && (await machine.list(to)).length) throw errnoError('ENOTEMPTY');
      if (replaced) await machine.remove(to);
      await moveTree(machine, from, to);
    }),
  };
}

const posix =
  <Rest extends unknown[], Result>(work: (path: Path, ...rest: Rest) => Promise<Result>) =>
  async (path: string, ...rest: Rest): Promise<Result> => {
    try {
      return await work(toPath(path), ...rest);
    } catch (error) {
      if (typeof (error as { code?: unknown }).code === 'string') throw error;
      const { type, message } = toFailure(error);
      throw errnoError(CODES[type] ?? 'EIO', message);
    }
  };

function toPath(absolute: string): Path {
  // Windows would read a backslash as a separator, and so reach a file under a name that no rule has seen.
  if (typeof absolute !== 'string' || /[\0\\]/.test(absolute)) throw errnoError('ENOENT');
  const parts: string[] = [];
  for (const part of absolute.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/') as Path;
}
