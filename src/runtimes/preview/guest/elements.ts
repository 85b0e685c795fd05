// Points the elements that load something at blobs: those of the document, and those that scripts make or change.
import { noteActivity } from './host';
import { announceModules, linkModule } from './modules';
import { link, linkCss, needsLink, writtenAs } from './resources';
import { inlineSprite } from './sprites';

const LOADING_ATTRIBUTES = new Map([
  ['img', ['src', 'srcset']],
  ['source', ['src', 'srcset']],
  ['video', ['src', 'poster']],
  ['audio', ['src']],
  ['track', ['src']],
  ['input', ['src']],
  ['script', ['src']],
  ['link', ['href']],
  ['image', ['href', 'xlink:href']],
  ['use', ['href', 'xlink:href']],
]);
const LOADERS = [...LOADING_ATTRIBUTES.keys(), 'style', '[style*="url("]'].join();

const { getAttribute, setAttribute, setAttributeNS, attachShadow } = Element.prototype;

type Pending = { text: string; done: Promise<void> };

/** By element and attribute: what the page has set, while its file is fetched. */
const pending = new WeakMap<Element, Map<string, Pending>>();

const loads = (element: Element, name: string, text: string) =>
  Boolean(LOADING_ATTRIBUTES.get(element.localName)?.includes(name)) && needsLink(text);

/** Null for a link that is only a hint, such as an icon or a preconnect. */
async function linkedValue(element: Element, name: string, text: string): Promise<string | null> {
  const base = document.baseURI;
  if (element instanceof SVGUseElement) return inlineSprite(new URL(text, base));
  if (element instanceof HTMLLinkElement)
    return element.relList.contains('stylesheet') ? link(text, base, 'style') : null;
  if (element instanceof HTMLScriptElement) {
    if (element.type !== 'module') return link(text, base, 'script');
    const address = await linkModule(new URL(text, base).href);
    if (element.ownerDocument === document) announceModules();
    return address;
  }
  if (name !== 'srcset') return link(text, base, 'data');
  const candidates = [...text.matchAll(/([^\s,]\S*?)(?:,+(?=\s|$)|$|(\s[^,]*))/g)];
  const linked = candidates.map(async ([, url = '', size = '']) => (await link(url, base, 'data')) + size);
  return (await Promise.all(linked)).join(', ');
}

function setLinked(element: Element, name: string, text: string): Promise<void> {
  const waiting = pending.get(element) ?? new Map<string, Pending>();
  pending.set(element, waiting);
  const fill = async () => {
    // The script may set `type` or `rel` next.
    await null;
    const value = await linkedValue(element, name, text).catch(() => text);
    if (waiting.get(name) !== entry) return;
    waiting.delete(name);
    // Scripts and styles are adapted, so their hashes no longer hold.
    element.removeAttribute('integrity');
    if (value !== null) setAttribute.call(element, name.replace('xlink:', ''), value);
    if (element.localName === 'source' && name === 'src') (element.parentElement as HTMLMediaElement | null)?.load?.();
  };
  const entry: Pending = { text, done: fill() };
  waiting.set(name, entry);
  return entry.done;
}

async function linkStyle(read: () => string | null, write: (css: string) => void): Promise<void> {
  const css = read();
  if (!css || !/url\(|@import/i.test(css)) return;
  const linked = await linkCss(css, document.baseURI);
  if (linked !== css && read() === css) write(linked);
}

function linkElement(element: Element): Promise<unknown> {
  const work = (LOADING_ATTRIBUTES.get(element.localName) ?? []).map((name) => {
    const text = getAttribute.call(element, name) ?? '';
    if (!needsLink(text)) return undefined;
    element.removeAttribute(name);
    return setLinked(element, name, text);
  });
  const inline = linkStyle(
    () => getAttribute.call(element, 'style'),
    (css) => setAttribute.call(element, 'style', css),
  );
  const sheet = linkStyle(
    () => (element.localName === 'style' ? element.textContent : null),
    (css) => element.replaceChildren(css),
  );
  return Promise.all([...work, inline, sheet]);
}

export const linkTree = (root: Element): Promise<unknown> =>
  Promise.all([root, ...root.querySelectorAll(LOADERS)].map(linkElement));

/** Markup that is parsed, as by `innerHTML`, passes no setter. */
const observer = new MutationObserver((records) => {
  noteActivity();
  for (const { target, addedNodes } of records) {
    if (target instanceof Element) void linkElement(target);
    for (const node of addedNodes) if (node instanceof Element) void linkTree(node);
  }
});

const observe = (root: Node) =>
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['style', 'class'] });

/** Returns whether it took the value over. */
function intercept(element: Element, name: string, value: unknown): boolean {
  const isTaken = loads(element, name, String(value));
  if (isTaken) void setLinked(element, name, String(value));
  else pending.get(element)?.delete(name);
  return isTaken;
}

function interceptProperty(tag: string, name: string): void {
  const own: object = Object.getPrototypeOf(document.createElement(tag));
  const prototype: object = Object.hasOwn(own, name) ? own : Object.getPrototypeOf(own);
  const { get, set } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
  if (!get || !set) return;
  Object.defineProperty(own, name, {
    configurable: true,
    get(this: Element) {
      const awaited = pending.get(this)?.get(name)?.text;
      if (awaited) return URL.parse(awaited, document.baseURI)?.href ?? awaited;
      const value: string = get.call(this);
      return writtenAs(value)?.url ?? value;
    },
    set(this: Element, value: unknown) {
      if (!intercept(this, name, value)) set.call(this, value);
    },
  });
}

/** Makes `method` wait for the element's source, as it would if the source had been set at once. */
function awaitSource<Name extends string>(prototype: Record<Name, () => Promise<void>>, method: Name): void {
  const usual = prototype[method];
  prototype[method] = function (this: Element) {
    const done = pending.get(this)?.get('src')?.done;
    return done ? done.then(() => usual.call(this)) : usual.call(this);
  };
}

export function interceptElements(): void {
  for (const [tag, names] of LOADING_ATTRIBUTES) for (const name of names) interceptProperty(tag, name);
  Object.assign(Element.prototype, {
    getAttribute(this: Element, name: string) {
      const value = pending.get(this)?.get(name)?.text ?? getAttribute.call(this, name);
      return value && (writtenAs(value)?.text ?? value);
    },
    setAttribute(this: Element, name: string, value: string) {
      if (!intercept(this, String(name).toLowerCase(), value)) setAttribute.call(this, name, value);
    },
    setAttributeNS(this: Element, namespace: string | null, name: string, value: string) {
      if (!intercept(this, name, value)) setAttributeNS.call(this, namespace, name, value);
    },
    attachShadow(this: Element, options: ShadowRootInit) {
      const root = attachShadow.call(this, options);
      observe(root);
      return root;
    },
  });

  awaitSource(HTMLImageElement.prototype, 'decode');
  awaitSource(HTMLMediaElement.prototype, 'play');
  const isComplete = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'complete')?.get;
  Object.defineProperty(HTMLImageElement.prototype, 'complete', {
    get(this: Element) {
      return !pending.get(this)?.size && isComplete?.call(this);
    },
  });
  window.Audio = new Proxy(Audio, { construct: (Usual, [src]) => Object.assign(new Usual(), src ? { src } : {}) });
  observe(document);
}

/** The first try at a parsed address fails, and the page must not hear of that. Call it after `document.open`. */
export function hideFirstTries(): void {
  const hide = (event: Event) =>
    event.target instanceof Element && pending.get(event.target)?.size && event.stopImmediatePropagation();
  addEventListener('error', hide, true);
}
