// Reads and changes files below one folder without ever following a link.
//
// A confined command owns its mirror, and may swap a folder for a link while the runner, which is not confined, works
// there. So on Linux each step holds its folder open, checks where that really is, and goes on through the descriptor.
// Other systems can only check first.
import fs from 'node:fs';
import path from 'node:path';
import type { Bytes } from '../../core/bytes';
import { childOf, nameOf, type Path, parentOf } from '../../core/path';
import { isScript } from '../../core/script';
import { unlessAbsent } from '../places';

const { O_RDONLY, O_WRONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0, COPYFILE_EXCL, COPYFILE_FICLONE } = fs.constants;
/** Linux's flag for a descriptor that only names a place, and so needs no right to read it. */
const O_PATH = 0o10000000;

const behindLink = (place: string) => Object.assign(new Error(`${place} is behind a link.`), { code: 'ELOOP' });

export class Tree {
  /** `root` must be a real path, with no link in it. */
  constructor(readonly root: string) {}

  /** Undefined also for what is behind a link. */
  stat = (entry: Path): fs.Stats | undefined => unlessAbsent(() => this.#at(entry, (place) => fs.lstatSync(place)));

  list = (folder: Path): fs.Dirent[] =>
    unlessAbsent(() => this.#inFolder(folder, (place) => fs.readdirSync(place, { withFileTypes: true }))) ?? [];

  /** Undefined unless it is a plain file. */
  read = (file: Path): Bytes | undefined =>
    unlessAbsent(() =>
      this.withOpen(file, (descriptor) =>
        fs.fstatSync(descriptor).isFile() ? fs.readFileSync(descriptor) : undefined,
      ),
    );

  withOpen<T>(entry: Path, work: (descriptor: number) => T, flags = O_RDONLY): T {
    const descriptor = this.#at(entry, (place) => fs.openSync(place, flags | O_NOFOLLOW | O_NONBLOCK));
    try {
      return work(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** A file that is there is rewritten in place where it can be, since some watchers lose one that is replaced. */
  write(file: Path, bytes: Uint8Array, mode: number): void {
    const found = this.stat(file);
    const isRewritable =
      found?.isFile() && found.nlink === 1 && (found.mode & 0o777) === mode && mode === (mode | 0o600);
    if (!isRewritable || (mode & 0o100 && !isScript(bytes))) {
      this.#replace(file, (place) => fs.writeFileSync(place, bytes, { flag: 'wx', mode }));
      return;
    }
    const rewrite = (descriptor: number) => {
      fs.writeFileSync(descriptor, bytes);
      fs.ftruncateSync(descriptor, bytes.length);
    };
    this.withOpen(file, rewrite, O_WRONLY);
  }

  /** With a reflink, where the file system has them. */
  copy(source: string, file: Path): void {
    this.#replace(file, (place) => fs.copyFileSync(source, place, COPYFILE_EXCL | COPYFILE_FICLONE));
  }

  link(target: string, entry: Path): void {
    this.#replace(entry, (place) => fs.symlinkSync(target, place));
  }

  makeFolder(folder: Path): void {
    if (folder && !this.stat(folder)?.isDirectory()) this.#replace(folder, (place) => fs.mkdirSync(place));
  }

  setTime(entry: Path, milliseconds: number): void {
    this.#at(entry, (place) => fs.lutimesSync(place, milliseconds / 1000, milliseconds / 1000));
  }

  /** With all that is below it. */
  remove(entry: Path): void {
    const found = this.stat(entry);
    if (!found) return;
    if (found.isDirectory()) {
      this.#unlock(entry);
      for (const { name } of this.list(entry)) this.remove(childOf(entry, name));
    }
    this.#change(entry, found.isDirectory() ? fs.rmdirSync : fs.unlinkSync);
  }

  /** `create` must fail, and follow nothing, where something is already there. */
  #replace(entry: Path, create: (place: string) => void): void {
    try {
      this.#at(entry, create);
    } catch (error) {
      if (!/^(EEXIST|ENOENT|ENOTDIR|ELOOP|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      this.makeFolder(parentOf(entry));
      this.remove(entry);
      this.#change(entry, create);
    }
  }

  #change(entry: Path, work: (place: string) => void): void {
    this.#unlock(parentOf(entry));
    this.#at(entry, work);
  }

  /** Go, for one, leaves folders that cannot be written. */
  #unlock(folder: Path): void {
    this.#inFolder(folder, (place) => {
      const { mode } = fs.statSync(place);
      if (mode !== (mode | 0o700)) fs.chmodSync(place, mode | 0o700);
    });
  }

  #at<T>(entry: Path, work: (place: string) => T): T {
    return this.#inFolder(parentOf(entry), (folder) => work(path.join(folder, nameOf(entry))));
  }

  #inFolder<T>(folder: Path, work: (place: string) => T): T {
    const place = path.join(this.root, folder);
    if (process.platform !== 'linux') {
      if (fs.realpathSync(place) !== place) throw behindLink(place);
      return work(place);
    }
    const descriptor = fs.openSync(place, O_PATH | fs.constants.O_DIRECTORY);
    try {
      const held = `/proc/self/fd/${descriptor}`;
      if (fs.readlinkSync(held) !== place) throw behindLink(place);
      return work(held);
    } finally {
      fs.closeSync(descriptor);
    }
  }
}
