// One Draft's mirror: a copy of the folder and a /tmp, and the commands that are running in them.
import path from 'node:path';
import type { Bytes } from '../../core/bytes';
import { whyHidden } from '../../core/names';
import { isInGit, type Path } from '../../core/path';
import type { Area, View } from '../../core/runner';
import { serially } from '../../core/serial';
import { Ports } from '../processes/ports';
import { carry, findDifferences } from './collect';
import { Installs } from './installs';
import type { Listings } from './listings';
import { Outputs } from './outputs';
import { relocation } from './relocation';
import { Replica } from './replica';
import { gitConfigRewriter, type Repositories } from './repositories';
import { scan } from './scan';
import { Secrecy } from './secrecy';
import { sync } from './sync';
import { Tree } from './tree';
import { checkSize, overlaid, withholdSecrets } from './wanted';

const MOST_SOURCES = 20_000;

export type Update = {
  view: View;
  /** Whether commands see the mirror at the folder's own path. */
  isAtFolder: boolean;
  signal: AbortSignal;
  load(area: Area, file: Path): Promise<Bytes>;
  judge(paths: Path[]): Promise<Bytes>;
  onProgress(done: number, total: number): void;
};

export type Running = { background: boolean; ended: Promise<unknown> };

export class Mirror {
  readonly project: Replica;
  readonly tmp: Replica;
  readonly running = new Set<Running>();
  readonly ports = new Ports();
  /** How many requests are using it. */
  users = 0;
  /** The secret files and the repositories that the last update left out. */
  withheld: Path[] = [];
  /** The folders of packages that updates have put back as the disk has them. Whoever tells of one takes it out. */
  readonly uninstalled: Path[] = [];
  /** Updates and collections take turns. */
  readonly inTurn = serially();
  /** A runner that was killed left its commands' changes behind. */
  #mayHoldStrays = true;
  readonly #secrecy = new Secrecy();
  readonly #installs: Installs;

  /** `kept` is where commands keep their caches. `listings` are the real folder's. */
  constructor(
    readonly home: string,
    readonly folder: string,
    readonly kept: string,
    private readonly repositories: Repositories,
    private readonly listings: Listings,
    private readonly mostBytes: number,
  ) {
    this.project = new Replica(path.join(home, 'project', path.basename(folder)), folder);
    this.tmp = new Replica(path.join(home, 'tmp'));
    this.#installs = new Installs(this.project);
  }

  /** Call it in turn. One that was cancelled or failed is taken up by the next. */
  async update(update: Update): Promise<void> {
    const { view, signal, onProgress } = update;
    const { project, tmp } = this;
    signal.throwIfAborted();
    project.diskAtSync = await scan(this.folder, { signal, listings: this.listings });
    const wanted = overlaid(project.diskAtSync, view.project);
    const hiddenAmong = this.#secrecy.under(view.secretRules, update.judge);
    const secretFiles = await withholdSecrets(wanted, hiddenAmong);
    this.withheld = [...secretFiles, ...(await this.repositories.withhold(wanted, hiddenAmong))];
    checkSize(wanted, this.mostBytes);

    const moved = relocation(this.folder, update.isAtFolder ? this.folder : project.tree.root);
    const optionsFor = (area: Area) => ({
      signal,
      onProgress,
      load: (file: Path) => update.load(area, file),
      rewriterFor: (file: Path) => gitConfigRewriter(file) ?? moved.rewriterFor(file),
      retarget: moved.retarget,
    });
    if (this.#mayHoldStrays) await this.discard();
    const rulesChanged = await sync(project, wanted, optionsFor('project'));
    // What was output under a .gitignore that has been rejected must not pass for the next command's work.
    if (rulesChanged && project.isUsed && !this.running.size && (await findDifferences(project)).length) {
      await sync(project, wanted, optionsFor('project'));
    }
    const uninstalled = view.isBorrowed || this.running.size ? [] : await this.#installs.removeRejected();
    this.uninstalled.push(...uninstalled);
    if (uninstalled.length) await sync(project, wanted, optionsFor('project'));
    await sync(tmp, overlaid(new Map(), view.tmp), optionsFor('tmp'));
  }

  /** The files that the last update found on disk, but for output. Of very many, those nearest the root. */
  async sources(): Promise<Path[]> {
    const outputs = new Outputs(new Tree(this.folder));
    const found: Path[] = [];
    for (const [file, { kind }] of this.project.diskAtSync) {
      if (kind !== 'file' || isInGit(file) || (await outputs.hasFile(file))) continue;
      if (!file.split('/').some(whyHidden) && found.push(file) === MOST_SOURCES) break;
    }
    return found;
  }

  /** Call it in turn. What commands have changed since the last collection, and the folders of output. */
  async collect(area: Area) {
    const outputs: Path[] = [];
    const differences = await findDifferences(this[area], (folder) => outputs.push(folder));
    const carried = carry(this[area], differences, area === 'project' ? this.withheld : []);
    if (area === 'project') this.#installs.note(differences, carried.changes);
    return { ...carried, outputs };
  }

  /** Call it in turn. The next update undoes what commands have changed since the last collection. */
  async discard(): Promise<void> {
    this.#mayHoldStrays = true;
    await findDifferences(this.project);
    this.#mayHoldStrays = false;
  }
}
