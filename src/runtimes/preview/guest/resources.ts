// Gives each file that the page asks for a blob: address, the only kind that its frame may load.
import type { Served, Use } from '../protocol';
import { serve } from './host';

/** How the page spelled an address, and what that stood for. */
type Written = { text: string; url: string };

const addresses = new Map<string, Promise<string>>();
const written = new Map<string, Written>();

export const writtenAs = (address: string): Written | undefined => written.get(address);

/** Whether it takes a request. Others are empty, a fragment, or carry their content. */
export const needsLink = (text: string): boolean => !/^\s*($|#|(blob|data|about|javascript):)/i.test(text);

export const isOk = ({ status }: Served): boolean => status >= 200 && status < 300;

/** For a failed request, one that fails to load, so that the element gets its `error` event. */
export function addressFor(served: Served, text = served.url, body = served.body): string {
  const address = isOk(served) ? URL.createObjectURL(body) : `blob:null/failed-${written.size}`;
  written.set(address, { text, url: served.url });
  return address;
}

/** `importers` are the style sheets that led here, which end a cycle of imports. */
export async function link(text: string, base: string, use: Use, importers: string[] = []): Promise<string> {
  const url = needsLink(text) ? URL.parse(text, base) : null;
  if (!url) return text;
  const { hash } = url;
  url.hash = '';
  if (importers.includes(url.href)) return 'data:text/css,';
  const load = async () => {
    const served = await serve({ url: url.href, use });
    if (use !== 'style') return addressFor(served, text);
    const css = await linkCss(await served.body.text(), served.url, [...importers, url.href]);
    return addressFor(served, text, new Blob([css], { type: 'text/css;charset=utf-8' }));
  };
  // Two sheets that import each other would wait for each other's entry.
  if (importers.length && use === 'style') return load();
  const key = `${use} ${url.href}`;
  const address = addresses.get(key) ?? load();
  addresses.set(key, address);
  return (await address) + hash;
}

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const URL_CALL = String.raw`\burl\(\s*(${STRING}|(?:[^\s()"'\\]|\\.)*)\s*\)`;
/** Comments, namespaces and other strings are matched too, so that what they hold is passed over. */
const CSS_TOKEN = new RegExp(
  String.raw`/\*[^]*?(?:\*/|$)|@namespace[^;]*|@import\s*(?:(${STRING})|${URL_CALL})|${URL_CALL}|${STRING}`,
  'gi',
);

export async function linkCss(css: string, base: string, importers: string[] = []): Promise<string> {
  const replacements = await Promise.all(
    [...css.matchAll(CSS_TOKEN)].map(async ([token, importedString, importedUrl, used]) => {
      const imported = importedString ?? importedUrl;
      const text = (imported ?? used ?? '').replace(/^["']|["']$/g, '').replace(/\\([^\da-f])/gi, '$1');
      if (!needsLink(text)) return token;
      const address = JSON.stringify(await link(text, base, imported ? 'style' : 'data', imported ? importers : []));
      return imported ? `@import ${address}` : `url(${address})`;
    }),
  );
  let at = 0;
  return css.replace(CSS_TOKEN, () => replacements[at++] ?? '');
}
