// Answers a page's calls. Its own code can make them too, so nothing in them is trusted.
import { z } from 'zod';
import { messageOf, toFailure } from '../../core/failure';
import { parsePath } from '../../core/path';
import type { LogEntry, PickedElement } from '../../core/preview';
import { BlockedHost } from './other-hosts';
import { type Memory, ORIGIN, type PageHost } from './protocol';
import type { Site } from './site';

/** What a page's calls come to, once they are checked. Addresses are as the person is shown them. */
export interface PageListener {
  logged(entry: Omit<LogEntry, 'count'>): void;
  blocked(host: string): void;
  moved(address: string, title: string, depth: number): void;
  remembered(memory: Memory): void;
  /** Null is the page before. */
  left(address: string | null): void;
  picked(element: PickedElement | null): void;
}

const upTo = (length: number) => z.string().transform((text) => text.slice(0, length).toWellFormed());
const URL_TEXT = z.string().max(8000);
const ITEMS = z.record(z.string(), z.string());

const REQUEST = z.object({
  url: URL_TEXT,
  use: z.enum(['script', 'module', 'style', 'data']),
  method: z.string().max(20).optional(),
  headers: z.array(z.tuple([z.string(), z.string()])).optional(),
  body: z.instanceof(Blob).optional(),
});
const SAID = z.object({
  level: z.enum(['log', 'warning', 'error', 'request']),
  text: upTo(2000),
  stack: upTo(10_000).optional(),
});
const MEMORY = z.object({
  scrolls: z.record(z.string(), z.tuple([z.number(), z.number()])),
  stored: z.object({ local: ITEMS, session: ITEMS, cookies: ITEMS }),
});
const PICKED = z.object({ name: upTo(60), markup: upTo(5000), source: upTo(1000) }).nullable();

export function pageHost(site: Site, listener: PageListener, signal: AbortSignal): PageHost {
  function failed(url: URL, reason: string, method = 'GET'): void {
    const address = url.origin === ORIGIN ? url.pathname + url.search : url.href;
    listener.logged({ level: 'request', text: `${method} ${address.slice(0, 300)}: ${reason}` });
  }

  return {
    async serve(given) {
      const request = REQUEST.parse(given);
      const url = new URL(request.url);
      try {
        const served = await site.serve(request, signal);
        if (served.status >= 400) failed(url, `status ${served.status}`, request.method);
        return served;
      } catch (error) {
        const { type, message } = toFailure(error);
        if (error instanceof BlockedHost) listener.blocked(error.host);
        failed(url, message, request.method);
        const status = url.origin !== ORIGIN ? 0 : type === 'not_found' ? 404 : 403;
        return { url: url.href, status, body: new Blob(), imports: [] };
      }
    },

    say(given) {
      const { level, text, stack = '' } = SAID.parse(given);
      listener.logged({ level, text: text.replaceAll(ORIGIN, ''), ...site.locate(stack) });
    },

    moved(given, title, depth) {
      const url = new URL(URL_TEXT.parse(given));
      if (url.origin === ORIGIN) listener.moved(site.addressOf(url), upTo(200).parse(title), Number(depth));
    },

    remember: (given) => listener.remembered(MEMORY.parse(given)),

    async navigate(given) {
      if (given === null) return listener.left(null);
      const url = new URL(URL_TEXT.parse(given));
      if (url.origin !== ORIGIN) {
        return listener.logged({
          level: 'warning',
          text: `A preview does not leave the project for ${url.href.slice(0, 300)}.`,
        });
      }
      await site.follow(url).then(listener.left, (error) => failed(url, messageOf(error)));
    },

    picked(given) {
      const element = PICKED.parse(given);
      const [, path, line] = /^(.+):(\d+)$/.exec(element?.source ?? '') ?? [];
      const place = path ? { path: parsePath(path), line: Number(line) } : {};
      listener.picked(element && { name: element.name, markup: element.markup, ...place });
    },
  };
}
