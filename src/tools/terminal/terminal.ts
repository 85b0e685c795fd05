// One terminal: a shell's state, the command that is running in it, and the end of what it has printed.

import { type Bytes, MB } from '../../core/bytes';
import { Failure, toFailure } from '../../core/failure';
import { formatSize } from '../../core/format';
import { withoutColours } from '../../runtimes/colours';
import { addGap, type Gap, gapLine } from '../../runtimes/gaps';
import { NEW_SHELL } from '../../runtimes/shell/machine';
import type { ShellState } from '../../runtimes/shell/protocol';
import type { Streams } from '../../runtimes/shell/run';
import type { Draft } from '../../workspace/draft';
import type { Work } from '../../workspace/workspace';
import { startClock } from './clock';

const MOST_OUTPUT_BYTES = 16 * MB;
const MOST_WRITES = 200_000;
const MOST_LOGGED = 500_000;

export type Kind = 'agent' | 'background' | 'person';

export type Summary = {
  id: string;
  kind: Kind;
  command: string;
  cwd: string;
  busy: boolean;
  status: string;
  reviewId?: string;
};

export type RunOptions = Pick<Streams, 'onProgram'> & {
  /** No limit without it. */
  seconds?: number;
  signal?: AbortSignal;
  onOutput?(text: string): void;
};

/** `output` is all of standard output, and then all of standard error, without colours. `caveat` is the line to put above it, if any. */
export type Ran = { output: string; exitCode: number; caveat?: string };

export class Terminal {
  command = '';
  /** How the last command ended, and what became of its changes. */
  status = 'idle';
  log = '';
  /** Of the review that the last command's changes are in. */
  reviewId?: string;
  #stop?: AbortController;

  /** `onChange` gets what was printed, or nothing if the summary has changed. */
  constructor(
    readonly id: string,
    readonly kind: Kind,
    private readonly onChange: (printed?: string) => void,
    public shell: ShellState = NEW_SHELL,
    /** That of the chat which it belongs to, unless it is the person's. */
    readonly draft?: Draft,
  ) {}

  get busy(): boolean {
    return Boolean(this.#stop);
  }

  get summary(): Summary {
    const { id, kind, command, shell, busy, status, reviewId } = this;
    return { id, kind, command, cwd: shell.cwd, busy, status, reviewId };
  }

  print(text: string): void {
    this.log += text;
    if (this.log.length > 2 * MOST_LOGGED) this.log = `[earlier output truncated]\n${this.log.slice(-MOST_LOGGED)}`;
    this.onChange(text);
  }

  /** Prints a line of the app's own, after any line that is still open. */
  note(text: string): void {
    this.print(`${this.log && !this.log.endsWith('\n') ? '\n' : ''}${text}\n`);
  }

  report(status: string, reviewId?: string): void {
    this.reviewId = reviewId;
    this.status = status;
    this.onChange();
  }

  stop(reason: string): void {
    this.#stop?.abort(new Failure('cancelled', reason));
  }

  /** If the command does not reach its end, this fails with the output so far, and `work` must be thrown away. */
  async run(work: Work, command: string, { seconds, signal, onOutput, onProgram }: RunOptions = {}): Promise<Ran> {
    const stop = new AbortController();
    const clock = startClock(work, seconds, (failure) => stop.abort(failure));
    const texts = { stdout: '', stderr: '' };
    let [size, writes] = [0, 0];
    const into = (stream: keyof typeof texts) => {
      const decoder = new TextDecoder();
      return (bytes: Bytes) => {
        const text = decoder.decode(bytes.subarray(0, Math.max(0, MOST_OUTPUT_BYTES - size)), { stream: true });
        texts[stream] += text;
        this.print(text);
        onOutput?.(text);
        size += bytes.length;
        if (size > MOST_OUTPUT_BYTES || ++writes > MOST_WRITES) stop.abort(tooMuchOutput());
      };
    };
    const output = () => [texts.stdout, texts.stderr].map(withoutColours).map(endingLine).join('');
    const gaps: Gap[] = [];
    const onGap = (gap: Gap) => addGap(gaps, gap);
    const sayGaps = (exitCode: number) => {
      const line = gapLine(gaps, exitCode, this.kind === 'person' ? 'person' : 'model');
      if (line) this.note(line);
      return line || undefined;
    };
    this.#stop = stop;
    this.command = command;
    this.report('running');
    try {
      const { runShell } = await import('../../runtimes/shell/run');
      const either = AbortSignal.any(signal ? [signal, stop.signal] : [stop.signal]);
      const streams = { signal: either, stdout: into('stdout'), stderr: into('stderr'), onProgram, onGap };
      const { exitCode, state } = await runShell(clock.work, command, this.shell, streams);
      either.throwIfAborted();
      this.shell = state;
      this.status = `exit code ${exitCode}`;
      return { output: output(), exitCode, caveat: sayGaps(exitCode) };
    } catch (error) {
      const { type, message } = toFailure(error);
      this.status = `${message} Its changes to the folder were discarded.`;
      throw new Failure(type, this.status, endingLine(sayGaps(1) ?? '') + output());
    } finally {
      clock.stop();
      this.#stop = undefined;
      this.onChange();
    }
  }
}

export const endingLine = (text: string): string => (!text || text.endsWith('\n') ? text : `${text}\n`);

const tooMuchOutput = () =>
  new Failure(
    'too_large',
    `The command was ended at the output limit (${formatSize(MOST_OUTPUT_BYTES)} or 200,000 writes). If it is not an endless loop, redirect its output to a file in /tmp.`,
  );
