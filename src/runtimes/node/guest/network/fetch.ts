// `fetch`, for the servers that this program has started.
import { type Readable, webStreamOf } from '../builtins/stream';
import { zlib } from '../builtins/zlib';
import { holding } from '../loop';
import { refusal } from '../refusals';
import { ClientRequest } from './http-client';
import type { IncomingMessage } from './incoming';
import { NO_NETWORK } from './ports';

const MOST_REDIRECTS = 20;
const USUAL_HEADERS = { accept: '*/*', 'user-agent': 'node' };

const { fetch: fetchInBrowser, Request, Response, Headers } = globalThis;

type Hop = { url: URL; method: string; headers: Headers; body?: Uint8Array };

const failed = (cause: unknown) => new TypeError('fetch failed', { cause });

export async function fetch(input: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  // A test environment may have put its own kind of signal in the browser's place.
  const request = new Request(input, { ...init, signal: undefined });
  if (request.url.startsWith('data:')) return holding(fetchInBrowser(request.url));
  const signal = init.signal ?? request.signal;
  // A browser's Request drops headers such as Cookie and Origin, which Node's keeps.
  const headers = new Headers({ ...USUAL_HEADERS, ...Object.fromEntries(request.headers) });
  for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
  const body = request.body ? new Uint8Array(await request.arrayBuffer()) : undefined;
  let hop: Hop = { url: new URL(request.url), method: request.method, headers, body };
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const message = await send(hop, signal);
    const { location } = message.headers;
    const isRedirect = location && [301, 302, 303, 307, 308].includes(Number(message.statusCode));
    if (!isRedirect || request.redirect === 'manual') return responseOf(message, hop, redirects > 0);
    message.resume();
    if (request.redirect === 'error') throw failed(new Error('unexpected redirect'));
    hop = redirected(hop, Number(message.statusCode), new URL(String(location), hop.url));
  }
  throw failed(new Error('redirect count exceeded'));
}

function send({ url, method, headers, body }: Hop, signal: AbortSignal): Promise<IncomingMessage> {
  signal.throwIfAborted();
  if (url.protocol !== 'http:') throw failed(refusal(`Connecting to ${url.host}`, NO_NETWORK, 'ENETUNREACH'));
  const length = body ? { 'content-length': body.length } : {};
  const request = new ClientRequest(url, { method, headers: { ...Object.fromEntries(headers), ...length } });
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => {
      reject(signal.reason);
      (request.res ?? request).destroy(signal.reason);
    });
    request.on('response', resolve).on('error', (error) => reject(failed(error)));
    request.end(body);
  });
}

function redirected(hop: Hop, status: number, url: URL): Hop {
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
  if (!becomesGet) return { ...hop, url };
  const headers = new Headers([...hop.headers].filter(([name]) => !name.startsWith('content-')));
  return { url, method: 'GET', headers };
}

function responseOf(message: IncomingMessage, { url, method }: Hop, redirected: boolean): Response {
  const status = Number(message.statusCode);
  const headers = new Headers();
  for (const [name, values] of Object.entries(message.headersDistinct))
    for (const value of values) headers.append(name, value);
  const isEmpty = method === 'HEAD' || [204, 205, 304].includes(status);
  if (isEmpty) message.resume();
  const isPacked = !isEmpty && /^(gzip|deflate)$/.test(headers.get('content-encoding') ?? '');
  const source: Readable = isPacked ? message.pipe(zlib.createUnzip()) : message;
  const init = { status, statusText: message.statusMessage ?? '', headers };
  const response = new Response(isEmpty ? null : webStreamOf(source), init);
  // A browser's Response hides Set-Cookie, and has no way to be given its address.
  const own = { headers, url: url.href, redirected };
  for (const [name, value] of Object.entries(own)) Object.defineProperty(response, name, { value });
  return response;
}
