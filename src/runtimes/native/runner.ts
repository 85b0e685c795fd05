// The tab's end of the optional runner: whether it is connected, and the way to ask it for something.
import type { Bytes } from '../../core/bytes';
import { Failure, messageOf } from '../../core/failure';
import type { Connection, Machine, OpenPort, Request, RunnerStatus } from '../../core/runner';
import type { Workspace } from '../../workspace/workspace';
import type { Asked, Listening, Pairing } from './client';
import { sampleOf } from './sample';

/** A process in the real folder. `exited` resolves to its exit code. */
export type Started = { exited: Promise<number>; write(bytes: Bytes): void; endInput(): void };

export type StartOptions = {
  argv: string[];
  /** Added to the person's own environment. */
  env?: Record<string, string>;
  stdout(bytes: Bytes): void;
  stderr(bytes: Bytes): void;
  /** Ends it, with all that it has started. So does closing the tab. */
  signal?: AbortSignal;
};

/** A replay gets a copy of the workspace, but the same watch. */
const runners = new WeakMap<Workspace['watch'], Runner>();

export function runnerOf(workspace: Workspace): Runner {
  const runner = runners.get(workspace.watch) ?? new Runner(workspace);
  runners.set(workspace.watch, runner);
  return runner;
}

export class Runner {
  status: RunnerStatus = { connection: { state: 'off' }, ports: [] };
  /** Resolves when the latest attempt to connect has ended, either way. */
  settled: Promise<void> = Promise.resolve();
  readonly #listeners = new Set<(status: RunnerStatus) => void>();
  readonly #ports = new Map<object, RunnerStatus['ports']>();
  #presence?: AbortController;
  #ask?: <Asking extends Request>(
    request: Asking,
    listening?: Listening,
  ) => ReturnType<typeof import('./client').ask<Asking>>;
  #cancelCopy?: () => void;

  constructor(private readonly workspace: Workspace) {}

  /** Undefined unless it is connected. */
  get machine(): Machine | undefined {
    const { connection } = this.status;
    return connection.state === 'connected' ? connection.machine : undefined;
  }

  subscribe(listener: (status: RunnerStatus) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Replaces any earlier connection. It never rejects: the outcome is in `status`. */
  connect(pairing: Pairing): Promise<void> {
    this.#presence?.abort();
    const presence = new AbortController();
    this.#presence = presence;
    this.settled = new Promise((settle) => {
      const become = (connection: Connection) => {
        if (!presence.signal.aborted) this.#update({ connection });
        settle();
      };
      const onPaired = (machine: Machine) => become({ state: 'connected', machine });
      this.#pair(pairing, presence.signal, onPaired).then(become, (error) =>
        become({ state: 'refused', why: messageOf(error) }),
      );
    });
    return this.settled;
  }

  /** The request is made for the connected folder. Fails unless the runner is connected. */
  ask<Asking extends Request>(request: (folder: string) => Asking, listening?: Listening) {
    if (!this.machine || !this.#ask)
      throw new Failure('not_found', 'The runner is not connected. Start Lathe with --native FOLDER.');
    return this.#ask(request(this.machine.folder), listening);
  }

  /**
   * Starts a process in the real folder, unconfined and with the person's own environment. Nothing that it does is
   * reviewed or can be undone, so call this only for what the person has chosen to run.
   */
  start({ argv, env = {}, signal, ...streams }: StartOptions): Started {
    const { result, send }: Asked<number> = this.ask((folder) => ({ type: 'start', folder, argv, env }), {
      signal,
      onReport(report) {
        if (report.type === 'stdout' || report.type === 'stderr') streams[report.type](report.bytes);
      },
    });
    return { exited: result, write: send, endInput: () => send(null) };
  }

  /** `owner` is any object that stands for one running program. */
  setPorts(owner: object, ports: OpenPort[], command: string, chatId?: string): void {
    if (!this.#ports.delete(owner) && !ports.length) return;
    if (ports.length)
      this.#ports.set(
        owner,
        ports.map((port) => ({ ...port, command, chatId })),
      );
    this.#update({ ports: [...this.#ports.values()].flat() });
  }

  setCopying(copying?: RunnerStatus['copying'], cancel?: () => void): void {
    this.#cancelCopy = cancel;
    if (copying || this.status.copying) this.#update({ copying });
  }

  cancelCopy = (): void => this.#cancelCopy?.();

  /** Resolves, once the connection is over or could not be made, to how things stand. */
  async #pair(pairing: Pairing, signal: AbortSignal, onPaired: (machine: Machine) => void): Promise<Connection> {
    const { ask, Disconnected } = await import('./client');
    this.#ask = (request, listening) => ask(pairing, request, listening);
    const attempt = async () => {
      const request = { type: 'pair', sample: await sampleOf(this.workspace) } as const;
      return ask(pairing, request, {
        signal,
        onReport: (report) => report.type === 'paired' && onPaired(report.machine),
      }).result;
    };
    try {
      // A file may be saved between the two looks at it.
      await attempt().catch((error) => (error.type === 'conflict' ? attempt() : Promise.reject(error)));
    } catch (error) {
      if (!(error instanceof Disconnected)) throw error;
      if (error.isSecretWrong) return { state: 'unpaired' };
    }
    return { state: this.status.connection.state === 'off' ? 'off' : 'stopped' };
  }

  #update(changed: Partial<RunnerStatus>): void {
    this.status = { ...this.status, ...changed };
    for (const listener of this.#listeners) listener(this.status);
  }
}
