// Random small folders and random work on them, with few enough names that the two collide often.
import fc from 'fast-check';
import { utf8 } from '../core/bytes';
import { Failure } from '../core/failure';
import { moveTree, removeTree } from '../workspace/tree';

const NAMES = ['a', 'b', 'c.txt', 'd.py'];
const pathOf = (names) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
const text = fc.constantFrom('', 'one\n', 'one\r\ntwo', 'é\0');

export const treesOf = (names) =>
  fc.dictionary(pathOf(names), text, { maxKeys: 6, noNullPrototype: true }).map((files) => {
    const isFolder = (name) => Object.keys(files).some((other) => other.startsWith(`${name}/`));
    return Object.fromEntries(Object.entries(files).filter(([name]) => !isFolder(name)));
  });

export function operationsOn(names) {
  const kind = fc.constantFrom('write', 'write', 'remove', 'move', 'folder');
  return fc.array(fc.tuple(kind, pathOf(names), pathOf(names), text), { maxLength: 8 });
}

export const trees = treesOf(NAMES);
export const operations = operationsOn(NAMES);

/** Operations that the file layer refuses are skipped. */
export async function perform(files, list) {
  for (const [kind, first, second, content] of list) {
    const act = {
      write: () => files.write(first, utf8(content)),
      remove: () => removeTree(files, first),
      move: () => moveTree(files, first, second),
      folder: () => files.makeFolder(first),
    };
    await act[kind]().catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
  }
}
