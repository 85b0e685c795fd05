// What passes between the executor and the script inside a previewed page.
import type { Image } from '../../core/model';

/** Where a page believes that it is served from. The name is reserved, so it never resolves. index.html names it too. */
export const ORIGIN = 'https://preview.invalid';

/** Marks an element with the `path:line` that it was written at. */
export const SOURCE_ATTRIBUTE = 'data-lathe-source';

/** The global through which adapted scripts reach the guest. */
export const HOOKS = '__lathe';

/** Scripts are adapted and styles made UTF-8; data is served as it is. */
export type Use = 'script' | 'module' | 'style' | 'data';

export type PageRequest = { url: string; use: Use; method?: string; headers?: [string, string][]; body?: Blob };

/** `status` is 0 for a request that was blocked. `imports` are a module's, or those of a page's inline modules. */
export type Served = { url: string; status: number; body: Blob; imports: string[] };

/** What a page keeps when it is loaded again. Scroll positions are by a selector, or `''` for the window. */
export type Memory = {
  scrolls: Record<string, [number, number]>;
  stored: { local: Record<string, string>; session: Record<string, string>; cookies: Record<string, string> };
};

export const emptyMemory = (): Memory => ({ scrolls: {}, stored: { local: {}, session: {}, cookies: {} } });

/** `stack` is in V8's form. */
export type Said = { level: 'log' | 'warning' | 'error' | 'request'; text: string; stack?: string };

export type Action = { action: 'click' | 'type' | 'press'; target: string; text?: string };

/** The page's own code can call these with anything, so each checks its arguments. */
export interface PageHost {
  serve(request: PageRequest): Promise<Served>;
  say(said: Said): void;
  /** Its address or title changed, and the document stays. `depth` counts the entries that it added to its history. */
  moved(url: string, title: string, depth: number): void;
  remember(memory: Memory): void;
  /** It asks for another document; null is the one before. */
  navigate(url: string | null): void;
  picked(element: { name: string; markup: string; source: string } | null): void;
}

export interface PageGuest {
  /** Resolves once the page is ready to be seen. */
  start(page: Served, memory: Memory): Promise<void>;
  ping(): void;
  /** Resolves when the page has stopped loading and changing, or has had its time. */
  settle(): Promise<void>;
  outline(): string;
  /** Throws if the target is missing, ambiguous or disabled. */
  act(action: Action): void;
  screenshot(): Promise<Image>;
  setPicking(isPicking: boolean): void;
}
