// The preview's functions for the page: the person's windows, each on the disk with some changes over it.
import { proxy, type Remote, releaseProxy } from 'comlink';
import type { ChangeSet } from '../../core/change';
import { ROOT } from '../../core/path';
import { isPage, type PageState, type PickedElement } from '../../core/preview';
import type { Decision } from '../../core/review/review';
import type { Screen } from '../../runtimes/preview/visit';
import { Draft } from '../../workspace/draft';
import { withChanges } from '../../workspace/overlay';
import { resolve } from '../../workspace/review';
import { walk } from '../../workspace/tree';
import type { Workspace } from '../../workspace/workspace';
import { replaceChanges, type Windows, workOn } from './windows';

/** The page's end of a window. */
export interface Viewer extends Screen {
  onState(state: PageState): void;
  onPick(element: PickedElement | null): void;
}

/** A flood of logs costs the page one message in each interval. */
const STATE_INTERVAL_MS = 30;
/** An editor's save, or a build, is a burst of events. */
const GATHER_MS = 5;
const SKIPPED_FOLDER = /(^|\/)(\.[^/]*|node_modules|dist|build|coverage|target|venv|vendor)$/;
const MOST_SEARCHED = 2000;

/** Runs `work` once, `ms` after the first of any calls. Calls that come while it runs get a run of their own. */
function gathered(work: () => unknown, ms: number): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      work();
    }, ms);
  };
}

async function openWindow(workspace: Workspace, windows: Windows, viewer: Viewer) {
  const draft = new Draft(workspace, 'preview');
  let isClosed = false;
  const visit = await windows.open(workOn(workspace, draft), {
    screen: viewer,
    onState: gathered(() => isClosed || viewer.onState(visit.state), STATE_INTERVAL_MS),
    onPick: (element) => viewer.onPick(element),
  });
  const follow = gathered(() => isClosed || visit.refresh(), GATHER_MS);
  const unwatch = workspace.watch.subscribe(follow);
  return {
    /** The page is shown as it would be after these. */
    setChanges(changes: ChangeSet): void {
      replaceChanges(draft, changes);
      follow();
    },
    go: (address: string) => void visit.go(address),
    back: () => void visit.back(),
    reload: () => void visit.reload(),
    /** Also empties the page's storage, and asks again about secrets. */
    restart(): void {
      draft.secrets.forgetAnswers();
      visit.forget();
      void visit.reload();
    },
    setPicking: (isPicking: boolean) => visit.setPicking(isPicking),
    close(): void {
      isClosed = true;
      unwatch();
      visit.close();
      (viewer as Remote<Viewer>)[releaseProxy]();
    },
  };
}

export type PageWindow = Awaited<ReturnType<typeof openWindow>>;

export function panelApi(workspace: Workspace, windows: Windows) {
  const filesAfter = (changes: ChangeSet) => withChanges(workspace.disk, changes, workspace.blobs);
  return {
    provideScreens(make: () => Promise<Screen>): void {
      windows.makeHiddenScreen = make;
    },
    allowHosts(hosts: string[]): void {
      windows.allowedHosts = hosts;
    },
    openWindow: async (viewer: Viewer) => proxy(await openWindow(workspace, windows, viewer)),
    chosenChanges: async (changes: ChangeSet, decision: Decision) =>
      (await resolve(changes, decision, workspace)).changes,
    changedPage: async (changes: ChangeSet) =>
      (await import('./changed-page')).changedPage(changes, filesAfter(changes)),

    /** The pages nearest to the top of the folder, an index first. */
    async listPages(changes: ChangeSet): Promise<string[]> {
      const found = await walk(filesAfter(changes), ROOT, {
        keep: ({ path }) => !SKIPPED_FOLDER.test(path),
        most: MOST_SEARCHED,
      });
      const rank = (path: string) => path.split('/').length - Number(/(^|\/)index\.html$/.test(path)) / 2;
      const pages = found.filter(({ path, kind }) => kind === 'file' && isPage(path)).map(({ path }) => path);
      return pages.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b)).slice(0, 50);
    },
  };
}
