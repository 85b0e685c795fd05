// What the executor and the Node guest say to each other.
import type { Bytes } from '../../core/bytes';
import type { ChildServices } from '../children';
import type { Gap } from '../gaps';
import type { FileService } from '../sandbox/file-service';
import type { Parsers } from './parser/main';

/** The release whose behaviour this runtime follows. */
export const NODE_VERSION = '22.20.0';

export const NODE_PATH = '/usr/bin/node';

/** The work of these packages, running TypeScript, is done here without them. */
export const TYPESCRIPT_LOADERS =
  /^(tsx|ts-node|@swc-node\/register|esbuild-register|@babel\/register|tsconfig-paths|source-map-support|sucrase\/register|jiti)(\/|$)/;

export interface Surroundings {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdin?: Bytes;
}

export type Entry =
  { file: string } | { code: string; print?: boolean; type?: string; checksOnly?: boolean } | { check: string };

export interface Job extends Surroundings {
  entry: Entry;
  /** From `--require` and `--import`. */
  preload: string[];
  /** Resolves imports as a bundler does, even in plain JavaScript. */
  bundlerRules?: boolean;
  tests?: { namePatterns: string[]; skipPatterns: string[]; only: boolean; timeout?: number; forceExit?: boolean };
}

/** A test, or a suite of them. */
export interface TestResult {
  name: string;
  kind: 'test' | 'suite';
  status: 'passed' | 'failed' | 'skipped' | 'todo';
  milliseconds: number;
  /** Why it was skipped. */
  reason?: string;
  /** Its own errors, ready to print. A parent that failed only through its children has none. */
  errors: string[];
  notes: string[];
  children: TestResult[];
}

/** `map` is a source map, where the lines of `code` are not those of the original. */
export type Transpiled = { code: string; map?: string };

/** Whether it is node_modules or inside it, and not among the caches that tools keep there, such as `.cache`. */
export const isSettled = (file: string): boolean =>
  /^\/project\/(.*\/)?node_modules(\/|$)/.test(file) && !/\/node_modules\/\.(?!pnpm|modules\.yaml)/.test(file);

/** What the loader may ask about a settled path. The answer to 'read' is the file's bytes, and to the others JSON. */
export type Topic = 'read' | 'list' | 'realPath' | 'readModule' | 'dynamicImports';

/** A topic and a path, joined by a space, with the answer. */
export type Answer = [question: string, Bytes];

export interface NodeServices extends FileService {
  realPath(path: string): Promise<string>;
  recall(topic: Topic, file: string): Promise<Answer[]>;
  output(fd: 1 | 2, data: string | Bytes): void;
  parse(name: keyof Parsers, source: string, options?: unknown): Promise<unknown>;
  transpile(source: string, file: string, options: Record<string, unknown>): Promise<Transpiled>;
}

export interface RunServices extends NodeServices, ChildServices {
  gap(gap: Gap): void;
  /** Never answers: the sandbox is closed instead. */
  exit(code: number): Promise<never>;
  report(result: TestResult): void;
  planned(plan: Plan): void;
  extension(message: unknown): Promise<unknown>;
}

/** A module that watches a run from inside, as the debugger does. Its default export is an `ExtensionEntry`. */
export interface Extension {
  /** The address of a `?guest` bundle. */
  code: string;
  answer(message: unknown): Promise<unknown>;
}

export type ExtensionEntry = (call: (message: unknown) => unknown) => Hooks;

export interface Hooks {
  /** Gets each module outside node_modules as plain JavaScript, and must keep its lines. */
  instrument(js: string, file: string, lineOf?: (line: number, column: number) => number): string;
  /** An error is about to end the program or fail a test. */
  failed(error: unknown): void;
}

/** A run ends by the `exit` service, not by the return of `run`. */
export interface Guest<Input> {
  run(job: Input, extensionSource?: string): Promise<void>;
}

export type Runner = 'vitest' | 'jest' | 'mocha';

/** A project's test configuration, in the terms that the three runners share. Paths are absolute. */
export interface Plan {
  root: string;
  /** Patterns of the test files, from `root`. */
  include: string[];
  exclude: string[];
  /** Whether a folder among them stands for its sub-folders too. */
  recursive: boolean;
  /** If there are any, a file's path must match one. */
  matching: RegExp[];
  ignoring: RegExp[];
  /** Modules to load before each test file. */
  setup: string[];
  /** `whole` replaces all of a specifier, not only the part that matched. */
  aliases: { find: string | RegExp; to: string[]; whole?: boolean }[];
  environment: string;
  globals: boolean;
  variables: Record<string, string>;
  /** Globals, as source text. */
  define: Record<string, string>;
  timeout: number;
  retries: number;
  /** What happens to mocks before each test, such as `clearAllMocks`. */
  beforeEach: string[];
  passWithNoTests: boolean;
  /** Whether the real runner, as the project has it set up, could read `import` and `export`. */
  compilesImports: boolean;
}

/** Without `run`, the guest reads the configuration and hands it to the `planned` service. */
export interface StandInJob extends Surroundings {
  runner: Runner;
  config?: string;
  run?: { plan: Plan; files: string[]; namePattern?: string; updateSnapshots: boolean };
}
