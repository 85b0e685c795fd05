// What passes between the executor and the bundler's worker.
import type { Bytes } from '../../../core/bytes';
import type { Listed } from '../../../core/files';
import type { Path } from '../../../core/path';
import type { PageFault } from '../../../core/preview';
import type { Entry } from '../adapt-page';
import { ORIGIN } from '../protocol';

export const BUILT = {
  packages: `${ORIGIN}/@lathe/packages.js`,
  app: `${ORIGIN}/@lathe/app.js`,
  packageStyles: `${ORIGIN}/@lathe/packages.css`,
  appStyles: `${ORIGIN}/@lathe/app.css`,
};

/** `home` holds the package.json, and `root` is served at `/`. */
export type BuildJob = { home: Path; root: Path; page: Path; html: string; entries: Entry[] };

/** `candidates` are the words that may be class names. Paths are absolute, as the Node runtime has them. */
export type TailwindJob = { file: string; css: string; candidates: string[] };

/** `sources` are the other files that went into it. */
export type TailwindOutput = { css: string; sources: string[] };

export interface BuildHost {
  /** Empty for what is no folder. */
  list(folder: Path): Promise<Listed[]>;
  read(path: Path): Promise<Bytes>;
  /** Changes whenever the file does. */
  stamp(path: Path): Promise<string>;
  realPath(path: Path): Promise<Path>;
  tailwind(job: TailwindJob): Promise<TailwindOutput>;
}

export type Built = {
  app: string;
  /** The modules of other hosts that it imports. */
  imports: string[];
  sourceMap: string;
  packages: Blob;
  appStyles: string;
  packageStyles: string;
  /** Whether the code names a variable of the .env files. */
  usesVariables: boolean;
  warnings: string[];
};

export type BuildResult = Built | { faults: PageFault[] };
