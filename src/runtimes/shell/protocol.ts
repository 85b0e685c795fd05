// What passes between the executor and the worker that interprets a shell line.
import type { Bytes } from '../../core/bytes';
import type { FileService } from '../sandbox/file-service';
import type { Outcome } from '../sandbox/protocol';

export type Stream = 'stdout' | 'stderr';

/** All that a shell keeps between lines, as plain data. The worker keeps nothing, so it can be ended at any time. */
export type ShellState = {
  cwd: string;
  /** Exported variables. */
  env: Record<string, string>;
  /** The interpreter's own record: other variables, arrays, functions, aliases. */
  memory?: Record<string, unknown>;
  /** What the person has typed, oldest first. It is given anew with each line. */
  history?: string[];
};

/** `programs` are launched by the executor. `installed` are the machine's, which are reached through `find`. */
export type Line = { command: string; state: ShellState; stdin: Bytes; programs: string[]; installed: string[] };

export type Ended = { exitCode: number; state: ShellState };

export type Launch = {
  id: number;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: Bytes;
  /** Where each stream goes: straight to the terminal's stream of that name, or into the answer's. */
  to: Record<Stream, { stream: Stream; live: boolean }>;
};

export type Launched = Record<Stream, Bytes> & { exitCode: number };

/** A program with its first arguments, or word that the file is machine code. */
export type Found = string[] | 'native' | null;

export interface Host {
  /** Errors travel as data, so that they keep their `code`. */
  file(name: keyof FileService, args: unknown[]): Promise<Outcome>;
  /** Whether reading this file would ask the person first. */
  isHidden(path: string): Promise<boolean>;
  write(stream: Stream, bytes: Bytes): Promise<void>;
  /** What runs `name`, which is a path or not a command of the shell. */
  find(name: string, cwd: string): Promise<Found>;
  /** Records that a command cannot run here (see `Gap`). */
  refuse(text: string, command: Pick<Launch, 'argv' | 'cwd'> & { exitCode: number }): Promise<void>;
  launch(launch: Launch): Promise<Launched>;
  cancel(id: number): Promise<void>;
}
