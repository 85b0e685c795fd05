// On Linux, Chrome walks the whole tree again for each folder that comes, so after an install its observer falls minutes
// behind. Its reports carry no time, so a backlog is known by its look: a long, unbroken run of reports about folders.

const FEWEST_REPORTS = 5;
const SHORTEST_RUN_MS = 1000;
const LONGEST_PAUSE_MS = 10_000;
const LONGEST_WAIT_MS = 1000;

export class Backlog {
  #run = { since: 0, last: Number.NEGATIVE_INFINITY, reports: 0, pause: 0 };

  /** Notes a report about folders, and tells whether the observer is now known to be behind. */
  note(): boolean {
    const now = performance.now();
    const { since, last, reports } = this.#run;
    const goesOn = now - last <= LONGEST_PAUSE_MS;
    this.#run = goesOn
      ? { since, last: now, reports: reports + 1, pause: now - last }
      : { since: now, last: now, reports: 1, pause: 0 };
    return this.#run.reports >= FEWEST_REPORTS && now - this.#run.since >= SHORTEST_RUN_MS;
  }

  /** Resolves once the run has paused for clearly longer than it last did. With no run under way, that is at once. */
  async paused(): Promise<void> {
    const left = () => this.#run.last + Math.min(LONGEST_WAIT_MS, 3 * this.#run.pause) - performance.now();
    while (left() > 0) await new Promise((resolve) => setTimeout(resolve, left()));
  }
}
