// The folder's one debugger, which the model's tools and the person's panel share: its breakpoints and its run.

import type { ChangeSet } from '../../core/change';
import { Failure, messageOf } from '../../core/failure';
import { someOf } from '../../core/format';
import type { Path } from '../../core/path';
import type { Proposed } from '../../core/proposal';
import type { Draft } from '../../workspace/draft';
import { keptRecords } from '../../workspace/kept';
import { beginWork, type Work, type Workspace } from '../../workspace/workspace';
import type { Target } from './command';
import type { Variable } from './protocol';
import { type Breakpoint, Run, type RunState } from './run';
import type { Entry } from './transcript';

export type Driver = 'model' | 'person';

export type RunView = Pick<Current, 'id' | 'driver' | 'reviewId'> & {
  program: string;
  state: RunState;
  console: Entry[];
};

export type DebugView = { breakpoints: readonly Breakpoint[]; run?: RunView };

export type Current = {
  id: number;
  run: Run;
  driver: Driver;
  /** The Draft's paths when it began. */
  builtOn: readonly Path[];
  /** Its writes are thrown away. */
  cancelled?: boolean;
  /** The last that the model heard of it is that it was still running. */
  toldRunning?: boolean;
  /** Says what became of its writes, if it made any, once the person has decided. */
  reviewed: Promise<string>;
  /** Of the review of those writes. */
  reviewId: string;
};

export const PATIENCE_MS = 10_000;
const VIEW_INTERVAL_MS = 30;

export class Debugger {
  breakpoints: readonly Breakpoint[] = [];
  current?: Current;
  /** Resolves once the breakpoints of the last visit are in. */
  readonly loaded: Promise<void>;
  readonly #kept;
  #viewer?: (view: DebugView) => void;
  #viewDue = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly propose: (description: string, proposal: Proposed, draft?: Draft) => Promise<boolean>,
    private readonly patienceMs = PATIENCE_MS,
  ) {
    this.#kept = keptRecords<readonly Breakpoint[]>(workspace, 'debug');
    this.loaded = this.#kept.load('breakpoints').then((stored = []) => {
      this.breakpoints = stored;
    });
  }

  watch(viewer: (view: DebugView) => void): void {
    this.#viewer = viewer;
    this.#changed();
  }

  /** Replaces those of one file. Of two on a line, the later stays. */
  setBreakpoints(path: Path, wanted: readonly Omit<Breakpoint, 'path'>[]): Promise<void> {
    const byLine = new Map(
      wanted.map(({ line, condition }) => [line, { path, line, condition: condition || undefined }]),
    );
    this.breakpoints = [...this.breakpoints.filter((one) => one.path !== path), ...byLine.values()].sort(
      (a, b) => a.path.localeCompare(b.path) || a.line - b.line,
    );
    this.#changed();
    return this.#kept.save('breakpoints', this.breakpoints);
  }

  /** The model's runs see its Draft; the person's see the disk. A run that is under way is stopped. */
  start(driver: Driver, target: Target, { draft, readOnly }: Pick<Work, 'draft' | 'readOnly'> = {}): Current {
    this.current?.run.end('was stopped');
    const work = beginWork(this.workspace, { draft, readOnly });
    const { patienceMs } = this;
    const run = new Run({
      work,
      target,
      patienceMs,
      breakpoints: () => this.breakpoints,
      onChange: this.#changed,
    });
    const reviewId = crypto.randomUUID();
    const review = async (): Promise<string> => {
      if (current.cancelled) return '';
      const proposal = await work.finish();
      if (!proposal.changes.length) return '';
      const paths = someOf(proposal.changes.map(({ path }) => path));
      const written = await this.propose(
        `Written by ${target.program} in the debugger`,
        { ...proposal, id: reviewId },
        draft,
      );
      return `It changed ${paths}. The person ${written ? 'reviewed that, and what they approved is on disk' : 'rejected that'}.`;
    };
    const reviewed = run.ended.then(review).catch((error) => `Its changes were not saved: ${messageOf(error)}`);
    const current: Current = {
      id: (this.current?.id ?? 0) + 1,
      run,
      driver,
      builtOn: work.touched(),
      reviewed,
      reviewId,
    };
    this.current = current;
    this.#changed();
    return current;
  }

  /** Fails if no program has been started. */
  started(): Current {
    if (this.current) return this.current;
    throw new Failure('invalid', 'No program is being debugged. Call debug_start first.');
  }

  handTo(driver: Driver): void {
    this.started().driver = driver;
    this.#changed();
  }

  /** It shows in the console, whoever asks. */
  async evaluate(expression: string, frame: number): Promise<Variable | undefined> {
    const { run } = this.started();
    const { frames } = run.paused();
    run.transcript.add('question', expression);
    try {
      const [result] = await run.ask({
        do: 'evaluate',
        expression: await withoutTypes(expression, frames[frame]?.path),
        frame,
      });
      run.transcript.add('answer', result?.value ?? '');
      return result;
    } catch (error) {
      run.transcript.add('answer', messageOf(error));
      throw error;
    } finally {
      this.#changed();
    }
  }

  /** Ends the run, and throws its writes away. */
  cancel(current: Current, outcome: string): void {
    current.cancelled ||= current.run.state.is !== 'ended';
    current.run.end(outcome);
  }

  rejected(changes: ChangeSet, draft?: Draft): void {
    const { current } = this;
    const builtOn = new Set(current?.builtOn);
    if (current && current.run.options.work.draft === draft && changes.some(({ path }) => builtOn.has(path))) {
      this.cancel(current, 'was cancelled, because the person rejected changes that it started from');
    }
  }

  /** Endless output costs the page one message in each interval. */
  readonly #changed = (): void => {
    if (this.#viewDue || !this.#viewer) return;
    this.#viewDue = true;
    setTimeout(() => {
      this.#viewDue = false;
      this.#viewer?.({ breakpoints: this.breakpoints, run: this.current && viewOf(this.current) });
    }, VIEW_INTERVAL_MS);
  };
}

/** An expression in a TypeScript frame may say `as` or `!`. One that does not parse is left for the program to refuse. */
async function withoutTypes(expression: string, path = ''): Promise<string> {
  if (!/\.[cm]?tsx?$/.test(path) || !/\bas\b|!(?!=)|[:<]/.test(expression)) return expression;
  try {
    const { transform } = await import('sucrase');
    return transform(`(${expression}\n)`, { transforms: ['typescript'], disableESTransforms: true }).code;
  } catch {
    return expression;
  }
}

const viewOf = ({ id, driver, reviewId, run }: Current): RunView => ({
  id,
  driver,
  reviewId,
  program: run.options.target.program,
  state: run.state,
  console: run.transcript.entries,
});
