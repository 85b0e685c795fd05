// One debugged program, from its start to its end: the app's side of the pause protocol.
import { Failure, type FailureData, messageOf, toFailure } from '../../core/failure';
import { plural } from '../../core/format';
import { MOUNT, type Path, parsePath } from '../../core/path';
import { serially } from '../../core/serial';
import type { Work } from '../../workspace/workspace';
import type { Target } from './command';
import type { Answer, Command, Orders, Query, Report, StackFrame, StepAction, Stop, Trap, Variable } from './protocol';
import { Sources } from './sources';
import { Transcript } from './transcript';

export type Breakpoint = { path: Path; line: number; condition?: string };

/** `drafted` says that the file on disk, which the editor shows, may not be the one that runs. */
export type RunFrame = Omit<StackFrame, 'file'> & { path: Path; drafted: boolean };

export type Pause = Omit<Stop, 'frames'> & { is: 'paused'; serial: number; frames: RunFrame[] };

/** `outcome` completes "The program …". */
export type RunState = { is: 'starting' } | { is: 'running' } | Pause | { is: 'ended'; outcome: string };

export type Launch = {
  work: Work;
  target: Target;
  signal: AbortSignal;
  print(kind: 'output' | 'error', text: string): void;
  hear(report: Report): Promise<Orders | Command>;
};

export type RunOptions = Pick<Launch, 'work' | 'target'> & {
  breakpoints(): readonly Breakpoint[];
  onChange(): void;
  /** How long a program may run, or an expression take, before control comes back. */
  patienceMs: number;
};

const STARTUP_MS = 120_000;

let pauses = 0;

export class Run {
  state: RunState = { is: 'starting' };
  hasPaused = false;
  /** Why the runtime itself gave up, if it did. */
  fault?: FailureData;
  readonly transcript = new Transcript();
  readonly sources: Sources;
  /** Resolves when the program is gone and writes no more. */
  readonly ended: Promise<void>;
  readonly #abort = new AbortController();
  readonly #watchers = new Set<() => void>();
  #pauseWanted = false;
  /** Replies to the call in which the paused program is blocked. */
  #reply?: (command: Command) => void;
  #onAnswer?: (answer: Answer) => void;
  /** The model and the panel may both be asking, and the program takes one command at a time. */
  readonly #inTurn = serially();

  constructor(readonly options: RunOptions) {
    this.sources = new Sources(options.work);
    this.ended = this.#launch().then(
      (code) => this.end(`ended with exit code ${code}`),
      (error) => {
        if (this.state.is !== 'ended') this.fault = toFailure(error);
        this.end(`could not go on: ${messageOf(error).replace(/\.$/, '')}`);
      },
    );
  }

  /** Ends it, unless it has ended. */
  end(outcome: string): void {
    this.#set({ is: 'ended', outcome });
    this.#abort.abort(new Failure('cancelled', `The program ${outcome}.`));
    this.#onAnswer?.({ error: `The program ${outcome}.` });
  }

  /** It stops at its next statement in the project. */
  pause(): void {
    this.#pauseWanted = this.state.is !== 'paused';
  }

  step(action: StepAction): Promise<void> {
    return this.#inTurn(async () => {
      this.paused();
      this.#set({ is: 'running' });
      this.#reply?.({ do: 'step', action, traps: this.#traps() });
    });
  }

  /** Waits for the next stop or the end. A program that takes too long is paused, if it is in project code. */
  async settle(): Promise<void> {
    const { patienceMs } = this.options;
    if (!(await this.#leaves('starting', STARTUP_MS))) this.end('did not start within two minutes');
    if (await this.#leaves('running', patienceMs)) return;
    this.pause();
    await this.#leaves('running', patienceMs / 5);
    this.#pauseWanted = false;
  }

  ask(query: Query): Promise<Variable[]> {
    return this.#inTurn(async () => {
      const { frames } = this.paused();
      if ('frame' in query && !frames[query.frame]) {
        const stack = `The stack has ${plural(frames.length, 'frame')}, numbered from 0`;
        throw new Failure('invalid', `There is no frame ${query.frame}. ${stack}; get_call_stack lists them.`);
      }
      const { patienceMs } = this.options;
      const late = `was stopped, because an expression ran for more than ${patienceMs / 1000} s`;
      const timer = setTimeout(() => this.end(late), patienceMs);
      const answer = await new Promise<Answer>((resolve) => {
        this.#onAnswer = resolve;
        this.#reply?.(query);
      });
      clearTimeout(timer);
      if ('variables' in answer) return answer.variables;
      const over = this.state.is === 'ended';
      throw new Failure(
        over ? 'timeout' : 'invalid',
        answer.error + (over ? ' Call debug_start to run it again.' : ''),
      );
    });
  }

  /** Fails, saying why, unless it is paused. */
  paused(): Pause {
    const { state } = this;
    if (state.is === 'paused') return state;
    if (state.is === 'ended') throw new Failure('invalid', `The program ${state.outcome}. Call debug_start to run it.`);
    throw new Failure('invalid', 'The program is running. Call debug_step to wait for its next stop, or debug_stop.');
  }

  async #launch(): Promise<number> {
    const [{ launch }, { reportSchema }] = await Promise.all([import('./launch'), import('./reports')]);
    return launch({
      ...this.options,
      work: this.sources.work,
      signal: this.#abort.signal,
      hear: async (report) => this.#hear(reportSchema.parse(report)),
      print: (kind, text) => {
        this.transcript.add(kind, text);
        this.options.onChange();
      },
    });
  }

  #hear(report: Report): Orders | Promise<Command> {
    if (report.is === 'running') {
      if (this.state.is === 'starting') this.#set({ is: 'running' });
      return { traps: this.#traps(), pause: this.#pauseWanted };
    }
    const command = new Promise<Command>((resolve) => {
      this.#reply = resolve;
    });
    if (report.is === 'answering') this.#onAnswer?.(report.answer);
    else {
      const touched = new Set(this.options.work.touched());
      const frames = report.stop.frames.map(({ file, ...frame }) => {
        const path = file.startsWith(`${MOUNT}/`) ? parsePath(file) : (file as Path);
        return { ...frame, path, drafted: touched.has(path) };
      });
      this.#pauseWanted = false;
      this.hasPaused = true;
      this.#set({ ...report.stop, is: 'paused', serial: ++pauses, frames });
    }
    return command;
  }

  #traps(): Trap[] {
    return this.options.breakpoints().map(({ path, ...rest }) => ({ file: `${MOUNT}/${path}`, ...rest }));
  }

  #set(state: RunState): void {
    if (this.state.is === 'ended') return;
    this.state = state;
    for (const watcher of this.#watchers) watcher();
    this.options.onChange();
  }

  /** Whether it leaves that state in time. */
  #leaves(state: RunState['is'], ms: number): Promise<boolean> {
    if (this.state.is !== state) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (left: boolean) => {
        clearTimeout(timer);
        this.#watchers.delete(watcher);
        resolve(left);
      };
      const watcher = () => finish(true);
      const timer = setTimeout(finish, ms, false);
      this.#watchers.add(watcher);
    });
  }
}
