import { expect, onTestFinished, test } from 'vitest';
import { sendJson, sendRedirect, serveHost } from '../../testing/web-host.js';
import { request } from './request';
import { search } from './search';
import { DEFAULT_WEB_SETTINGS } from './settings';

const KEY = 'key-0123456789';
const { signal } = new AbortController();

async function host(answer) {
  const served = await serveHost(answer);
  onTestFinished(served.close);
  return served;
}

async function service(engine, answer, key = ['tavily', 'jina'].includes(engine) ? KEY : '') {
  const served = await host(answer);
  const settings = { ...DEFAULT_WEB_SETTINGS, engine, endpoints: { [engine]: { address: served.url, key } } };
  return { ...served, search: (query = 'kiln & co') => search(query, settings, signal) };
}

const replying = (body, status) => (_, response) => sendJson(response, body, status);
const page = { title: 'Kiln', url: 'https://example.com/kiln' };

test.each([
  [
    'searxng',
    { query: 'q', results: [{ ...page, content: 'An oven', engine: 'x' }, { url: 'magnet:?x' }, page] },
    'GET /search?q=kiln+%26+co&format=json ',
  ],
  [
    'tavily',
    { query: 'q', results: [{ ...page, content: 'An\noven', score: 0.9 }] },
    'POST /search {"query":"kiln & co","max_results":8}',
  ],
  [
    'jina',
    { code: 200, status: 20000, data: [{ ...page, description: 'An oven', content: '' }] },
    'POST / {"q":"kiln & co"}',
  ],
])('%s is asked and read in its own format', async (engine, reply, asked) => {
  const { search, hits } = await service(engine, replying(reply));
  expect(await search()).toEqual([{ ...page, snippet: 'An oven' }]);
  expect(hits.map(({ method, url, body }) => `${method} ${url.pathname}${url.search} ${body}`)).toEqual([asked]);
  expect(hits[0].headers.authorization).toBe(engine === 'searxng' ? undefined : `Bearer ${KEY}`);
});

test('Wikipedia is asked for any of the words when no article has them all', async () => {
  const found = { title: 'C++ & you', snippet: 'A <span class="searchmatch">kiln</span> &quot;oven&quot;' };
  const { search, hits, url } = await service('wikipedia', ({ url }, response) =>
    sendJson(response, { query: { search: url.searchParams.get('srsearch') === 'hot OR kiln' ? [found] : [] } }),
  );
  expect(await search('How hot is a kiln?')).toEqual([
    { title: 'C++ & you', url: `${url}/wiki/C%2B%2B_%26_you`, snippet: 'A kiln "oven"' },
  ]);
  expect(hits.map(({ url }) => `${url.pathname} ${url.searchParams.get('origin')}`)).toEqual([
    '/w/api.php *',
    '/w/api.php *',
  ]);
});

test.each([
  ['wikipedia', { query: { searchinfo: { totalhits: 0 }, search: [] } }, 200],
  ['searxng', { results: [], unresponsive_engines: [] }, 200],
  ['tavily', { results: [] }, 200],
  ['jina', { data: null, code: 422, status: 42206, message: 'No search results available for query x' }, 422],
])('an empty answer from %s is no failure', async (engine, reply, status) => {
  expect(await (await service(engine, replying(reply, status))).search()).toEqual([]);
});

test.each([
  ['wikipedia', 200, { error: { code: 'cirrussearch-too-busy-error', info: 'Search is too busy.' } }, /too busy/],
  ['searxng', 403, 'Forbidden', /json to search\.formats/],
  ['searxng', 200, '<html>', /not a list of results/],
  ['tavily', 401, { detail: { error: `Unauthorized: ${KEY}` } }, /401 \(Unauthorized: \[hidden\]\)\. Check its key/],
  ['tavily', 429, { detail: { error: 'Blocked' } }, /too many requests/],
  ['tavily', 432, { detail: { error: 'Over the limit' } }, /out of credit/],
  ['jina', 402, { data: null, message: 'Balance not enough' }, /out of credit/],
  ['jina', 503, {}, /Try again later/],
])('%s answering %i is explained', async (engine, status, reply, message) => {
  await expect((await service(engine, replying(reply, status))).search()).rejects.toThrow(message);
});

test('nothing is sent without a usable key', async () => {
  for (const key of ['', 'key\u200b']) {
    const { search, hits } = await service('tavily', replying({}), key);
    await expect(search()).rejects.toThrow(/in Settings/);
    expect(hits).toEqual([]);
  }
});

test('a key does not follow a redirect', async () => {
  const other = await host(replying({ results: [] }));
  const { search } = await service('tavily', (_, response) => sendRedirect(response, other.url));
  await expect(search()).rejects.toThrow(/redirect/);
  expect(other.hits).toEqual([]);
});

test.each([
  ['announced', (response) => response.writeHead(200, { 'content-length': 6_000_000 }).write('a')],
  ['streamed', (response) => response.write(Buffer.alloc(6_000_000))],
])('a reply that is too large is refused before its end, when %s', async (_, send) => {
  const { url } = await host((_, response) => send(response));
  await expect(request(new URL(url), { signal })).rejects.toMatchObject({ type: 'too_large' });
});

test('a request that is stopped ends with the reason', async () => {
  const stop = new AbortController();
  const { url } = await host(() => stop.abort(new Error('Stopped')));
  await expect(request(new URL(url), { signal: stop.signal })).rejects.toThrow('Stopped');
});
