// Tells the runner what a Draft's mirror should hold, and keeps it so while programs run there.
import { type Bytes, type Hash, hashOf } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { mapParallel } from '../../core/parallel';
import { isInGit, type Path } from '../../core/path';
import { type Area, type Overlaid, type Report, type Request, SECRECY, type View } from '../../core/runner';
import type { Draft } from '../../workspace/draft';
import { walk } from '../../workspace/tree';
import type { Work, Workspace } from '../../workspace/workspace';
import type { Invocation } from '../program';
import { runnerOf } from './runner';

const TMP = 'tmp' as Path;
const FOLLOW_DELAY_MS = 40;

/** The name of the mirror for the person's own terminals. */
const OF_THE_DISK = 'disk';

type Running = Pick<Invocation, 'work' | 'machine'>;

const mirrorings = new WeakMap<Draft | Workspace, Mirroring>();

const borrowed = new WeakMap<Draft, string>();

/** From now on, programs on `draft` run in that chat's mirror, and so find what was installed and built there. */
export const borrowMirror = (draft: Draft, chatId: string): void => void borrowed.set(draft, chatId);

export function mirroringOf({ draft, workspace }: Work): Mirroring {
  const mirroring = mirrorings.get(draft ?? workspace) ?? new Mirroring(workspace, draft);
  mirrorings.set(draft ?? workspace, mirroring);
  return mirroring;
}

class Mirroring {
  /** The folders of output that the reader has been told of. */
  readonly knownOutputs = new Set<Path>();
  readonly #running = new Set<Running>();
  /** A drafted file never has the same time twice, so its hash holds as long as that does. */
  readonly #hashes = new Map<string, { modified: number; hash: Hash }>();
  readonly #id = crypto.randomUUID();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly workspace: Workspace,
    private readonly draft?: Draft,
  ) {
    workspace.watch.subscribe(() => this.#followSoon());
    draft?.subscribe(() => this.#followSoon());
  }

  /** Makes a request that starts by bringing the mirror to what `running` sees. */
  async ask<Asking extends Request>(
    running: Running,
    request: (folder: string, view: View) => Asking,
    signal: AbortSignal,
    onReport?: (report: Report) => void,
  ) {
    const runner = runnerOf(this.workspace);
    const copy = new AbortController();
    const cancelCopy = () => copy.abort(new Failure('cancelled', 'The user cancelled the copy to the mirror.'));
    const { view, read } = await this.#viewFor(running);
    const { result, send } = runner.ask((folder) => request(folder, view), {
      signal: AbortSignal.any([signal, copy.signal]),
      onReport(report) {
        if (report.type === 'want') read(report.area, report.path).then(send, () => send(null));
        else if (report.type === 'judge') send(Uint8Array.from(report.paths, (path) => secrecyOf(path, running.work)));
        else if (report.type === 'copying') runner.setCopying(report.total ? report : undefined, cancelCopy);
        else onReport?.(report);
      },
    });
    return result.finally(() => runner.setCopying());
  }

  /** The files on disk that a program may have read. */
  sources = async (): Promise<Path[]> =>
    runnerOf(this.workspace).ask((folder) => ({ type: 'listSources', folder, draft: this.#mirrorId })).result;

  get #mirrorId(): string {
    return this.draft ? (borrowed.get(this.draft) ?? this.draft.id) : OF_THE_DISK;
  }

  /** While `work` lasts, the mirror follows the Draft and the disk. */
  async whileRunning<T>(running: Running, work: () => Promise<T>): Promise<T> {
    this.#running.add(running);
    return work().finally(() => this.#running.delete(running));
  }

  #followSoon(): void {
    if (!this.#running.size) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const all = [...this.#running];
      // A build in the foreground keeps the files that it started on, unless a server beside it needs the new ones.
      if (all.every(({ work }) => work.draft && !work.isJob)) return;
      const request = (folder: string, view: View) => ({ type: 'sync', folder, view }) as const;
      // Whatever is wrong, the next command meets it too, and tells.
      this.ask(all.at(-1) as Running, request, new AbortController().signal).catch(() => {});
    }, FOLLOW_DELAY_MS);
  }

  /** Programs share the mirror, so it also holds what the lines of the others have written so far. */
  async #viewFor(own: Running) {
    const readers = new Map<Path, Reader>();
    for (const { work } of [...this.#running, own]) {
      // Drafted objects of git's may hold a secret file.
      for (const path of work.touched()) if (!isInGit(path)) readers.set(path, work.raw);
    }
    const inTmp = await walk(own.machine, TMP);
    const view: View = {
      draft: this.#mirrorId,
      project: await mapParallel([...readers], async ([path, reader]) => [
        path,
        await this.#entryAt('project', reader, path),
      ]),
      tmp: await mapParallel(inTmp, async ({ path }) => [
        path.slice(TMP.length + 1) as Path,
        await this.#entryAt('tmp', own.machine, path),
      ]),
      secretRules: `${this.#id} ${this.workspace.secrets.version}`,
      isBorrowed: Boolean(this.draft && borrowed.has(this.draft)),
    };
    const read = (area: Area, path: Path): Promise<Bytes> =>
      area === 'tmp' ? own.machine.read(`${TMP}/${path}` as Path) : (readers.get(path) ?? own.work.raw).read(path);
    return { view, read };
  }

  async #entryAt(area: Area, reader: Reader, path: Path): Promise<Overlaid[number][1]> {
    const found = await reader.stat(path);
    if (found?.kind !== 'file') return found && 'folder';
    const known = this.#hashes.get(`${area}/${path}`);
    if (known?.modified === found.modified) return known.hash;
    const hash = await hashOf(await reader.read(path));
    this.#hashes.set(`${area}/${path}`, { modified: found.modified, hash });
    return hash;
  }
}

function secrecyOf(path: Path, { workspace, secrets }: Work): number {
  if (!workspace.secrets.isSecret(path)) return SECRECY.plain;
  return secrets.isHidden(path) ? SECRECY.hidden : SECRECY.allowed;
}
