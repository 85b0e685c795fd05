// Reads the person's folder through the File System Access API.
import { type Bytes, bytesOf } from '../core/bytes';
import { Failure } from '../core/failure';
import type { Listed, Naming, Reader, Stat } from '../core/files';
import { childOf, nameOf, type Path, parentOf } from '../core/path';
import { isNamed, notAFile, notAFolder, notFound } from './errors';
import { IN_USE, whileInUse } from './in-use';
import { namingOf } from './naming';

const MOST_KEPT_HANDLES = 5000;

/** TypeError is how Chrome refuses a name that it hides. */
const isAbsent = (error: unknown) => isNamed(error, 'NotFoundError', 'TypeError');

export class Folder implements Reader {
  // A handle is only a path and a grant: one whose file went and came back still works.
  readonly #folders = new Map<Path, FileSystemDirectoryHandle>();
  readonly #files = new Map<Path, FileSystemFileHandle>();

  readonly naming: Naming;

  constructor(
    readonly root: FileSystemDirectoryHandle,
    readonly encodingOf?: Reader['encodingOf'],
  ) {
    this.naming = namingOf(root);
  }

  /** Call it with each report of the watch. A file's handle goes on giving a file when a folder has taken its place. */
  forget = (paths: readonly Path[]): void => {
    if (paths.some((path) => !path || this.#folders.has(path))) this.#files.clear();
    for (const path of paths) this.#files.delete(path);
  };

  async folderHandle(path: Path): Promise<FileSystemDirectoryHandle> {
    if (!path) return this.root;
    const known = this.#folders.get(path);
    if (known) return known;
    const parent = await this.folderHandle(parentOf(path));
    return keep(this.#folders, path, await parent.getDirectoryHandle(nameOf(path)));
  }

  async stat(path: Path): Promise<Stat | null> {
    if (!path) return { kind: 'folder' };
    try {
      const { size, lastModified } = await this.#file(path);
      return { kind: 'file', size, modified: lastModified };
    } catch (error) {
      if (isAbsent(error)) return null;
      if (!isNamed(error, 'TypeMismatchError')) throw error;
      // The mismatch may be a file where one of the folders above should be.
      return (await this.stat(parentOf(path)))?.kind === 'folder' ? { kind: 'folder' } : null;
    }
  }

  async list(folder: Path): Promise<Listed[]> {
    try {
      const found: Listed[] = [];
      for await (const [name, handle] of await this.folderHandle(folder)) {
        const { kind } = handle;
        // Keeping the handles saves a round trip for each entry that is read next.
        if (kind === 'file') keep(this.#files, childOf(folder, name), handle);
        else keep(this.#folders, childOf(folder, name), handle);
        if (kind !== 'file') this.#files.delete(childOf(folder, name));
        if (!name.endsWith('.crswap')) found.push({ name, kind: kind === 'file' ? 'file' : 'folder' });
      }
      return found;
    } catch (error) {
      if (!isAbsent(error) && !isNamed(error, 'TypeMismatchError')) throw error;
      throw (await this.stat(folder))?.kind === 'file' ? notAFolder(folder) : notFound(folder);
    }
  }

  async open(path: Path): Promise<File> {
    try {
      return await this.#file(path);
    } catch (error) {
      if (!isAbsent(error) && !isNamed(error, 'TypeMismatchError')) throw error;
      throw (await this.stat(path))?.kind === 'folder' ? notAFile(path) : notFound(path);
    }
  }

  read = (path: Path): Promise<Bytes> => readWhole(this, path).then(({ bytes }) => bytes);

  async #file(path: Path): Promise<File> {
    const file = await this.#files
      .get(path)
      ?.getFile()
      .catch(() => this.#files.delete(path));
    if (file instanceof File) return file;
    const parent = await this.folderHandle(parentOf(path));
    return keep(this.#files, path, await parent.getFileHandle(nameOf(path))).getFile();
  }
}

function keep<Handle>(handles: Map<Path, Handle>, path: Path, handle: Handle): Handle {
  handles.set(path, handle);
  if (handles.size > MOST_KEPT_HANDLES) handles.delete(handles.keys().next().value ?? path);
  return handle;
}

/** A file's bytes with their time. Chrome refuses a file that is held, or saved after it was opened: open it again. */
export async function readWhole(reader: Reader, path: Path): Promise<{ bytes: Bytes; modified: number }> {
  try {
    return await whileInUse(['NotReadableError', 'NotFoundError'], async () => {
      const file = await reader.open(path);
      return { bytes: await bytesOf(file), modified: file.lastModified };
    });
  } catch (error) {
    if (!isNamed(error, 'NotReadableError')) throw error;
    throw new Failure('unknown', `${path} ${IN_USE}, or its permissions forbid reading it. Try again in a moment.`);
  }
}
