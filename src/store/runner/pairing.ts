// The runner's secret. It comes in the fragment of the address that `lathe --native` prints, and is kept, so that a
// reload and the installed app have it too. Other tabs are told at once, which is how a restart pairs them again.
import { keptForApp } from '../kept';

export const usePairing = keptForApp('runner', { secret: '' });

/** Takes it out of the address bar, if it is there. */
export function adoptSecret(): void {
  const secret = /^#runner=([\da-f]+)$/.exec(location.hash)?.[1];
  if (!secret) return;
  history.replaceState(null, '', location.pathname + location.search);
  void usePairing.loaded.then(() => usePairing.setState({ secret }));
}
