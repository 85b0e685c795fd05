import { expect, onTestFinished, test, vi } from 'vitest';
import { joinMcp } from '../../testing/mcp-client.js';
import { serveSignIn, serveStateless } from '../../testing/mcp-stateless.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { Registry } from '../registry';
import { mcpSet } from './set';

const PATIENT = { timeout: 30_000 };
const BACK = 'http://localhost:5284/signed-in.html';

async function kept(serving) {
  const served = await serving;
  onTestFinished(served.close);
  return served;
}

async function hang({ mcpReq }) {
  await mcpReq.notify({
    method: 'notifications/progress',
    params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
  });
  return new Promise(() => {});
}

/** As the page that the person comes back to does. */
function comeBack(query) {
  const channel = new BroadcastChannel('lathe/sign-in');
  channel.postMessage(query);
  channel.close();
}

test('a server that speaks only 2026-07-28 is listed, followed and called', async () => {
  const tools = { a: () => 'done' };
  const served = await kept(serveStateless(tools));
  const { state, names, call } = await joinMcp({ url: served.url, headers: {} });
  expect(state()).toEqual({ kind: 'connected', software: 'shop 3' });
  expect((await call('a')).text).toBe('done');
  tools.b = tools.a;
  served.notify.toolsChanged();
  await expect.poll(names, PATIENT).toEqual(['shop_a', 'shop_b']);
});

test('the first turn waits for a server whose settings are saved again while it connects', async () => {
  const { url } = await kept(serveStateless({ a: () => 'done' }));
  const registry = new Registry();
  const { api, ready } = mcpSet({ registry, workspace: nodeWorkspace(tempFolder()) });
  onTestFinished(() => api.configure([]));
  const server = { name: 'shop', on: true, off: [], url, headers: {} };
  for (const saved of [server, { ...server }]) void api.configure([saved]);
  await ready();
  expect(registry.specs().map(({ name }) => name)).toEqual(['shop_a']);
});

test('a call whose stream breaks ends at once, though its server lives on', async () => {
  const served = await kept(serveStateless({ hang, a: () => 'done' }));
  const { call } = await joinMcp({ url: served.url, headers: {} });
  await expect(call('hang', { output: served.breakStreams })).rejects.toMatchObject({ type: 'lost' });
  expect((await call('a')).text).toBe('done');
});

test('a server with no stream open is not said to be connected once it is gone', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(vi.useRealTimers);
  const served = await kept(serveStateless({ a: () => '' }, { capabilities: { tools: { listChanged: false } } }));
  const { state } = await joinMcp({ url: served.url, headers: {} });
  expect(state().kind).toBe('connected');
  served.close();
  vi.advanceTimersByTime(15_000);
  await expect.poll(state, PATIENT).toMatchObject({ kind: 'failed', retrying: true });
});

test('a sign-in starts only when asked, is renewed once for calls side by side, and keeps its keys apart', async () => {
  const signIn = await kept(serveSignIn());
  const served = await kept(serveStateless({ tell: () => [...signIn.access].join() }, { signIn }));
  const shop = await joinMcp({ url: served.url, headers: { 'X-Team': 'for the server alone' } });
  expect([shop.state().canSignIn, signIn.hits]).toEqual([true, []]);

  const page = await shop.signIn(BACK);
  expect(Object.fromEntries(new URL(page).searchParams)).toMatchObject({ scope: 'orders', resource: served.url });
  comeBack('?code=forged&state=other');
  comeBack(new URL((await fetch(page, { redirect: 'manual' })).headers.get('location')).search);
  await expect.poll(shop.state, PATIENT).toMatchObject({ kind: 'connected' });

  signIn.access.clear();
  const results = await Promise.all([shop.call('tell'), shop.call('tell')]);
  expect(results.map(({ text }) => text)).toEqual(['[hidden]', '[hidden]']);
  expect([...signIn.refresh]).toEqual([shop.server.credentials.tokens.refresh_token]);
  expect(JSON.stringify(signIn.hits)).not.toContain('server alone');

  signIn.access.clear();
  signIn.refresh.clear();
  await expect(shop.call('tell')).rejects.toThrow(/Sign in again/);
  expect(shop.state()).toMatchObject({ kind: 'failed', canSignIn: true });
});

test('a sign-in that the person declines says so, and a sign-in page that is no web address is refused', async () => {
  const signIn = await kept(serveSignIn());
  const shop = await joinMcp({ url: (await kept(serveStateless({}, { signIn }))).url, headers: {} });
  comeBack(`?error=access_denied&state=${new URL(await shop.signIn(BACK)).searchParams.get('state')}`);
  await expect.poll(() => shop.state().message, PATIENT).toMatch(/access_denied/);
  signIn.page = 'ftp://127.0.0.1/authorize';
  await expect(shop.signIn(BACK)).rejects.toThrow(/not a web address/);
});
