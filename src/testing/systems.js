// Chrome's folder API as it behaves on each system, over a real folder, so that the app's own file layer can run on it.
import fs from 'node:fs';
import path from 'node:path';
import { whyHidden } from '../core/names';
import { Folder } from '../workspace/folder';
import { diskOf } from '../workspace/writer/disk';

/** `key` is the same for names that the disk takes for one. `hides` is what Chrome refuses beyond its common rules. */
const RULES = {
  Linux: { key: (name) => name },
  macOS: { key: (name) => name.normalize().toLowerCase() },
  Windows: { key: (name) => name.toLowerCase(), hides: /\.(ini|cfg|dll|manifest)$|^[^.]{1,6}~\d(\.[^.]{1,3})?$/i },
};

export const SYSTEMS = Object.keys(RULES);

const failure = (name) => new DOMException(`Chrome's own words for ${name}.`, name);

/**
 * `held` stands for another program's lock: it maps a path to the number of writes, moves and removals that fail.
 * `unreadable` does the same for reads. `beforeStep` is given the path before each change to the disk, and may throw.
 */
export function systemFolder(dir, system, beforeStep = () => {}) {
  const { key, hides } = RULES[system];
  const [held, unreadable] = [new Map(), new Map()];
  const step = (parts) => beforeStep(parts.join('/'));
  const isHidden = (name) => Boolean(whyHidden(name) || hides?.test(name));

  /** Where `parts` are on the real disk. A name that is not there keeps its spelling. */
  function locate(parts) {
    let at = dir;
    for (const part of parts) {
      const names = fs.statSync(at, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(at) : [];
      if (!names.length && !fs.existsSync(at)) throw failure('NotFoundError');
      if (fs.statSync(at).isFile()) throw failure('TypeMismatchError');
      at = path.join(at, names.find((name) => key(name) === key(part)) ?? part);
    }
    return at;
  }

  function existing(parts) {
    const at = locate(parts);
    const stat = fs.lstatSync(at, { throwIfNoEntry: false });
    if (!stat || stat.isSymbolicLink()) throw failure('NotFoundError');
    return { at, stat };
  }

  function failWhile(locks, parts, name) {
    const left = locks.get(parts.join('/')) ?? 0;
    locks.set(parts.join('/'), left - 1);
    if (left > 0) throw failure(name);
  }

  const fileHandle = (parts) => ({
    kind: 'file',
    async getFile() {
      // Like Chrome, it does not notice that the file has become a folder.
      const { at, stat } = existing(parts);
      const file = new File([stat.isFile() ? fs.readFileSync(at) : ''], parts.at(-1), { lastModified: stat.mtimeMs });
      const read = file.arrayBuffer.bind(file);
      file.arrayBuffer = async () => failWhile(unreadable, parts, 'NotReadableError') ?? read();
      return file;
    },
    async createWritable() {
      step(parts);
      const swap = `${locate(parts)}.crswap`;
      fs.writeFileSync(swap, '');
      return {
        write: async (bytes) => fs.writeFileSync(swap, bytes),
        async abort() {
          step(parts);
          fs.rmSync(swap, { force: true });
        },
        async close() {
          step(parts);
          failWhile(held, parts, 'InvalidStateError');
          fs.chmodSync(swap, existing(parts).stat.mode);
          fs.renameSync(swap, locate(parts));
        },
      };
    },
    async move(folder, name) {
      step(parts);
      failWhile(held, parts, 'InvalidStateError');
      fs.renameSync(existing(parts).at, locate([...folder.parts, name]));
    },
  });

  function folderHandle(parts) {
    const child = (name) => {
      if (isHidden(name)) throw new TypeError('Name is not allowed.');
      return [...parts, name];
    };
    const get = (isFolder) => async (name, options) => {
      const at = locate(child(name));
      if (options?.create) step(child(name));
      if (options?.create && !fs.existsSync(at)) isFolder ? fs.mkdirSync(at) : fs.writeFileSync(at, '');
      if (existing(child(name)).stat.isDirectory() !== isFolder) throw failure('TypeMismatchError');
      return (isFolder ? folderHandle : fileHandle)(child(name));
    };
    async function* entries() {
      const { at, stat } = existing(parts);
      if (stat.isFile()) throw failure('TypeMismatchError');
      for (const entry of fs.readdirSync(at, { withFileTypes: true })) {
        if (entry.isSymbolicLink() || isHidden(entry.name)) continue;
        yield [entry.name, (entry.isFile() ? fileHandle : folderHandle)(child(entry.name))];
      }
    }
    return {
      kind: 'directory',
      parts,
      getFileHandle: get(false),
      getDirectoryHandle: get(true),
      [Symbol.asyncIterator]: entries,
      async *keys() {
        for await (const [name] of entries()) yield name;
      },
      async removeEntry(name) {
        step(child(name));
        const { at, stat } = existing(child(name));
        if (stat.isDirectory() && fs.readdirSync(at).length) throw failure('InvalidModificationError');
        failWhile(held, child(name), 'InvalidStateError');
        fs.rmSync(at, { recursive: true });
      },
    };
  }

  const reader = new Folder(folderHandle([]));
  // An empty folder has no name to ask about, and the user agent is not this system's.
  if (fs.readdirSync(dir).every(isHidden)) reader.naming.foldsCase = async () => key('A') === key('a');
  return { reader, disk: diskOf(reader), held, unreadable };
}
