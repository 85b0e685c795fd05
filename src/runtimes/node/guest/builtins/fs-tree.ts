// The synchronous functions of node:fs that look at and change the tree.

import type { Stat } from '../../../../core/files';
import { errnoError } from '../../../sandbox/errno';
import { coded } from '../errors';
import { host } from '../host';
import { picomatch } from '../lazy';
import { refusing } from '../refusals';
import { constants, Dirent, nameOf, onPath, onPaths, optionsOf, Stats } from './fs-entries';
import { disk } from './open-files';
import { path } from './path';

function existing(full: string): Stat {
  const found = disk.stat(full);
  if (!found) throw errnoError('ENOENT');
  return found;
}

const statAs = (syscall: string) => (name: unknown, options?: unknown) =>
  onPath(syscall, name, (full) => {
    const { throwIfNoEntry = true, bigint } = optionsOf(options);
    const found = throwIfNoEntry ? existing(full) : disk.stat(full);
    return found ? new Stats(full, found, Boolean(bigint)) : undefined;
  });

/** Breadth first, as Node lists. Each path is relative to `root`. */
function below(root: string, enters: (relative: string) => boolean) {
  const found: { relative: string; kind: Stat['kind'] }[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const { name, kind } of disk.list(path.join(root, folder))) {
      const relative = path.join(folder, name);
      found.push({ relative, kind });
      if (kind === 'folder' && enters(relative)) folders.push(relative);
    }
  }
  return found;
}

const direntIn = (folder: string, { relative, kind }: { relative: string; kind: Stat['kind'] }) =>
  new Dirent(
    path.basename(relative),
    relative.includes('/') ? path.join(folder, path.dirname(relative)) : folder,
    kind,
  );

function readdir(name: unknown, options?: unknown) {
  const { recursive, withFileTypes } = optionsOf(options);
  const entries = onPath('scandir', name, (full) => below(full, () => Boolean(recursive)));
  return entries.map((entry) => (withFileTypes ? direntIn(nameOf(name), entry) : entry.relative));
}

function glob(patterns: string | string[], options?: unknown) {
  const { cwd = '.', exclude = [], withFileTypes } = optionsOf(options);
  const excludes = (typeof exclude === 'function' ? exclude : picomatch().default(exclude as string[])) as (
    one: string,
  ) => boolean;
  return [patterns].flat().flatMap((pattern) => {
    const { base, glob: rest } = picomatch().default.scan(pattern);
    const root = path.resolve(nameOf(cwd), base);
    const kind = disk.stat(root)?.kind;
    if (!rest || kind !== 'folder') return kind && !rest ? [base] : [];
    const matches = picomatch().default(rest);
    const depth = rest.includes('**') ? Infinity : rest.split('/').length;
    return below(root, (folder) => folder.split('/').length < depth && !excludes(path.join(base, folder)))
      .filter(({ relative }) => matches(relative) && !excludes(path.join(base, relative)))
      .map((entry) => (withFileTypes ? direntIn(root, entry) : path.join(base, entry.relative)));
  });
}

const mkdir = (name: unknown, options?: unknown) =>
  onPath('mkdir', name, (full) => {
    if (!optionsOf(options).recursive) return disk.makeFolder(full);
    let first: string | undefined;
    for (let at = full; !disk.stat(at); at = path.dirname(at)) first = at;
    disk.makeFolder(full, true);
    return first;
  });

const rm = (name: unknown, options?: unknown) =>
  onPath('lstat', name, (full) => {
    const { force, recursive } = optionsOf(options);
    const found = force ? disk.stat(full) : existing(full);
    if (found?.kind === 'file') disk.removeFile(full);
    else if (found && recursive) disk.removeFolder(full, true);
    else if (found) throw coded('ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${name}`);
  });

const copyFile = (from: unknown, to: unknown, mode = 0) =>
  onPaths('copyfile', from, to, (source, target) => {
    if (mode & constants.COPYFILE_EXCL && disk.stat(target)) throw errnoError('EEXIST');
    disk.write(target, disk.read(source));
  });

function cp(from: unknown, to: unknown, options?: unknown): void {
  const { recursive, force = true, errorOnExist, filter } = optionsOf(options);
  if (typeof filter === 'function' && !filter(nameOf(from), nameOf(to))) return;
  onPaths('cp', from, to, (source, target) => {
    if (`${target}/`.startsWith(`${source}/`)) throw coded('ERR_FS_CP_EINVAL', `Cannot copy ${source} into itself`);
    if (existing(source).kind === 'file') {
      disk.makeFolder(path.dirname(target), true);
      if (force || !disk.stat(target)) copyFile(source, target);
      else if (errorOnExist) throw coded('ERR_FS_CP_EEXIST', `${target} already exists`);
      return;
    }
    if (!recursive) throw coded('ERR_FS_EISDIR', `Recursive option is required to copy a directory: ${source}`);
    disk.makeFolder(target, true);
    for (const { name } of disk.list(source)) cp(path.join(nameOf(from), name), path.join(nameOf(to), name), options);
  });
}

function opendir(name: unknown, options?: unknown) {
  const entries = readdir(name, { ...optionsOf(options), withFileTypes: true });
  const readSync = () => entries.shift() ?? null;
  return {
    path: nameOf(name),
    readSync,
    read: async () => readSync(),
    closeSync() {},
    async close() {},
    async *[Symbol.asyncIterator]() {
      yield* entries;
    },
  };
}

/** The browser shows no modes, owners or times to change, so these only check that the file is there. */
const checking = (syscall: string) => (name: unknown) => void onPath(syscall, name, existing);

export const treeFunctions = {
  ...{ readdir, glob, mkdir, rm, copyFile, cp, opendir, stat: statAs('stat'), lstat: statAs('lstat') },
  ...{ access: checking('access'), chmod: checking('chmod'), chown: checking('chown'), utimes: checking('utime') },
  ...{ lchown: checking('lchown'), lutimes: checking('lutime'), fchmod() {}, fchown() {}, futimes() {} },
  ...refusing('fs', 'the browser can neither see nor make links', 'symlink link'),
  unlink: (name: unknown) => onPath('unlink', name, disk.removeFile),
  rmdir: (name: unknown, options?: unknown) =>
    onPath('rmdir', name, (full) => disk.removeFolder(full, Boolean(optionsOf(options).recursive))),
  rename: (from: unknown, to: unknown) => onPaths('rename', from, to, disk.rename),
  realpath: (name: unknown) => onPath('lstat', name, (full) => existing(full) && host.call.realPath(full)),
  readlink: (name: unknown) =>
    onPath('readlink', name, (full) => {
      existing(full);
      throw errnoError('EINVAL');
    }),
  mkdtemp(prefix: unknown) {
    const name =
      nameOf(prefix) + [...crypto.getRandomValues(new Uint8Array(6))].map((n) => (n % 36).toString(36)).join('');
    onPath('mkdtemp', name, disk.makeFolder);
    return name;
  },
};
