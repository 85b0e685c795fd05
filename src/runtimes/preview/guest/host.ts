// The guest's line to the executor, and its count of what the page is still waiting for.
import type { Remote } from '../../sandbox/protocol';
import { openChannel } from '../channel';
import type { PageGuest, PageHost, PageRequest, Served } from '../protocol';

export let host: Remote<PageHost>;

export const activity = { requests: 0, lastAt: 0 };

/** Taken before the page can replace them with fakes. */
export const later = setTimeout.bind(window);
export const now = performance.now.bind(performance);

export const pause = (ms: number): Promise<void> => new Promise((resolve) => later(resolve, ms));

export function connect(port: MessagePort, guest: PageGuest): void {
  host = openChannel<PageHost>(port, guest).other;
}

export function noteActivity(): void {
  activity.lastAt = now();
}

export async function serve(request: PageRequest): Promise<Served> {
  activity.requests++;
  try {
    return await host.serve(request);
  } finally {
    activity.requests--;
    noteActivity();
  }
}

const QUIET_MS = 200;
/** A page with a clock or an animation never falls quiet. */
const PATIENCE_MS = 2500;

export async function settle(): Promise<void> {
  const startedAt = now();
  noteActivity();
  const isQuiet = () => now() - activity.lastAt > QUIET_MS || now() - startedAt > PATIENCE_MS;
  do await pause(25);
  while (activity.requests > 0 || !isQuiet());
}

/** `work` runs once after any number of calls, and at most every `ms`. */
export function throttled(work: () => void, ms: number): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    later(() => {
      isDue = false;
      work();
    }, ms);
  };
}
