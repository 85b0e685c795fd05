// The page's address and history. Its real address is about:srcdoc, and `location` cannot be replaced, so adapted
// scripts pass every `location` that they read through `seen`.
import { say } from './console';
import { host, later, throttled } from './host';
import { flushMemory } from './memory';

type Entry = { url: URL; state: unknown };

const entries: Entry[] = [];
let at = 0;
let ownBase: string | null = null;
/** The browser announces the real fragment's changes, which only echo ours. */
const ECHOED = ['hashchange', 'popstate'];

const current = () => entries[at] as Entry;
const withoutHash = ({ href }: URL) => href.split('#')[0];

export const announce = throttled(() => void host.moved(current().url.href, document.title, at), 50);

export const base = document.createElement('base');

function arrive(): void {
  const element = document.querySelector('base') ?? base;
  element.href = new URL(ownBase ?? '', current().url).href;
  announce();
}

function enter(url: URL, state: unknown, replaces: boolean): void {
  if (!replaces) entries.length = ++at;
  entries[at] = { url, state };
  arrive();
}

/** The real fragment is what scrolls, and what `:target` matches. */
export function showFragment(): void {
  location.replace(`about:srcdoc${current().url.hash || '#'}`);
}

function announceMove(from: URL): void {
  const { url, state } = current();
  dispatchEvent(new PopStateEvent('popstate', { state }));
  if (url.hash !== from.hash) dispatchEvent(new HashChangeEvent('hashchange', { oldURL: from.href, newURL: url.href }));
}

function leave(url: string | null): void {
  flushMemory();
  void host.navigate(url);
}

function go(to: string | URL, replaces = false): void {
  const from = current().url;
  const url = new URL(to, document.baseURI);
  if (!url.href.includes('#') || withoutHash(url) !== withoutHash(from)) {
    leave(url.href);
    return;
  }
  enter(url, null, replaces || url.href === from.href);
  showFragment();
  queueMicrotask(() => announceMove(from));
}

const standIn = {
  assign: (url: string) => go(url),
  replace: (url: string) => go(url, true),
  reload: () => leave(current().url.href),
  toString: () => current().url.href,
};
for (const part of ['href', 'origin', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'] as const) {
  Object.defineProperty(standIn, part, {
    enumerable: true,
    get: () => current().url[part],
    set(value: string) {
      const changed = part === 'hash' ? `#${String(value).replace(/^#/, '')}` : value;
      go(part === 'href' ? value : Object.assign(new URL(current().url), { [part]: changed }));
    },
  });
}

export const seen = (value: unknown): unknown => (value === location ? standIn : value);

const assignable = Object.defineProperty({}, 'location', { get: () => standIn, set: (url: string) => go(url) });

/** What `owner.location = …` assigns to. */
export const owner = (value: unknown): unknown => (value === window || value === document ? assignable : value);

function travel(steps = 0): void {
  const from = current().url;
  if (!steps) standIn.reload();
  else if (at + steps < 0) leave(null);
  else if (at + steps < entries.length) {
    at += steps;
    arrive();
    announceMove(from);
  }
}

/** `ownHref` is that of the page's own `<base>`. */
export function interceptLocation(url: string, ownHref: string | null): void {
  entries.push({ url: new URL(url), state: null });
  ownBase = ownHref;
  document.head.append(base);
  arrive();
  const changing = (replaces: boolean) => (state: unknown, _title: string, to?: string | URL | null) =>
    enter(to ? new URL(to, document.baseURI) : current().url, structuredClone(state), replaces);
  Object.assign(history, {
    pushState: changing(false),
    replaceState: changing(true),
    go: (steps?: number) => queueMicrotask(() => travel(steps)),
    back: () => history.go(-1),
    forward: () => history.go(1),
  });
  Object.defineProperties(history, { state: { get: () => current().state }, length: { get: () => entries.length } });
  Object.defineProperty(document, 'URL', { get: standIn.toString });
  HTMLFormElement.prototype.submit = function () {
    submit(this, null);
  };
}

/** Takes a `<meta>` that reloads or redirects out of the page, and does its work. */
export function takeOverRefresh(page: Document): void {
  for (const meta of page.querySelectorAll<HTMLMetaElement>('meta[http-equiv=refresh i]')) {
    meta.remove();
    const [, seconds, url = ''] = /^\s*([\d.]+)[\s;,]*(?:url\s*=\s*)?['"]?([^'"]*)/i.exec(meta.content) ?? [];
    if (seconds && !meta.closest('noscript')) later(() => go(url, true), Number(seconds) * 1000);
  }
}

function submit(form: HTMLFormElement, submitter: HTMLElement | null): void {
  const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const url = new URL(setting('action') || current().url, document.baseURI);
  if (setting('method')?.toLowerCase() === 'post') {
    say('request', `POST ${url.pathname}: a preview has no server to send a form to`);
    return;
  }
  const fields = [...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]);
  url.search = String(new URLSearchParams(fields));
  go(url);
}

function follow(event: Event): void {
  const anchor = event
    .composedPath()
    .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (event.defaultPrevented || !anchor?.href || anchor.protocol === 'javascript:') return;
  event.preventDefault();
  if (anchor.hasAttribute('download')) say('warning', 'A preview downloads nothing.');
  else go(anchor.href);
}

function send(event: Event): void {
  const { target: form, submitter, defaultPrevented } = event as SubmitEvent;
  if (defaultPrevented || !(form instanceof HTMLFormElement)) return;
  if ((submitter?.getAttribute('formmethod') ?? form.getAttribute('method')) === 'dialog') return;
  event.preventDefault();
  submit(form, submitter);
}

/** Has `act` run after the page's own listeners, wherever the event stops. */
function asDefault(type: string, act: (event: Event) => void): void {
  const arm = (event: Event) => {
    const over = new AbortController();
    setTimeout(() => over.abort());
    for (const node of event.composedPath()) {
      const atEnd = (heard: Event) => heard === event && (event.cancelBubble || node === window) && act(event);
      node.addEventListener(type, atEnd, { signal: over.signal });
    }
  };
  addEventListener(type, arm, true);
}

/** Call it after `document.open`. */
export function listenForLeaving(): void {
  asDefault('click', follow);
  asDefault('submit', send);
  for (const type of ECHOED) addEventListener(type, (event) => event.isTrusted && event.stopImmediatePropagation());
}
