// One window on the project's pages: the panel's, a side of a review, or the model's. It outlives each load of a page.
import { Failure, messageOf, toFailure } from '../../core/failure';
import type { Path } from '../../core/path';
import { NO_PAGE, type PageState, type PickedElement } from '../../core/preview';
import type { Work } from '../../workspace/workspace';
import type { Remote } from '../sandbox/protocol';
import { connectLoad, type Load } from './load';
import { withEntry } from './log';
import type { PageListener } from './page-host';
import { emptyMemory, type PageGuest } from './protocol';
import { openSite, type Site } from './site';
import { type Tracked, tracking } from './tracking';
import { BuildFailed } from './vite/bundle';

/** The frames of a visit, which only Lathe's page can make. */
export interface Screen {
  /** Makes a frame out of sight, in place of any other that is, and resolves to a port that leads into it. */
  prepare(): Promise<MessagePort>;
  /** Puts the prepared frame in place of the one on show. */
  show(): unknown;
  /** Removes both. */
  clear(): unknown;
}

export type VisitOptions = {
  screen: Screen;
  allowedHosts(): string[];
  onState?(state: PageState): void;
  onPick?(element: PickedElement | null): void;
};

const MOST_LISTED_HOSTS = 30;
const MOST_REDIRECTS = { count: 20, ms: 10_000 };
const HUNG = 'A previewed page stopped answering, so all were closed. It may loop for ever, or have run out of memory.';

export class Visit {
  state = NO_PAGE;
  #shown?: Load;
  #coming?: Load;
  #loading: Promise<void> = Promise.resolve();
  #serial = 0;
  #files?: Tracked;
  #memory = emptyMemory();
  #trail: string[] = [];
  #departures: number[] = [];
  #isPicking = false;

  /** `work` holds the files to show. After swapping it, call `refresh`. */
  constructor(
    public work: Work,
    private readonly options: VisitOptions,
  ) {}

  /** Resolves when the page is shown or `state.faults` says why not. */
  go(address: string): Promise<void> {
    if (this.state.address && this.state.address !== address) this.#trail.push(this.state.address);
    this.#memory.scrolls = {};
    return this.#load(address);
  }

  back(): Promise<void> {
    const address = this.#trail.pop();
    this.#memory.scrolls = {};
    return address === undefined ? this.#loading : this.#load(address, this.#shown?.site.project.page);
  }

  reload(): Promise<void> {
    return this.#load(this.state.address, this.#shown?.site.project.page);
  }

  /** Empties the page's storage. It takes effect with the next load. */
  forget(): void {
    this.#memory.stored = emptyMemory().stored;
  }

  /** Loads the page again if a file of it has changed, and resolves to whether it did. */
  async refresh(): Promise<boolean> {
    // A missing package is not tracked, and may have been installed.
    const mayBuildNow = this.state.faults.some(({ text }) => text.includes('node_modules'));
    if (!this.#files || !(mayBuildNow || (await this.#files.hasChanged()))) return false;
    await this.reload();
    return true;
  }

  get page(): Remote<PageGuest> | undefined {
    return this.#shown?.page;
  }

  uses = (path: Path): boolean => this.#files?.uses(path) ?? false;

  /** The page once it is at rest, after any pages that it led to. Undefined if there are faults. */
  async settled(): Promise<Remote<PageGuest> | undefined> {
    for (;;) {
      const serial = this.#serial;
      await this.#loading;
      await this.page?.settle().catch(() => {});
      if (serial === this.#serial) return this.state.faults.length ? undefined : this.page;
    }
  }

  setPicking(isPicking: boolean): void {
    this.#isPicking = isPicking;
    this.page?.setPicking(isPicking).catch(() => {});
  }

  close(reason?: Failure): void {
    this.#serial++;
    this.#coming?.end(reason);
    this.#shown?.end(reason);
    this.#coming = this.#shown = undefined;
    void this.options.screen.clear();
    this.#update({ isLoading: false, isShown: false, faults: reason ? [{ text: reason.message }] : [] });
  }

  #update(change: Partial<PageState>): void {
    this.state = { ...this.state, ...change, canGoBack: this.#trail.length > 0 };
    this.options.onState?.(this.state);
  }

  #load(address: string, routedBy?: Path): Promise<void> {
    const serial = ++this.#serial;
    const isLatest = () => serial === this.#serial;
    this.#coming?.end();
    this.#coming = undefined;
    this.#update({ address, isLoading: true });
    this.#loading = this.#buildAndShow(address, routedBy, isLatest).catch((error) => {
      const faults = error instanceof BuildFailed ? error.faults : [{ text: messageOf(error) }];
      if (isLatest()) this.#update({ isLoading: false, faults, isMissing: toFailure(error).type === 'not_found' });
    });
    return this.#loading;
  }

  async #buildAndShow(address: string, routedBy: Path | undefined, isLatest: () => boolean): Promise<void> {
    const { screen, allowedHosts } = this.options;
    const files = tracking(() => this.work.files);
    this.#files = files;
    const opening = openSite({ files, work: this.work, allowedHosts }, address, routedBy);
    const [site, port] = await Promise.all([opening, screen.prepare()]);
    if (!isLatest()) return;

    const load = this.#connect(site, port, isLatest);
    this.#coming = load;
    const log = site.warnings.map((text) => ({ level: 'warning' as const, text, count: 1 }));
    this.#update({ log, blockedHosts: [], faults: [], isMissing: false, title: '' });
    await load.page.start(site.page, this.#memory);
    if (!isLatest()) return;

    this.#shown?.end();
    this.#shown = load;
    this.#coming = undefined;
    await screen.show();
    if (this.#isPicking) this.setPicking(true);
    if (isLatest()) this.#update({ isLoading: false, isShown: true });
  }

  #connect(site: Site, port: MessagePort, isLatest: () => boolean): Load {
    const isNewest = () => load === (this.#coming ?? this.#shown);
    // The last good page still answers to the person, while one that is being replaced does not.
    const isInCharge = () => isLatest() || (isNewest() && !this.state.isLoading);
    const load = connectLoad(site, port, this.#listener(isNewest, isInCharge), () =>
      this.close(new Failure('timeout', HUNG)),
    );
    return load;
  }

  #listener(isNewest: () => boolean, isInCharge: () => boolean): PageListener {
    let lastDepth = 0;
    return {
      logged: (entry) => isNewest() && this.#update({ log: withEntry(this.state.log, entry) }),
      blocked: (host) => {
        const blockedHosts = [...new Set([...this.state.blockedHosts, host])].slice(0, MOST_LISTED_HOSTS);
        if (isNewest()) this.#update({ blockedHosts });
      },
      moved: (address, title, depth) => {
        if (!isInCharge() || this.state.faults.length) return;
        if (depth > lastDepth) this.#trail.push(this.state.address);
        lastDepth = depth;
        this.#update({ address, title });
      },
      remembered: (memory) => {
        if (isInCharge()) this.#memory = memory;
      },
      left: (address) => isInCharge() && this.#leave(address),
      picked: (element) => {
        if (this.#isPicking) this.options.onPick?.(element);
        this.#isPicking = false;
      },
    };
  }

  #leave(address: string | null): void {
    const now = Date.now();
    this.#departures = [...this.#departures.filter((at) => now - at < MOST_REDIRECTS.ms), now];
    if (this.#departures.length > MOST_REDIRECTS.count) {
      this.close(new Failure('invalid', 'The page keeps reloading or redirecting, so it was closed.'));
    } else if (address === null) void this.back();
    else void (address === this.state.address ? this.reload() : this.go(address));
  }
}
