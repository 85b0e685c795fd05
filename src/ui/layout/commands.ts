// Everything that the palette lists and the keyboard can reach.
import { MODE_OPTIONS } from '../../core/modes';
import { switchChat } from '../../store/chat/chats';
import { focusComposer } from '../../store/chat/composer';
import { compact, stop, updateOpenChat } from '../../store/chat/turn';
import { closeFolder, pickFolder } from '../../store/folder/opening';
import { type Dock, openNeighbour, showOverlay, showPanel, showSettings, useLayout } from '../../store/layout';
import { openDraft } from '../../store/review/decide';
import { redoLatest, undoLatest } from '../../store/review/undo';
import { setTheme } from '../../store/theme';
import { focusArea } from '../kit/focus';
import { panelsAt } from './all-panels';

export type AppCommand = { title: string; keys?: string; run(): unknown };

const PANEL_KEYS: Record<string, string> = { files: 'Mod+Shift+E', search: 'Mod+Shift+F', terminal: 'Ctrl+`' };

export function goToPanel(dock: Dock, id: string): void {
  showPanel(dock, id);
  focusArea(`.dock-${dock}`);
}

/** A panel's key leads into it, and closes it only from there. The palette has no such second step. */
function togglePanel(dock: Dock, id: string): void {
  const isShown = useLayout.getState()[dock] === id && document.querySelector(`.dock-${dock}`)?.checkVisibility();
  if (isShown && document.activeElement?.closest(`.dock-${dock}, [role=dialog]`)) showPanel(dock, null);
  else goToPanel(dock, id);
}

const tabs = () => import('../../store/files/tabs');

const panels = (['side', 'beside', 'bottom'] as const).flatMap((dock) =>
  panelsAt(dock).map(({ id, title }) => ({
    title: `Show or hide ${title}`,
    keys: PANEL_KEYS[id],
    run: () => togglePanel(dock, id),
  })),
);

export const COMMANDS: AppCommand[] = [
  { title: 'Show all commands', keys: 'Mod+K', run: () => showOverlay('palette') },
  { title: 'Go to a file', keys: 'Mod+P', run: () => showOverlay('quick-open') },
  { title: 'Write a message', keys: 'Mod+I', run: focusComposer },
  { title: 'New chat', keys: 'Mod+Shift+O', run: () => switchChat().then(focusComposer) },
  { title: 'Stop the turn', keys: 'Mod+Shift+Backspace', run: stop },
  { title: 'Open the drafted changes', keys: 'Mod+Shift+D', run: openDraft },
  { title: 'Undo the latest approval', run: undoLatest },
  { title: 'Redo the latest undo', run: redoLatest },
  { title: 'Compact the chat', run: compact },
  { title: 'Next open file', keys: 'Alt+PageDown', run: () => openNeighbour(1) },
  { title: 'Previous open file', keys: 'Alt+PageUp', run: () => openNeighbour(-1) },
  { title: 'Close the file', keys: 'Alt+W', run: async () => (await tabs()).closeTab() },
  { title: 'Close all saved files', run: async () => (await tabs()).closeUnchanged() },
  ...panels,
  ...MODE_OPTIONS.map(({ value: mode, label }) => ({ title: `Mode: ${label}`, run: () => updateOpenChat({ mode }) })),
  ...(['light', 'dark', 'system'] as const).map((theme) => ({ title: `Theme: ${theme}`, run: () => setTheme(theme) })),
  { title: 'Open another folder', run: () => pickFolder() },
  { title: 'Close this folder', run: closeFolder },
  { title: 'Settings', keys: 'Mod+,', run: () => showSettings() },
  ...panelsAt('settings').map(({ id, title }) => ({ title: `Settings: ${title}`, run: () => showSettings(id) })),
  { title: 'Keyboard shortcuts', run: () => showOverlay('shortcuts') },
];

export const REVIEW_KEYS = {
  approve: { title: 'Approve this file', keys: 'Mod+Enter' },
  approveAll: { title: 'Approve all', keys: 'Mod+Shift+Enter' },
  reject: { title: 'Reject this file', keys: 'Mod+Delete' },
  next: { title: 'Next file', keys: 'Alt+PageDown' },
  previous: { title: 'Previous file', keys: 'Alt+PageUp' },
};
