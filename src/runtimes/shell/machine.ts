// What every program in the terminal sees: the folder at /project, a scratch /tmp, and a few variables.

import { Failure } from '../../core/failure';
import type { Files } from '../../core/files';
import { isWithin, MOUNT, type Path } from '../../core/path';
import type { Draft } from '../../workspace/draft';
import type { Work, Workspace } from '../../workspace/workspace';
import { filesWithLinks } from '../links/linked';
import type { Machine } from '../program';
import type { ShellState } from './protocol';
import { Scratch } from './scratch';

export const DEFAULT_ENV: Readonly<Record<string, string>> = {
  HOME: '/tmp',
  LANG: 'C.UTF-8',
  PATH: '/usr/bin:/bin',
  SHELL: '/bin/bash',
  TERM: 'dumb',
  TMPDIR: '/tmp',
  USER: 'user',
};

export const NEW_SHELL: ShellState = { cwd: MOUNT, env: DEFAULT_ENV };

const PROJECT = MOUNT.slice(1) as Path;
const TMP = 'tmp' as Path;

/** The person and each chat have a /tmp of their own, so that what one leaves there is not another's to read. */
const scratches = new WeakMap<Workspace | Draft, Scratch>();

/** The folder's own path for a path of the machine, if it is in the folder. */
export const inProject = (path: Path): Path | null =>
  isWithin(path, PROJECT) ? (path.slice(PROJECT.length + 1) as Path) : null;

/** The whole tree, by absolute path less its first slash. Outside `project` and `tmp` it is empty and read-only. */
export const machineOf = (work: Work): Machine => filesWithLinks(mounted(work));

function mounted({ workspace, draft, files }: Work): Files {
  const scratch = scratches.get(draft ?? workspace) ?? new Scratch();
  scratches.set(draft ?? workspace, scratch);
  const locate = (path: Path): [Files, Path] => {
    const inner = inProject(path);
    return inner === null ? [scratch, path] : [files, inner];
  };
  const writable = (path: Path): [Files, Path] => {
    if (isWithin(path, PROJECT) || isWithin(path, TMP)) return locate(path);
    throw new Failure('security', `/${path} is outside the folder. Write under ${MOUNT} or /tmp.`);
  };
  const on = async <T>([where, path]: [Files, Path], work: (where: Files, path: Path) => Promise<T>) =>
    work(where, path);
  return {
    stat: (path) => on(locate(path), (where, at) => where.stat(at)),
    async list(path) {
      if (!path) return [PROJECT, TMP].map((name) => ({ name, kind: 'folder' }));
      return on(locate(path), (where, at) => where.list(at));
    },
    open: (path) => on(locate(path), (where, at) => where.open(at)),
    read: (path) => on(locate(path), (where, at) => where.read(at)),
    write: async (path, bytes) => on(writable(path), (where, at) => where.write(at, bytes)),
    makeFolder: async (path) => (path ? on(writable(path), (where, at) => where.makeFolder(at)) : undefined),
    remove: async (path) => on(writable(path), (where, at) => where.remove(at)),
    async move(from, to) {
      const [source, fromPath] = writable(from);
      const [target, toPath] = writable(to);
      if (source === target) return source.move(fromPath, toPath);
      if (await target.stat(toPath)) throw new Failure('exists', `/${to} already exists, and a move never overwrites.`);
      await target.write(toPath, await source.read(fromPath));
      await source.remove(fromPath);
    },
  };
}
