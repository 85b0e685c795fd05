// Stand-ins for the page's storage, and its scroll positions. The executor holds both while the page loads again.
import { emptyMemory, type Memory } from '../protocol';
import { host, later, throttled } from './host';

/** How long a page may take to grow to where it was scrolled. */
const RESTORING_MS = 3000;

let memory = emptyMemory();

export const flushMemory = (): void => void host.remember(memory);

const changed = throttled(flushMemory, 50);

function storageOn(items: Record<string, string>): Storage {
  const methods = {
    getItem: (key: string) => (Object.hasOwn(items, key) ? items[key] : null),
    setItem(key: string, value: unknown) {
      items[key] = String(value);
      changed();
    },
    removeItem(key: string) {
      delete items[key];
      changed();
    },
    clear: () => Object.keys(items).forEach(methods.removeItem),
    key: (index: number) => Object.keys(items)[index] ?? null,
    get length() {
      return Object.keys(items).length;
    },
  };
  return new Proxy(items as unknown as Storage, {
    get: (_, key) => Reflect.get(Object.hasOwn(methods, key) ? methods : items, key),
    set(_, key, value) {
      methods.setItem(String(key), value);
      return true;
    },
  });
}

export function standInForStorage(given: Memory): void {
  memory = given;
  const { local, session, cookies } = memory.stored;
  Object.defineProperties(window, {
    localStorage: { value: storageOn(local) },
    sessionStorage: { value: storageOn(session) },
  });
  Object.defineProperty(document, 'cookie', {
    get: () => Array.from(Object.entries(cookies), (pair) => pair.join('=')).join('; '),
    set(text: string) {
      const [, name = '', value = ''] = /^\s*([^=;]*)=?([^;]*)/.exec(text) ?? [];
      const expires = Date.parse(/;\s*expires=([^;]*)/i.exec(text)?.[1] ?? '');
      if (expires < Date.now() || /;\s*max-age=(0|-)/i.test(text)) delete cookies[name];
      else cookies[name] = value;
      changed();
    },
  });
}

function selectorOf(element: Element): string {
  const { parentElement: parent, localName, id } = element;
  if (id) return `#${CSS.escape(id)}`;
  if (!parent) return ':root';
  const position = [...parent.children].filter((sibling) => sibling.localName === localName).indexOf(element) + 1;
  return `${selectorOf(parent)} > ${CSS.escape(localName)}:nth-of-type(${position})`;
}

const scrollerAt = (selector: string) => (selector ? document.querySelector(selector) : document.scrollingElement);

/** Positions that the page has not yet grown to. */
const unrestored = new Map<string, [number, number]>();

export function restoreScrolls(): void {
  for (const [selector, [left, top]] of unrestored) {
    const scroller = scrollerAt(selector);
    scroller?.scrollTo({ left, top, behavior: 'instant' });
    if (scroller && Math.abs(scroller.scrollTop - top) < 1) unrestored.delete(selector);
  }
}

/** Call it after `document.open`. */
export function keepScrolls(): void {
  for (const [selector, position] of Object.entries(memory.scrolls)) unrestored.set(selector, position);
  const retry = () => {
    restoreScrolls();
    if (unrestored.size) later(retry, 16);
  };
  retry();
  const giveUp = () => unrestored.clear();
  addEventListener('load', () => later(giveUp, RESTORING_MS));
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(type, giveUp, { capture: true, passive: true });

  const note = ({ target }: Event) => {
    const selector = target instanceof Element ? selectorOf(target) : '';
    const scroller = scrollerAt(selector);
    if (!scroller || unrestored.has(selector)) return;
    memory.scrolls[selector] = [scroller.scrollLeft, scroller.scrollTop];
    changed();
  };
  addEventListener('scroll', note, { capture: true, passive: true });
}
