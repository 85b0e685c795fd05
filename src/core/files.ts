// The one file interface that every tool, engine and plugin sees.
import type { Bytes } from './bytes';
import type { Path } from './path';

export type Stat = { kind: 'file'; size: number; modified: number } | { kind: 'folder' };

export type Listed = { name: string; kind: 'file' | 'folder' };

/** The rules on names that differ from one system to another. */
export interface Naming {
  /** Whether the browser neither lists nor opens this name here. `whyHidden` has the rules that hold everywhere. */
  refuses(name: string): Promise<boolean>;
  /** Whether names that differ only in case are one file. */
  foldsCase(): Promise<boolean>;
}

/** All but `stat` fail with `not_found` for a missing path, and with `invalid` for the wrong kind. */
export interface Reader {
  /** Absent where no disk is below. */
  readonly naming?: Naming;
  /** The encoding that the person has chosen for a file, in place of a guess. */
  encodingOf?(path: Path): string | undefined;
  stat(path: Path): Promise<Stat | null>;
  /** In no particular order. */
  list(folder: Path): Promise<Listed[]>;
  /** For reading a part of a file, or its time with its bytes. */
  open(path: Path): Promise<File>;
  /** The bytes may be shared: do not change them. */
  read(path: Path): Promise<Bytes>;
}

export interface Files extends Reader {
  /** Makes the folders that it needs. Keeps `bytes`: do not change them afterwards. */
  write(path: Path, bytes: Bytes): Promise<void>;
  /** Makes the folders above too; one that exists is fine. */
  makeFolder(path: Path): Promise<void>;
  /** Removes a file or an empty folder. */
  remove(path: Path): Promise<void>;
  /** Moves one file, and fails with `exists` rather than overwrite. */
  move(from: Path, to: Path): Promise<void>;
}
