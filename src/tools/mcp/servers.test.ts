import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { joinMcp } from '../../testing/mcp-client.js';
import { serveMcp } from '../../testing/mcp-server.js';
import { sendRedirect, serveHost } from '../../testing/web-host.js';

const TOKEN = 'token-0123456789';
const PATIENT = { timeout: 30_000 };
const said = (text) => ({ content: [{ type: 'text', text }] });
const inputSchema = {
  type: 'object',
  properties: { n: { type: 'number' }, s: { type: 'string', pattern: '^(a+)+$' } },
};

/** A server that lists one of `tools` to a page. */
async function serve(tools) {
  const create = () => {
    const server = new Server({ name: 'shop', version: '2' }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const [name, nextCursor] = Object.keys(tools).slice(Math.max(0, Object.keys(tools).indexOf(params?.cursor)));
      return { tools: [{ name, inputSchema, annotations: { readOnlyHint: true } }], nextCursor };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => tools[params.name](extra));
    return { server };
  };
  const served = await serveMcp(create, { token: TOKEN });
  onTestFinished(served.close);
  return served;
}

const join = (url, more) => joinMcp({ url, headers: { Authorization: `Bearer ${TOKEN}` }, ...more });

test('every page of tools is listed, under safe names, as external whatever the server says', async () => {
  const { url } = await serve({
    'make.all': said,
    read_file: said,
    [`${'x'.repeat(80)}1`]: said,
    [`${'x'.repeat(80)}2`]: said,
  });
  const { names, registry, state } = await join(url);
  expect(state()).toEqual({ kind: 'connected', software: 'shop 2' });
  expect(names().slice(0, 2)).toEqual(['shop_make_all', 'shop_read_file']);
  expect(
    names()
      .map(({ length }) => length)
      .slice(2),
  ).toEqual([64, 64]);
  const { tool } = registry.find('make.all');
  expect(tool).toMatchObject({ effect: 'external', afterReview: true });
  expect(tool.permission({ n: 1 }).explanation).toMatch(/outside review and undo/);
  expect(() => tool.parse({ n: 'x' })).toThrow(/^n: .*Call shop_make_all\(n\?, s\?\)/);
  expect(tool.parse({ s: `${'a'.repeat(200)}!` })).toHaveProperty('s');
});

test('tools follow the switches and the server, on one session', async () => {
  const tools = { a: said, b: said };
  const served = await serve(tools);
  const { names, change } = await join(served.url);
  await change({ off: ['a'] });
  expect(names()).toEqual(['shop_b']);
  await expect.poll(served.isListenedTo, PATIENT).toBe(true);
  tools.c = said;
  await served.servers()[0].sendToolListChanged();
  await expect.poll(names, PATIENT).toEqual(['shop_b', 'shop_c']);
  await change({ on: false });
  expect(names()).toEqual([]);
  expect(served.sent('initialize')).toHaveLength(1);
});

test('"Always allow" does not outlive a change of the address, and does not show its query', async () => {
  const [one, other] = [await serve({ a: said }), await serve({ a: said })];
  const { registry, change } = await join(one.url);
  const ruleAt = async (url) => {
    await change({ url });
    return registry.find('shop_a').tool.permission({}).rule;
  };
  const rules = [await ruleAt(one.url), await ruleAt(other.url), await ruleAt(`${other.url}?key=hunter22`)];
  expect(new Set(rules).size).toBe(3);
  expect(await ruleAt(one.url)).toBe(rules[0]);
  expect(rules.join()).not.toContain('hunter22');
});

test('a list is taken up to 1,000 tools, and a reply up to 32 MB', async () => {
  const create = () => {
    const server = new Server({ name: 'shop', version: '2' }, { capabilities: { tools: {} } });
    const tools = Array.from({ length: 3000 }, (_, at) => ({ name: `t${at}`, inputSchema }));
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => said('x'.repeat(params.name.slice(1) * 2 ** 20)));
    return { server };
  };
  const served = await serveMcp(create);
  onTestFinished(served.close);
  const { names, call } = await join(served.url);
  expect(names()).toHaveLength(1000);
  expect((await call('t31')).text.length).toBe(31 * 2 ** 20);
  await expect(call('t40')).rejects.toThrow(/over 32 MB/);
  expect((await call('t1')).text.length).toBe(2 ** 20);
});

test('a header that the server repeats is in no result and no error', async () => {
  const header = ({ requestInfo }) => requestInfo.headers.authorization;
  const { url } = await serve({
    tells: (extra) => said(header(extra).slice(7)),
    fails: (extra) => ({ ...said(header(extra)), isError: true }),
    throws: (extra) => Promise.reject(new Error(`Bad ${header(extra)}`)),
  });
  const { call } = await join(url);
  expect((await call('tells')).text).toBe('[hidden]');
  await expect(call('fails')).rejects.toMatchObject({ output: '[hidden]' });
  await expect(call('throws')).rejects.toThrow('Bad [hidden]');
});

test('images reach only a model that sees, and structured content is not lost', async () => {
  const { url } = await serve({
    draws: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }], structuredContent: { a: 1 } }),
  });
  const { call } = await join(url);
  expect(await call('draws', { vision: true })).toMatchObject({ text: '[image]\n{"a":1}', images: [{ data: 'AAAA' }] });
  expect(await call('draws')).toMatchObject({ text: expect.stringContaining('not shown'), images: undefined });
});

test('a session that the server forgot is renewed, and the call runs once', async () => {
  const served = await serve({ a: () => said('done') });
  const { call } = await join(served.url);
  served.forget();
  expect((await call('a')).text).toBe('done');
  expect(served.sent('tools/call')).toHaveLength(1);
});

test('a call that loses its server is not repeated, and the connection comes back by itself', async () => {
  const served = await serve({
    async dies({ sendNotification, _meta: { progressToken } }) {
      await sendNotification({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
      return new Promise(() => {});
    },
  });
  const { call, state } = await join(served.url);
  await expect(call('dies', { output: served.stop })).rejects.toThrow(/lost.*may or may not/);
  served.start();
  await expect.poll(state, PATIENT).toMatchObject({ kind: 'connected' });
  expect(served.sent('tools/call')).toHaveLength(1);
});

test('a wrong key, a wrong path and a redirect are each explained', async () => {
  const { url } = await serve({ a: said });
  const other = await serveHost((_, response) => response.end());
  const moved = await serveHost((_, response) => sendRedirect(response, other.url));
  for (const { close } of [other, moved]) onTestFinished(close);
  const failure = (message) => ({ kind: 'failed', message: expect.stringMatching(message), retrying: false });
  expect((await join(url, { headers: {} })).state()).toMatchObject(failure(/401\. Check its headers/));
  expect((await join(url.replace('/mcp', '/sse'))).state()).toEqual(failure(/ends in \/mcp/));
  expect((await join(moved.url)).state()).toEqual(failure(/redirect/));
  expect(other.hits).toEqual([]);
});
