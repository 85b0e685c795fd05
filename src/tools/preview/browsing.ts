// The model's window: one for each chat, out of sight, on that chat's Draft.
import { untilAborted } from '../../core/abort';
import type { Visit } from '../../runtimes/preview/visit';
import type { Draft } from '../../workspace/draft';
import type { Workspace } from '../../workspace/workspace';
import type { ToolContext } from '../tool';
import { unattendedWorkOn, type Windows } from './windows';

/** Runs `use` once earlier calls are done with the window, since calls that only read are run side by side. */
export type Browse = <T>(context: ToolContext, use: (visit: Visit) => Promise<T>) => Promise<T>;

type Tab = { visit?: Visit; queue: Promise<unknown>; closing?: ReturnType<typeof setTimeout> };

/** A page that is left open may animate, and take processor time from a local model. */
const IDLE_MS = 5 * 60_000;

export function browsing(windows: Windows): Browse {
  const tabs = new WeakMap<Draft | Workspace, Tab>();

  return (context, use) => {
    const { workspace, draft, signal } = context;
    const tab = tabs.get(draft ?? workspace) ?? { queue: Promise.resolve() };
    tabs.set(draft ?? workspace, tab);

    const done = tab.queue.then(async () => {
      signal.throwIfAborted();
      clearTimeout(tab.closing);
      tab.visit ??= await windows.openHidden(context);
      const { visit } = tab;
      visit.work = context;
      try {
        return await untilAborted(use(visit), signal);
      } finally {
        visit.work = unattendedWorkOn(workspace, draft);
        if (signal.aborted) visit.close();
        else tab.closing = setTimeout(() => visit.close(), IDLE_MS);
      }
    });
    tab.queue = done.catch(() => {});
    return done;
  };
}
