// The page's end of a window on the project's pages.
import { proxy, type Remote, releaseProxy } from 'comlink';
import { createStore, type StoreApi } from 'zustand';
import type { ChangeSet } from '../../core/change';
import { NO_PAGE, type PageState, type PickedElement, placeOf } from '../../core/preview';
import { outsideGit } from '../../core/review/items';
import type { PageWindow } from '../../tools/preview/panel-api';
import { attach } from '../chat/composer';
import { sets } from '../executor';
import { report } from '../notices';
import { useRules } from '../settings';
import { allowedHostsIn } from './hosts';
import { screenIn } from './screen';

export type WindowState = PageState & { isPicking: boolean };

export type OpenWindow = PageWindow & { state: StoreApi<WindowState> };

function attachElement({ name, markup, ...place }: PickedElement, address: string): void {
  const where = placeOf(place);
  const text = `An element of the page ${address}${where && `, written at ${where}`}:\n${markup}`;
  attach({ label: `<${name}> in ${where || address}`, text });
}

/** Its frames go into `holder`. Calls reach the executor in order. */
export function openWindow(holder: HTMLElement, title: string): OpenWindow {
  const state = createStore<WindowState>(() => ({ ...NO_PAGE, isPicking: false }));
  const screen = screenIn(holder, title);
  const opened = sets.preview.openWindow(
    proxy({
      ...screen,
      onState: (page: PageState) => state.setState(page),
      onPick(element: PickedElement | null) {
        state.setState({ isPicking: false });
        if (element) attachElement(element, state.getState().address);
      },
    }),
  );
  const send = (call: (remote: Remote<PageWindow>) => unknown) => void opened.then(call).catch(report);
  const unsubscribe = useRules.subscribe(({ rules }, before) => {
    if (String(allowedHostsIn(rules)) !== String(allowedHostsIn(before.rules))) send((remote) => remote.reload());
  });
  return {
    state,
    setChanges: (changes) => send((remote) => remote.setChanges(outsideGit(changes))),
    go: (address) => send((remote) => remote.go(address)),
    back: () => send((remote) => remote.back()),
    reload: () => send((remote) => remote.reload()),
    restart: () => send((remote) => remote.restart()),
    setPicking(isPicking) {
      state.setState({ isPicking });
      send((remote) => remote.setPicking(isPicking));
    },
    close() {
      unsubscribe();
      screen.clear();
      send((remote) => remote.close().then(() => remote[releaseProxy]()));
    },
  };
}

export const listPages = (changes: ChangeSet): Promise<string[]> => sets.preview.listPages(outsideGit(changes));
