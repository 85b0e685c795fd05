// The only code that changes the person's folder. Nothing here is recursive, since the browser hides some names.
import type { Bytes } from '../../core/bytes';
import { nameOf, type Path, parentOf } from '../../core/path';
import { isNamed } from '../errors';
import type { Folder } from '../folder';

export interface Disk {
  /** Replaces the file in one step, but a new file is empty until then. */
  write(path: Path, bytes: Bytes): Promise<void>;
  makeFolder(path: Path): Promise<void>;
  /** Resolves to false for a folder that is not empty. What is already gone counts as removed. */
  remove(path: Path): Promise<boolean>;
  /** Keeps the file's mode. It would overwrite, so look first. */
  move(from: Path, to: Path): Promise<void>;
}

type Movable = FileSystemFileHandle & { move(folder: FileSystemDirectoryHandle, name: string): Promise<void> };

export function diskOf(folder: Folder): Disk {
  const parent = (path: Path) => folder.folderHandle(parentOf(path));
  return {
    async write(path, bytes) {
      const handle = await (await parent(path)).getFileHandle(nameOf(path), { create: true });
      const stream = await handle.createWritable();
      try {
        await stream.write(bytes);
        await stream.close();
      } catch (error) {
        await stream.abort().catch(() => {});
        throw error;
      }
    },
    async makeFolder(path) {
      await (await parent(path)).getDirectoryHandle(nameOf(path), { create: true });
      folder.forget([path]);
    },
    async remove(path) {
      try {
        await (await parent(path)).removeEntry(nameOf(path));
      } catch (error) {
        if (isNamed(error, 'InvalidModificationError')) return false;
        // A folder that holds only symbolic links looks empty to Chrome, which then fails to remove it.
        if (isNamed(error, 'InvalidStateError') && (await folder.stat(path))?.kind === 'folder') return false;
        if (!isNamed(error, 'NotFoundError')) throw error;
      }
      return true;
    },
    async move(from, to) {
      const handle = (await (await parent(from)).getFileHandle(nameOf(from))) as Movable;
      await handle.move(await parent(to), nameOf(to));
    },
  };
}
