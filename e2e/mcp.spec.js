// MCP in a real browser, against the protocol's reference server and the example in the docs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { serveMcp } from '../src/testing/mcp-server.js';
import { serveSignIn, serveStateless } from '../src/testing/mcp-stateless.js';
import { test as base, expect, write } from './support/app.js';
import { startLathe } from './support/lathe.js';

const TOKEN = 'token-0123456789';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async everything({}, use) {
    const served = await serveMcp(createServer, { token: TOKEN });
    await use(served);
    served.close();
  },
});

async function addServer(person, name, url) {
  const settings = await person.openSettings('MCP servers');
  await person.click('Add server', settings);
  for (const [label, text] of Object.entries({ Name: name, Address: url, Headers: `Authorization: Bearer ${TOKEN}` })) {
    await settings.getByRole('textbox', { name: label, exact: true }).fill(text);
  }
  await person.click('Save', settings);
  await person.sees('Connected to', settings);
  return settings;
}

const offered = (request) => request.tools.map((tool) => tool.function.name).filter((name) => name.startsWith('all_'));

test("a server's tools load on demand, ask before each call, and keep their switches", async ({
  person,
  everything,
}) => {
  await person.open();
  const settings = await addServer(person, 'all', everything.url);
  await settings.getByText(/tools on/).click();
  await settings.getByRole('checkbox', { name: 'get-env' }).uncheck();
  await person.findsItAccessible('mcp-settings');
  await person.click('Close', settings);
  await person.turn();
  await person.page.reload();
  await person.sees('Connected to', await person.openSettings('MCP servers'));
  await person.click('Close', settings);

  await person.send(
    [['load_tools', { set: 'mcp-all' }]],
    [['all_get-sum', { a: 2, b: '3' }]],
    [
      ['all_echo', {}],
      ['all_get-env', {}],
      ['all_echo', { message: 'unsent' }],
    ],
  );
  await person.sees(/outside review and undo/, person.allow);
  await person.findsItAccessible('mcp-allow');
  expect(everything.sent('tools/call')).toEqual([]);
  await person.click('Allow', person.allow);
  await person.sees('unsent', person.allow);
  const [, sum, invalid, off, denied] = await person.finish({ allow: false });
  expect(sum).toContain('is 5');
  expect(invalid).toMatch(/invalid.*message is missing/);
  expect(off).toContain('no tool named');
  expect(denied).toContain('user_rejected');
  expect(everything.sent('tools/call')).toHaveLength(1);
  expect(offered(person.model.requests[0])).toEqual([]);
  expect(offered(person.model.requests.at(-1))).toContain('all_echo');
  expect(offered(person.model.requests.at(-1))).not.toContain('all_get-env');
  expect(person.sent).not.toContain(TOKEN);

  await person.send([['all_echo', { message: 'for good' }]]);
  await person.click('Always allow', person.allow);
  await person.finish();
  await person.click('Remove', await person.openSettings('MCP servers'));
  await person.click('Remove server', settings);
  await person.click('Close', settings);
  await person.click('Close', await addServer(person, 'all', everything.url));
  await person.send([['all_echo', { message: 'anew' }]]);
  await person.sees('anew', person.allow);
});

test('a long call shows progress and is cancelled at the server; a restarted server is found again', async ({
  person,
  everything,
}) => {
  await person.open();
  await person.click('Close', await addServer(person, 'all', everything.url));
  await person.send([['all_trigger-long-running-operation', { duration: 60, steps: 600 }]]);
  await person.click('Allow', person.allow);
  await person.sees(/2 of 600/);
  await person.click('Stop');
  await expect.poll(() => everything.sent('notifications/cancelled')).toHaveLength(1);

  const settings = await person.openSettings('MCP servers');
  everything.stop();
  await person.sees(/Trying again shortly/, settings);
  everything.start();
  await person.click('Reconnect', settings);
  await person.sees('Connected to', settings);
  await person.click('Close', settings);
  const results = await person.turn([['all_simulate-research-query', { topic: 'kilns' }]]);
  expect(results.at(-1)).toContain('Research Report: kilns');
});

test('the build server in the docs runs a native program on the approved files', async ({ person }) => {
  await person.open();
  const script = path.join(import.meta.dirname, '../docs/examples/build-server.mjs');
  const env = { PATH: process.env.PATH, PORT: '0', TOKEN };
  const child = spawn(process.execPath, [script, person.site.url, person.dir, 'node main.js'], { env });
  try {
    const [printed] = await once(child.stdout, 'data');
    await person.click('Close', await addServer(person, 'build', /http\S+/.exec(printed)[0]));
    const results = await person.turn([
      write('main.js', 'console.log(6 * 7)'),
      ['build_run', { command: 'node main.js' }],
    ]);
    expect(results[1]).toBe('42\nexit code 0');
  } finally {
    child.kill();
  }
});

async function paste(person, mcpServers) {
  const settings = await person.openSettings('MCP servers');
  await person.click('Paste JSON', settings);
  await settings.getByRole('textbox', { name: 'JSON' }).fill(JSON.stringify({ mcpServers }));
  await person.click('Add', settings);
  return settings;
}

test('a server of revision 2026-07-28 is signed in to for good, and a call that it drops has no Retry', async ({
  person,
}) => {
  const signIn = await serveSignIn();
  const drops = () => new Promise(() => served.breakStreams());
  const served = await serveStateless({ orders: () => 'Two are open.', drops }, { signIn });
  try {
    await person.open();
    const settings = await paste(person, { shop: { url: served.url } });
    await person.sees(/answered 401/, settings);
    await person.findsItAccessible('mcp-sign-in');
    await person.click('Sign in', settings);
    await person.sees('Connected to shop 3', settings);
    await person.click('Close', settings);
    await person.turn();
    signIn.access.clear();
    await person.page.reload();
    const [orders, dropped] = await person.turn([['shop_orders', {}]], [['shop_drops', {}]]);
    expect([orders, dropped]).toEqual(['Two are open.', expect.stringContaining('may or may not')]);
    const card = person.page.getByRole('article', { name: 'shop: drops' });
    await expect(card).toContainText('may or may not have been carried out');
    await expect(card.getByRole('button', { name: 'Retry' })).toHaveCount(0);
    await person.findsItAccessible('mcp-lost');
    await person.click('Sign out', await person.openSettings('MCP servers'));
    await person.sees(/answered 401/, settings);
  } finally {
    for (const { close } of [served, signIn]) close();
  }
});

test("the runner starts a pasted program, and none that only the folder's own config names", async ({ person }) => {
  const own = { mcpServers: { own: { command: 'touch', args: ['started'] } } };
  const files = { '.mcp.json': JSON.stringify(own) };
  const lathe = await startLathe(person);
  try {
    await person.open(files);
    const script = path.join(
      import.meta.dirname,
      '../node_modules/@modelcontextprotocol/server-everything/dist/index.js',
    );
    const settings = await paste(person, { all: { command: process.execPath, args: [script] } });
    await person.sees('Connected to', settings);
    await person.click('Edit', settings);
    await person.findsItAccessible('mcp-program');
    await person.page.reload();
    await person.sees('Connected to', await person.openSettings('MCP servers'));
    await person.click('Close', settings);
    expect((await person.turn([['all_get-sum', { a: 2, b: 3 }]]))[0]).toContain('is 5');
    await person.findsOnDisk(files);
  } finally {
    await lathe.stop();
  }
});
