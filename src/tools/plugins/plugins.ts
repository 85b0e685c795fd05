// The life of a folder's plugins: found, shown, trusted, loaded, and all of that again when their code changes.
import { messageOf } from '../../core/failure';
import { childOf, isWithin, type Path } from '../../core/path';
import { PLUGIN_FOLDER, type PluginCode, readPluginCode } from '../../runtimes/plugins/code';
import { keptRecords } from '../../workspace/kept';
import type { Executor } from '../set';
import type { PluginStatus, PluginsStatus } from './status';
import { trustPermission } from './trust';

/** Editors save in several steps, and often several files. */
const QUIET_MS = 150;

/** In place of a hash: a verdict on the folder's plugins, whatever their code. */
const ANY_CODE = 'any';

export class Plugins {
  #status: PluginsStatus = { kind: 'none' };
  #listener: (status: PluginsStatus) => void = () => {};
  /** The snapshot that was last acted on, trusted or not. */
  #code?: PluginCode;
  #queue: Promise<void> = Promise.resolve();
  #due = false;
  #pending = 0;
  #waiting: (() => void)[] = [];
  /** By hash: true once allowed, false once switched off in Settings. */
  readonly #verdicts;
  /** The code that was loaded last, against which a change is shown. */
  readonly #snapshots;

  constructor(private readonly executor: Pick<Executor, 'workspace' | 'registry'>) {
    this.#verdicts = keptRecords<boolean>(executor.workspace, 'plugin-trust');
    this.#snapshots = keptRecords<Pick<PluginCode, 'hash' | 'files'>>(executor.workspace, 'plugin-code');
    executor.workspace.watch.subscribe((paths) => {
      if (this.#due || !paths.some((path) => this.#concerns(path))) return;
      this.#due = true;
      this.#inTurn(async () => {
        await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
        this.#due = false;
        await this.#check();
      });
    });
    this.#inTurn(() => this.#check());
  }

  /** Resolves when no load is under way. It does not wait for the person. */
  ready = (): Promise<void> =>
    new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#release();
    });

  onStatus = (listener: (status: PluginsStatus) => void): void => {
    this.#listener = listener;
    listener(this.#status);
  };

  /** Reads and loads them again, asking if they are not trusted. */
  reload = (): Promise<void> => this.#inTurn(() => this.#check(true));

  /** Until the person allows them again, whatever becomes of their code. */
  switchOff = (): Promise<void> => this.#inTurn(() => this.#switchOff());

  /** Takes back the yes to one version of the code. */
  revoke = (hash: string): Promise<void> =>
    this.#inTurn(() => (hash === this.#code?.hash ? this.#switchOff() : this.#verdicts.forget(hash)));

  async #switchOff(): Promise<void> {
    if (!this.#code) return;
    this.#withdraw();
    this.#show({ kind: 'off', plugins: listed(this.#code) });
    await Promise.all([this.#verdicts.forget(this.#code.hash), this.#verdicts.save(ANY_CODE, false)]);
  }

  #concerns(path: Path): boolean {
    if (isWithin(path, PLUGIN_FOLDER) || isWithin(PLUGIN_FOLDER, path)) return true;
    return this.#code?.consulted.has(path) ?? false;
  }

  async #check(wanted = false): Promise<void> {
    const { workspace, registry } = this.executor;
    const code = await readPluginCode(workspace);
    const isSame = code && code.hash === this.#code?.hash;
    this.#code = code;
    if (isSame && !wanted) return;
    this.#withdraw();
    if (!code) return this.#show({ kind: 'none' });
    const plugins = listed(code);
    const verdict = (await this.#verdicts.load(ANY_CODE)) ?? (await this.#verdicts.load(code.hash));
    if (verdict === false && !wanted) return this.#show({ kind: 'off', plugins });
    const last = await this.#snapshots.load('last');
    if (!verdict) {
      const changed = verdict === undefined && (await this.#verdicts.loadAll()).length > 0;
      this.#show({ kind: 'asking', plugins });
      const allowed = changed && last && (await this.#verdicts.load(last.hash)) ? last.files : undefined;
      if (!(await workspace.person.allow(trustPermission(code, changed, allowed))))
        return this.#show({ kind: 'off', plugins });
    }
    this.#show({ kind: 'loading', plugins });
    // A yes that cannot be stored still holds for this visit.
    if (!verdict) await Promise.allSettled([this.#verdicts.forget(ANY_CODE), this.#verdicts.save(code.hash, true)]);
    if (last?.hash !== code.hash)
      await this.#snapshots.save('last', { hash: code.hash, files: code.files }).catch(() => {});
    const { install } = await import('./install');
    await install(code, plugins, registry, () => this.#listener(this.#status));
    this.#show({ kind: 'loaded', plugins: plugins.filter(({ tools, faults }) => tools.length || faults.length) });
  }

  #withdraw(): void {
    const { registry } = this.executor;
    for (const { name } of registry.specs('plugins')) registry.unregister(name);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#pending++;
    this.#queue = this.#queue
      .then(work)
      .catch((error) => {
        this.#code = undefined;
        this.#withdraw();
        this.#show({ kind: 'unreadable', message: messageOf(error) });
      })
      .finally(() => {
        this.#pending--;
        this.#release();
      });
    return this.#queue;
  }

  #show(status: PluginsStatus): void {
    this.#status = status;
    this.#listener(status);
    this.#release();
  }

  #release(): void {
    if (!this.#pending || this.#status.kind === 'asking') for (const resolve of this.#waiting.splice(0)) resolve();
  }
}

const listed = ({ plugins, files }: PluginCode): PluginStatus[] =>
  plugins.map((path) => ({
    path,
    entry: files.has(path) ? path : childOf(path, 'package.json'),
    tools: [],
    faults: [],
  }));
