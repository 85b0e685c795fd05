// A worker for code that may hang: started on first use, terminated when it is late or unwanted, started again after.
import { type Remote, wrap } from 'comlink';
import { Failure } from '../core/failure';
import { serially } from '../core/serial';

export type RunOptions = {
  signal?: AbortSignal;
  /** Counted from when the work starts, not while it waits for earlier work. */
  deadline?: { ms: number; message: string };
};

export class DisposableWorker<Api> {
  #live?: { worker: Worker; api: Remote<Api> };
  readonly #inTurn = serially();

  /** `spawn` makes a worker that exposes `Api` with comlink. */
  constructor(private readonly spawn: () => Worker) {}

  /** Runs take turns, so that ending one never harms another. `fresh` says that the worker knows nothing yet. */
  run<T>(work: (api: Remote<Api>, fresh: boolean) => Promise<T>, options: RunOptions = {}): Promise<T> {
    return this.#inTurn(() => this.#attempt(work, options));
  }

  terminate(): void {
    this.#live?.worker.terminate();
    this.#live = undefined;
  }

  #attempt<T>(work: (api: Remote<Api>, fresh: boolean) => Promise<T>, { signal, deadline }: RunOptions): Promise<T> {
    signal?.throwIfAborted();
    const fresh = !this.#live;
    this.#live ??= this.#start();
    const { worker, api } = this.#live;
    const over = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    return new Promise<T>((resolve, reject) => {
      const end = (reason: unknown) => {
        this.terminate();
        reject(reason);
      };
      if (deadline) timer = setTimeout(() => end(new Failure('timeout', deadline.message)), deadline.ms);
      signal?.addEventListener('abort', () => end(signal.reason), { signal: over.signal });
      worker.addEventListener('error', ({ message }) => end(crash(message)), { signal: over.signal });
      work(api, fresh).then(resolve, reject);
    }).finally(() => {
      clearTimeout(timer);
      over.abort();
    });
  }

  #start() {
    const worker = this.spawn();
    return { worker, api: wrap<Api>(worker) };
  }
}

/** A worker whose script could not be fetched reports an error with no message. */
const crash = (message?: string) =>
  new Failure(
    'unknown',
    message
      ? `The engine stopped: ${message}`
      : 'The engine could not be loaded. It is downloaded on first use, so connect to where Lathe is served and try again.',
  );
