// Scripts, whose executable bit the browser can neither see nor set.
import { extensionOf, type Path } from '../path';
import { shellWord } from '../shell-word';

/** `start` is the file's text, or at least its first two characters. */
export const isScript = (path: Path, start = ''): boolean => start.startsWith('#!') || extensionOf(path) === 'sh';

export const chmodCommand = (paths: readonly Path[]): string =>
  `chmod +x ${paths.map((path) => shellWord(path.startsWith('-') ? `./${path}` : path)).join(' ')}`;
