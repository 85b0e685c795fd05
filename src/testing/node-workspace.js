// A workspace over a real folder read with node:fs, for unit tests that need no browser.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Failure } from '../core/failure';
import { whyHidden } from '../core/names';
import { Draft } from '../workspace/draft';
import { notAFile, notAFolder, notFound } from '../workspace/errors';
import { Secrets } from '../workspace/secrets';
import { Watch } from '../workspace/watch';
import { beginWork } from '../workspace/workspace';
import { put } from './disk.js';

/** A new folder that holds `files`, and goes when the test ends. */
export function tempFolder(files = {}) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  put(dir, files);
  return dir;
}

/** Like the browser, it sees neither links nor the names that Chrome hides. */
export function nodeReader(dir) {
  const stat = async (name) => {
    let found = fs.lstatSync(dir);
    let at = dir;
    for (const part of name.split('/').filter(Boolean)) {
      at = path.join(at, part);
      found = found.isDirectory() && !whyHidden(part) && fs.lstatSync(at, { throwIfNoEntry: false });
      if (!found || found.isSymbolicLink()) return null;
    }
    return found.isFile() ? { kind: 'file', size: found.size, modified: found.mtimeMs } : { kind: 'folder' };
  };
  const expect = async (name, kind) => {
    const found = await stat(name);
    if (found?.kind === kind) return found;
    throw found ? (kind === 'file' ? notAFile : notAFolder)(name) : notFound(name);
  };
  const read = (name) => expect(name, 'file').then(() => new Uint8Array(fs.readFileSync(path.join(dir, name))));
  return {
    stat,
    read,
    open: async (name) => new File([await read(name)], name, { lastModified: (await stat(name)).modified }),
    async list(name) {
      await expect(name, 'folder');
      return fs
        .readdirSync(path.join(dir, name), { withFileTypes: true })
        .filter((entry) => !entry.isSymbolicLink() && !whyHidden(entry.name))
        .map((entry) => ({ name: entry.name, kind: entry.isFile() ? 'file' : 'folder' }));
    },
  };
}

export function memoryBlobs() {
  const all = new Map();
  return {
    all,
    async put(blobs) {
      for (const [hash, bytes] of blobs) all.set(hash, bytes);
    },
    async get(hash) {
      if (!all.has(hash)) throw new Failure('not_found', 'The blob is gone.');
      return all.get(hash);
    },
  };
}

export function nodeWorkspace(dir, person = { allow: async () => false, fill: async () => null }) {
  const disk = nodeReader(dir);
  const parts = { blobs: memoryBlobs(), secrets: new Secrets(), watch: new Watch() };
  return { id: path.basename(dir), name: 'shop', disk, person, ...parts };
}

export const newDraft = (workspace) => new Draft(workspace, 'chat');

/** Work as a call of the model's has it, on an empty Draft unless `options` gives one. */
export const workOnDraft = (workspace, options) => beginWork(workspace, { draft: newDraft(workspace), ...options });
