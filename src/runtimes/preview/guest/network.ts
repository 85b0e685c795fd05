// Leads `fetch` and `XMLHttpRequest` to the executor. The frame's policy blocks every other way out that it covers.
import type { Served } from '../protocol';
import { say } from './console';
import { serve } from './host';
import { needsLink } from './resources';

export const ownFetch = fetch.bind(window);

const BODILESS = [101, 204, 205, 304];

async function send(request: Request): Promise<Served> {
  const { url, method, headers } = request;
  const body = method === 'GET' || method === 'HEAD' ? undefined : await request.blob();
  return serve({ url, use: 'data', method, headers: [...headers], body });
}

async function fetchThroughHost(input: RequestInfo | URL, options?: RequestInit): Promise<Response> {
  const request = new Request(input, options);
  if (!needsLink(request.url)) return ownFetch(request);
  request.signal.throwIfAborted();
  const { url, status, body } = await send(request);
  request.signal.throwIfAborted();
  if (!status) throw new TypeError('Failed to fetch');
  const response = new Response(BODILESS.includes(status) ? null : body, { status });
  return Object.defineProperty(response, 'url', { value: url });
}

/** Fetches through the executor, and then has the browser read the blob, which gives the usual events and types. */
class RequestThroughHost extends XMLHttpRequest {
  #asked?: { url: string; method: string; headers: [string, string][] };
  #served?: Served;

  override open(method: string, url: string | URL, isAsync = true): void {
    this.#served = undefined;
    this.#asked = needsLink(String(url)) && isAsync ? { url: String(url), method, headers: [] } : undefined;
    super.open(method, url, isAsync);
  }

  override setRequestHeader(name: string, value: string): void {
    this.#asked?.headers.push([name, value]);
  }

  override send(body?: XMLHttpRequestBodyInit | null): void {
    const asked = this.#asked;
    if (!asked) {
      super.send(body);
      return;
    }
    const request = new Request(asked.url, { ...asked, body: /^(GET|HEAD)$/i.test(asked.method) ? null : body });
    void send(request).then((served) => {
      if (this.#asked !== asked) return;
      this.#served = served;
      const address = served.status ? URL.createObjectURL(served.body) : 'blob:null/failed';
      super.open('GET', address);
      super.send();
      URL.revokeObjectURL(address);
    });
  }

  override abort(): void {
    this.#asked = undefined;
    super.abort();
  }

  override get status(): number {
    return super.status && (this.#served?.status ?? super.status);
  }

  override get responseURL(): string {
    return this.#served?.url ?? super.responseURL;
  }
}

export function interceptNetwork(): void {
  window.fetch = fetchThroughHost;
  window.XMLHttpRequest = RequestThroughHost;
  window.Worker = new Proxy(Worker, {
    construct(Usual, [url, options]) {
      if (!needsLink(String(url))) return new Usual(url, options);
      throw new Error(`A preview cannot start the worker ${url}. Use a dev server, through the runner.`);
    },
  });
  window.open = (url) => {
    say('warning', `The page asked to open ${url} in a new window, which a preview does not do.`);
    return null;
  };
  // No policy covers WebRTC, and a service worker's mere mention throws in a sandbox.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);
  Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
}
