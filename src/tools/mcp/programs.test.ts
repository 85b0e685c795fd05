import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { joinMcp } from '../../testing/mcp-client.js';
import { withRunner } from '../../testing/node-runner.js';

const PATIENT = { timeout: 30_000 };
const urlOf = (path) => new URL(`../../../${path}`, import.meta.url);
const REFERENCE = fileURLToPath(urlOf('node_modules/@modelcontextprotocol/server-everything/dist/index.js'));

const STATELESS = `
  import { serveStdio } from '${urlOf('node_modules/@modelcontextprotocol/server/dist/stdio.mjs')}';
  import { shopServer } from '${urlOf('src/testing/mcp-stateless.js')}';
  console.log('A banner');
  const tools = { where: () => [process.cwd(), process.env.SHOP_KEY, 'é'.repeat(99999)].join(' '), dies: () => process.exit(3) };
  serveStdio(() => shopServer(tools), { legacy: 'reject' });`;

test("the runner starts the protocol's reference server, and a program of the newer revision", async () => {
  const { runner, dir } = await withRunner({ 'shop.mjs': STATELESS });
  const [reference, shop] = await Promise.all([
    joinMcp({ argv: [process.execPath, REFERENCE], env: {} }, runner),
    joinMcp({ argv: [process.execPath, 'shop.mjs'], env: { SHOP_KEY: 'sesame' } }, runner),
  ]);
  expect((await reference.call('get-sum', {}, { a: 2, b: 3 })).text).toContain('is 5');
  expect((await shop.call('where')).text).toBe(`${dir} [hidden] ${'é'.repeat(99_999)}`);
  await expect(shop.call('dies')).rejects.toThrow(/exit code 3.*may or may not/s);
  await expect.poll(shop.state, PATIENT).toMatchObject({ kind: 'connected' });
});

test('a program that cannot start says why, and is not tried again', async () => {
  const { runner } = await withRunner();
  const stateOf = async (argv, by) => (await joinMcp({ argv, env: {} }, by)).state();
  const failure = (words) => ({ kind: 'failed', message: expect.stringMatching(words), retrying: false });
  expect(await stateOf(['no-such-program'], runner)).toEqual(failure(/Install it/));
  expect(await stateOf(['sh', '-c', 'echo Set SHOP_KEY >&2; exit 1'], runner)).toEqual(
    failure(/code 1.\nSet SHOP_KEY/),
  );
  expect(await stateOf(['sh'])).toEqual(failure(/--native FOLDER/));
});
