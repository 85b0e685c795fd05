// Which panels and files are open, and how large each part of the window is.
import { create } from 'zustand';
import type { Path } from '../core/path';
import { keptForApp, keptForFolder } from './kept';

export type Dock = 'side' | 'beside' | 'bottom';

export type Sizes = { side: number; chat: number; bottom: number };

type Layout = Record<Dock, string | null> & { sizes: Sizes };

export const useLayout = keptForApp<Layout>(
  'layout',
  {
    side: 'files',
    beside: null,
    bottom: null,
    sizes: { side: 260, chat: 480, bottom: 240 },
  },
  ['side', 'beside', 'bottom', 'sizes'],
);

export const useOpenFiles = keptForFolder<{ paths: Path[]; active: Path | null }>('open-files', {
  paths: [],
  active: null,
});

/** A part of a line. `column` counts from 1. */
type Span = { column: number; length: number };

type View = {
  /** Where the editor should go. It is a new object for each request. */
  reveal: { path: Path; line?: number; span?: Span } | null;
  /** In a narrow window, one of these shows at a time. */
  front: 'chat' | 'editor' | 'side' | 'beside';
  /** The open section of Settings. */
  settings: string | null;
  overlay: 'palette' | 'shortcuts' | 'quick-open' | null;
  /** Rises whenever the message box should take the focus. */
  composerAsked: number;
};

export const useView = create<View>(() => ({
  reveal: null,
  front: 'chat',
  settings: null,
  overlay: null,
  composerAsked: 0,
}));

export function showPanel(dock: Dock, id: string | null): void {
  useLayout.setState({ [dock]: id });
  if (dock !== 'bottom') useView.setState({ front: id ? dock : 'chat' });
  else if (id && useView.getState().front === 'side') bringToFront('chat');
}

export const resize = (part: keyof Sizes, size: number): void =>
  useLayout.setState(({ sizes }) => ({ sizes: { ...sizes, [part]: size } }));

export const showSettings = (section: string | null = 'general'): void => useView.setState({ settings: section });

export const showOverlay = (overlay: View['overlay']): void => useView.setState({ overlay });

export const bringToFront = (front: View['front']): void => useView.setState({ front });

/** `line` counts from 1. `span` is selected. */
export function openFile(path: Path, line?: number, span?: Span): void {
  useOpenFiles.setState(({ paths }) => ({ paths: paths.includes(path) ? paths : [...paths, path], active: path }));
  useView.setState({ reveal: { path, line, span }, front: 'editor' });
}

export function closeFile(path: Path): void {
  const { paths, active } = useOpenFiles.getState();
  const left = paths.filter((open) => open !== path);
  const neighbour = left[Math.min(paths.indexOf(path), left.length - 1)] ?? null;
  useOpenFiles.setState({ paths: left, active: active === path ? neighbour : active });
  if (!left.length && useView.getState().front === 'editor') bringToFront('chat');
}

export function openNeighbour(step: 1 | -1): void {
  const { paths, active } = useOpenFiles.getState();
  const next = active && paths.at((paths.indexOf(active) + step) % paths.length);
  if (next) openFile(next);
}
