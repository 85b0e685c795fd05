import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../../testing/node-workspace.js';
import { fetchWheels } from '../../tooling/python-assets.js';

test("a build with no pip asks for Pyodide's own wheels, and keeps none whose hash is wrong", async () => {
  const cache = tempFolder();
  const asked = [];
  onTestFinished(() => vi.unstubAllEnvs().unstubAllGlobals());
  for (const name of ['PATH', 'PIP_INDEX_URL', 'PIP_EXTRA_INDEX_URL', 'PIP_FIND_LINKS', 'PIP_NO_INDEX'])
    vi.stubEnv(name, '');
  vi.stubGlobal('fetch', async (url) => asked.push(url.pathname) && new Response('not the wheel'));
  expect(await fetchWheels(cache)).toMatch(/pytest-\S+ \(its hash is not the pinned one\)/);
  expect(asked).toContainEqual(expect.stringMatching(/^\/pyodide\/v[\d.]+\/full\/pytest-.*\.whl$/));
  expect([asked.length, fs.readdirSync(cache)]).toEqual([6, []]);
});
