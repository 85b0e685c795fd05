// A previewed page as plain data, as it crosses from the executor to the panel.
import type { Path } from './path';

/** `line` counts from 1. */
export type SourceLine = { path: Path; line?: number };

/** One line of a page's console. `request` is a request that failed; `count` is how often the same thing was said. */
export type LogEntry = Partial<SourceLine> & {
  level: 'log' | 'warning' | 'error' | 'request';
  text: string;
  count: number;
};

/** Why a page is not shown as its files now are: a build error, a missing page, or a page that hangs. */
export type PageFault = Partial<SourceLine> & { text: string; missingPackage?: string };

export type PageState = {
  /** A path in the folder or a route of the app, with any query and fragment. */
  address: string;
  title: string;
  isLoading: boolean;
  /** Whether a page is on screen. Beside faults, it is the last good one. */
  isShown: boolean;
  /** The fault is that no page has this address. */
  isMissing: boolean;
  canGoBack: boolean;
  faults: PageFault[];
  log: LogEntry[];
  blockedHosts: string[];
};

export const NO_PAGE: PageState = {
  address: '',
  title: '',
  isLoading: false,
  isShown: false,
  isMissing: false,
  canGoBack: false,
  faults: [],
  log: [],
  blockedHosts: [],
};

/** An element that the person clicked. `name` is like `button.buy`. */
export type PickedElement = Partial<SourceLine> & { name: string; markup: string };

export const isPage = (path: string): boolean => /\.html?$/i.test(path);

export const isProblem = ({ level }: LogEntry): boolean => level === 'error' || level === 'request';

export const placeOf = ({ path, line }: Partial<SourceLine>): string =>
  path && line ? `${path}:${line}` : (path ?? '');
