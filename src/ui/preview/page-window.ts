// Holds a window on the project's pages for as long as a component shows it.
import { useEffect, useState } from 'react';
import { createStore, useStore } from 'zustand';
import type { ChangeSet } from '../../core/change';
import { NO_PAGE } from '../../core/preview';
import { type OpenWindow, openWindow, type WindowState } from '../../store/preview/window';

const UNOPENED = createStore<WindowState>(() => ({ ...NO_PAGE, isPicking: false }));

/** Give `holderRef` to a `Stage`. Nothing is loaded while `address` is empty or `changes` are not known. */
export function usePageWindow(title: string, address: string, changes: ChangeSet | undefined) {
  const [holder, holderRef] = useState<HTMLElement | null>(null);
  const [window, setWindow] = useState<OpenWindow>();
  const page = useStore(window?.state ?? UNOPENED);
  const isReady = Boolean(changes);

  useEffect(() => {
    const opened = holder ? openWindow(holder, title) : undefined;
    setWindow(opened);
    return opened?.close;
  }, [holder, title]);

  useEffect(() => {
    if (changes) window?.setChanges(changes);
  }, [window, changes]);

  useEffect(() => {
    if (isReady && address && address !== window?.state.getState().address) window?.go(address);
  }, [window, address, isReady]);

  return { holderRef, window, page };
}
