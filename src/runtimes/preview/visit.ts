// One window on the project's pages: the panel's, a side of a review, or the model's. It outlives each load of a page.
import { Failure, messageOf, toFailure } from '../../core/failure';
import type { Path } from '../../core/path';
import { NO_PAGE, type PageState, type PickedElement } from '../../core/preview';
import type { Work } from '../../workspace/workspace';
import type { Remote } from '../sandbox/protocol';
import { type Channel, openChannel } from './channel';
import { withEntry } from './log';
import { type PageListener, pageHost } from './page-host';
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
  /** Removes both. `isHung` says that their process no longer answers. */
  clear(isHung: boolean): unknown;
}

export type VisitOptions = {
  screen: Screen;
  allowedHosts(): string[];
  onState?(state: PageState): void;
  onPick?(element: PickedElement | null): void;
};

type Load = { site: Site; channel: Channel<PageGuest>; end(reason?: Failure): void };

const PING_MS = 500;
/** Well over the time after which the guest stops a loop by itself. */
const MOST_MISSED_PINGS = 20;
const MOST_REDIRECTS = { count: 20, ms: 10_000 };
const HUNG = 'The page stopped answering, so it was closed. It may loop for ever, or have run out of memory.';
const replaced = () => new Failure('cancelled', 'The page was closed or loaded again.');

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
    return this.#shown?.channel.other;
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
    void this.options.screen.clear(reason?.type === 'timeout');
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

    const load = this.#connect(site, port);
    this.#coming = load;
    const log = site.warnings.map((text) => ({ level: 'warning' as const, text, count: 1 }));
    this.#update({ log, blockedHosts: [], faults: [], isMissing: false });
    await load.channel.other.start(site.page, this.#memory);
    if (!isLatest()) return;

    this.#shown?.end();
    this.#shown = load;
    this.#coming = undefined;
    await screen.show();
    if (this.#isPicking) this.setPicking(true);
    if (isLatest()) this.#update({ isLoading: false, isShown: true });
  }

  #connect(site: Site, port: MessagePort): Load {
    const over = new AbortController();
    const isNewest = () => load === (this.#coming ?? this.#shown);
    const channel = openChannel<PageGuest>(port, pageHost(site, this.#listener(isNewest), over.signal));
    let missed = 0;
    const answered = () => {
      missed = 0;
    };
    const pinging = setInterval(() => {
      if (missed++ >= MOST_MISSED_PINGS) this.close(new Failure('timeout', HUNG));
      else channel.other.ping().then(answered, () => {});
    }, PING_MS);
    const end = (reason = replaced()) => {
      clearInterval(pinging);
      over.abort(reason);
      channel.close(reason);
      if (this.#coming === load) this.#coming = undefined;
    };
    const load: Load = { site, channel, end };
    return load;
  }

  /** A page that is being replaced has no more say, but for where it is scrolled to and what is picked in it. */
  #listener(isNewest: () => boolean): PageListener {
    const isCurrent = () => isNewest() && (this.#coming || !this.state.isLoading);
    return {
      logged: (entry) => isNewest() && this.#update({ log: withEntry(this.state.log, entry) }),
      blocked: (host) => {
        const blockedHosts = [...new Set([...this.state.blockedHosts, host])].slice(0, 30);
        if (isNewest()) this.#update({ blockedHosts });
      },
      moved: (address, title) => {
        if (!isCurrent() || this.state.faults.length) return;
        if (!this.#coming && address !== this.state.address && this.state.title) this.#trail.push(this.state.address);
        this.#update({ address, title });
      },
      remembered: (memory) => {
        if (isCurrent()) this.#memory = memory;
      },
      left: (address) => isCurrent() && this.#leave(address),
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
