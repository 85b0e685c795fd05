// What a running plugin may ask of the executor. The plugin chooses the arguments, so each is checked.
import { type Bytes, utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { type Path, parsePath } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { moveTree, removeTree } from '../../workspace/tree';
import type { Work } from '../../workspace/workspace';
import type { PluginFetch } from './fetch';

/** The call that a plugin runs in. */
export type PluginWork = Work & { signal: AbortSignal; output(text: string): void };

export type PluginServices = ReturnType<typeof pluginServices>;

export function pluginServices({ secrets, files, signal, output }: PluginWork, fetch: PluginFetch) {
  /** A secret that is only being replaced is not read for its encoding, since that would ask. */
  async function encoderFor(path: Path): Promise<(text: string) => Bytes> {
    const isReadable = !secrets.isHidden(path) && (await files.stat(path))?.kind === 'file';
    return (isReadable && decode(await files.read(path))?.encode) || utf8;
  }

  return {
    fetch,
    say: (text: string) => output(`${String(text).replace(/\n$/, '')}\n`),
    async readText(given: string): Promise<string> {
      const path = pathOf(given);
      const file = decode(await files.read(path));
      if (!file) throw new Failure('invalid', `${path} is a binary file. Use files.readBytes.`);
      return file.text;
    },
    readBytes: async (path: string): Promise<Bytes> => (await files.read(pathOf(path))).slice(),
    async writeFile(given: string, content: string | Uint8Array): Promise<void> {
      const path = pathOf(given);
      if (content instanceof Uint8Array) return files.write(path, new Uint8Array(content));
      if (typeof content !== 'string') throw new Error('files.write takes a string or a Uint8Array.');
      await files.write(path, (await encoderFor(path))(content));
    },
    exists: async (path: string) => Boolean(await files.stat(pathOf(path))),
    listFolder: async (folder: string) =>
      (await files.list(pathOf(folder))).map(({ name, kind }) => (kind === 'folder' ? `${name}/` : name)).sort(),
    removeAll: async (path: string) => removeTree(files, pathOf(path), signal),
    moveAll: async (from: string, to: string) => moveTree(files, pathOf(from), pathOf(to), signal),
  };
}

function pathOf(given: unknown) {
  if (typeof given !== 'string') throw new Error(`A path must be a string, not ${typeof given}.`);
  return parsePath(given);
}
