// The service worker: working offline, installing the app, and updates that wait for the person.
import { create } from 'zustand';
import { Failure } from '../../core/failure';
import { saved } from '../../storage/records';
import { logError, notify } from '../notices';

type InstallOffer = Event & { prompt(): Promise<unknown> };

type Offline = {
  /** The main job works without the host. */
  ready: boolean;
  /** A new version, waiting to be accepted. */
  update: ServiceWorker | null;
  installOffer: InstallOffer | null;
  /** Of the engines that are cached on first use. */
  engines: { missing: number; fetched?: number } | null;
};

export const useOffline = create<Offline>(() => ({ ready: false, update: null, installOffer: null, engines: null }));

export const NEEDS_RELOAD =
  'Programs cannot run until Lathe is reloaded. Reload the page normally, without holding Shift: your chats and drafts are kept.';

const RELOADED = 'lathe-reloaded-for-isolation';
const UPDATE_CHECK_MS = 3_600_000;
const LONGEST_INSTALL_MS = 20_000;

const workers = import.meta.env.PROD ? navigator.serviceWorker : undefined;

export async function startOffline(): Promise<void> {
  addEventListener('beforeinstallprompt', (event) => useOffline.setState({ installOffer: event as InstallOffer }));
  addEventListener('appinstalled', () => useOffline.setState({ installOffer: null }));
  if (crossOriginIsolated) sessionStorage.removeItem(RELOADED);
  if (!workers) return;
  void workers.ready.then(() => useOffline.setState({ ready: true }));
  const registration = await workers.register('./service-worker.js');
  const look = () => registration.active && useOffline.setState({ update: registration.waiting });
  const follow = () => registration.installing?.addEventListener('statechange', look);
  registration.addEventListener('updatefound', follow);
  follow();
  look();
  setInterval(() => registration.update().catch(() => {}), UPDATE_CHECK_MS); // It fails while offline.
}

/**
 * A plain host sends no isolation headers: they come from the service worker, and so from the second load on.
 * This is called as a folder opens, when a reload loses nothing. It never resolves if it reloads.
 */
export async function reloadIfNotIsolated(): Promise<void> {
  if (crossOriginIsolated || !workers || sessionStorage.getItem(RELOADED)) return;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, LONGEST_INSTALL_MS));
  if (!(await Promise.race([workers.ready, late]))) {
    // By the time that it starts, the person may be typing, so the reload is left to them.
    void workers.ready.then(() => notify(NEEDS_RELOAD, 'error'));
    return logError('The service worker did not start in time.');
  }
  sessionStorage.setItem(RELOADED, 'yes');
  location.reload();
  await new Promise(() => {});
}

export async function acceptUpdate(): Promise<void> {
  const { update } = useOffline.getState();
  await saved();
  if (update?.state !== 'installed') return location.reload();
  update.addEventListener('statechange', () => update.state === 'activated' && location.reload());
  update.postMessage('update');
}

async function missingEngines(): Promise<string[]> {
  if (!workers?.controller) return [];
  const { port1, port2 } = new MessageChannel();
  workers.controller.postMessage('engines', [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

export async function countEngines(): Promise<void> {
  useOffline.setState({ engines: workers?.controller ? { missing: (await missingEngines()).length } : null });
}

/** Fetching each through the service worker caches it. */
export async function downloadEngines(signal: AbortSignal): Promise<void> {
  const missing = await missingEngines();
  try {
    for (const [fetched, address] of missing.entries()) {
      useOffline.setState({ engines: { missing: missing.length, fetched } });
      await (await fetch(address, { signal })).blob();
    }
    useOffline.setState({ engines: { missing: 0 } });
  } catch {
    await countEngines();
    if (!signal.aborted)
      throw new Failure('unknown', 'The download failed. Check that the place Lathe is served from can be reached.');
  }
}
