// Tells caches and panels when the folder changes on disk.
import { type Path, ROOT } from '../core/path';
import { Backlog } from './backlog';

type Observation = {
  type: string;
  changedHandle?: { kind: string } | null;
  relativePathComponents: string[];
  relativePathMovedFrom?: string[] | null;
};

type Observer = {
  observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
  disconnect(): void;
};

declare const FileSystemObserver: (new (onChange: (records: Observation[]) => void) => Observer) | undefined;

/** Each path may have appeared, changed or gone, with all that is below it. `ROOT` means that anything may have. */
export type DiskListener = (paths: readonly Path[]) => void;

export class Watch {
  readonly #listeners = new Set<DiskListener>();
  #observing: Promise<boolean> = Promise.resolve(false);
  #backlog = new Backlog();
  /** Held so that it is not collected. */
  #observer: Observer | undefined;

  /** Whether changes by other programs are reported as they happen. If not, check the disk before trusting a cache. */
  isLive = async (): Promise<boolean> => {
    await this.#backlog.paused();
    return (await this.#observing) && Boolean(this.#observer);
  };

  start(root: FileSystemDirectoryHandle): void {
    if (typeof FileSystemObserver === 'undefined') return;
    this.#backlog = new Backlog();
    const observer = new FileSystemObserver((records) => {
      if (records.some(({ type }) => type === 'errored')) this.#observer = undefined;
      this.report(records.flatMap(pathsIn));
      if (this.#observer === observer && records.some(isAboutFolder) && this.#backlog.note()) this.#startAfresh(root);
    });
    this.#observer = observer;
    this.#observing = observer.observe(root, { recursive: true }).then(
      () => true,
      () => false,
    );
  }

  /** Drops the backlog with its observer. Whoever asks `isLive` meanwhile waits until all that is known is in doubt. */
  #startAfresh(root: FileSystemDirectoryHandle): void {
    this.#observer?.disconnect();
    this.start(root);
    this.#observing = this.#observing.finally(() => this.report([ROOT]));
  }

  subscribe(listener: DiskListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The writer reports its own writes at once; the page reports `ROOT` on focus when the watch is not live. */
  report(paths: readonly Path[]): void {
    const real = [...new Set(paths)].filter((path) => !path.endsWith('.crswap'));
    if (real.length) for (const listener of this.#listeners) listener(real);
  }
}

const isAboutFolder = ({ type, changedHandle }: Observation) =>
  type !== 'modified' && changedHandle?.kind === 'directory';

function pathsIn({ type, relativePathComponents: to, relativePathMovedFrom: from }: Observation): Path[] {
  if (type === 'unknown' || type === 'errored') return [ROOT];
  return (from ? [from, to] : [to]).map((parts) => parts.join('/') as Path);
}
