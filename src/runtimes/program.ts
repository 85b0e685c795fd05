// A program that the terminal can run beside the shell's own commands: node, python, git.
import type { Bytes } from '../core/bytes';
import type { Files } from '../core/files';
import type { Work } from '../workspace/workspace';
import type { Gap } from './gaps';
import type { Linked } from './links/linked';

export type Machine = Files & Linked;

export interface Invocation {
  /** The name that it was called by, then its arguments. */
  argv: string[];
  /** Absolute, such as `/project/src`. */
  cwd: string;
  env: Record<string, string>;
  stdin: Bytes;
  stdout(bytes: Bytes): void;
  stderr(bytes: Bytes): void;
  /** The streams that go straight to the terminal, and not into a pipe or a file. */
  shown?: ('stdout' | 'stderr')[];
  signal: AbortSignal;
  /** The terminal's whole tree, by absolute path less its first slash: `project/…` (guarded) and `tmp/…`. */
  machine: Machine;
  work: Work;
  /** Records where this run falls short of one on a real machine. */
  onGap(gap: Gap): void;
  /** Runs a line in a new shell, by default with this program's input and output. Resolves to the exit code. */
  shell(
    line: string,
    options: Pick<Invocation, 'cwd' | 'env'> & Partial<Pick<Invocation, 'stdin' | 'stdout' | 'stderr' | 'signal'>>,
  ): Promise<number>;
}

/** Runs in the executor and resolves to the exit code. Foreign code runs in a sandbox that it opens. */
export type Program = (invocation: Invocation) => Promise<number>;
