// Asks the browser and the disk for their rules on names. Both differ by system, and Chrome updates its own by itself.
import type { Naming } from '../core/files';
import { isNamed } from './errors';

export function namingOf(root: FileSystemDirectoryHandle): Naming {
  const refusals = new Map<string, Promise<boolean>>();
  let folding: Promise<boolean> | undefined;
  return {
    async refuses(name) {
      // It goes by the extension, and on Windows by a tilde that could make it a short (8.3) name.
      const key = name.includes('~') ? name : /\.[^.]*$/.exec(name)?.[0];
      if (!key) return false;
      const refusal = refusals.get(key) ?? errorFor(root, name).then((error) => isNamed(error, 'TypeError'));
      refusals.set(key, refusal);
      return refusal;
    },
    foldsCase: () => (folding ??= findsOtherCase(root).catch(isUsuallyFolding)),
  };
}

const errorFor = (folder: FileSystemDirectoryHandle, name: string): Promise<unknown> =>
  folder.getFileHandle(name).then(
    () => undefined,
    (error) => error,
  );

const swapCase = (name: string) =>
  name.replace(/[a-z]/gi, (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase()));

async function findsOtherCase(root: FileSystemDirectoryHandle): Promise<boolean> {
  const names = new Set<string>();
  for await (const name of root.keys()) names.add(name);
  const unlisted = [...names].map(swapCase).find((name) => !names.has(name));
  return unlisted ? !isNamed(await errorFor(root, unlisted), 'NotFoundError') : isUsuallyFolding();
}

/** For a folder with nothing in it to ask about. */
const isUsuallyFolding = () => /Windows|Macintosh/.test(globalThis.navigator?.userAgent ?? '');
