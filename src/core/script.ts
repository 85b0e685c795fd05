// Scripts, whose executable bit the browser can neither see nor set.
import { extensionOf, type Path } from './path';
import { shellWord } from './shell-word';

/** Rust's `#![attribute]` is none. */
const SHEBANG = /^#! ?\//;

export const isScript = (bytes: Uint8Array): boolean => SHEBANG.test(String.fromCharCode(...bytes.subarray(0, 4)));

/** `start` is the file's text, or at least its first four characters. */
export const mayBeExecutable = (path: Path, start = ''): boolean => SHEBANG.test(start) || extensionOf(path) === 'sh';

export const chmodCommand = (paths: readonly Path[]): string =>
  `chmod +x ${paths.map((path) => shellWord(path.startsWith('-') ? `./${path}` : path)).join(' ')}`;
