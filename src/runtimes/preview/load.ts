// The line to one loaded page, with a watch on whether it still answers.
import { Failure } from '../../core/failure';
import type { Remote } from '../sandbox/protocol';
import { openChannel } from './channel';
import { type PageListener, pageHost } from './page-host';
import type { PageGuest } from './protocol';
import type { Site } from './site';

export interface Load {
  readonly site: Site;
  readonly page: Remote<PageGuest>;
  /** Calls to the page that are under way reject with `reason`. */
  end(reason?: Failure): void;
}

const PING_MS = 500;
/** Well over the time after which the guest stops a loop by itself. */
const MOST_MISSED_PINGS = 20;

const hangHandlers = new Set<() => void>();

/** Chrome puts all previews in one process, which ends only when the last of them is removed. */
function closeAllFrames(): void {
  for (const onHang of [...hangHandlers]) onHang();
}

/** `onHang` must end the load. */
export function connectLoad(site: Site, port: MessagePort, listener: PageListener, onHang: () => void): Load {
  const over = new AbortController();
  const channel = openChannel<PageGuest>(port, pageHost(site, listener, over.signal));
  hangHandlers.add(onHang);
  let missed = 0;
  const answered = () => {
    missed = 0;
  };
  const pinging = setInterval(() => {
    if (missed++ >= MOST_MISSED_PINGS) closeAllFrames();
    else channel.other.ping().then(answered, () => {});
  }, PING_MS);
  return {
    site,
    page: channel.other,
    end(reason = new Failure('cancelled', 'The page was closed or loaded again.')) {
      clearInterval(pinging);
      hangHandlers.delete(onHang);
      over.abort(reason);
      channel.close(reason);
    },
  };
}
