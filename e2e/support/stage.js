// One browser, one static host for the build and one scripted model. Tests and benchmarks each play on one.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listen, serveFiles } from '../../bin/server.js';
import { put } from '../../src/testing/disk.js';
import { launch } from './browser.js';
import { Person } from './person.js';
import { scriptedModel } from './scripted-model.js';

const DIST = path.join(import.meta.dirname, '../../dist');

/** The plainest static host, under a sub-path: it sends no header but the type. Set `online` or `root` to change it. */
export async function serveSite(root = DIST) {
  const site = { online: true, root };
  const server = await listen((request, response) => {
    if (!site.online) return request.socket.destroy();
    if (!request.url.startsWith('/lathe/')) return response.writeHead(404).end();
    serveFiles(site.root, { url: request.url.slice('/lathe'.length) }, response);
  });
  return Object.assign(site, server, { url: `http://localhost:${server.port}/lathe/` });
}

/** `ports` leads further ports of localhost to servers of the caller's, as in `{ 11434: ollamaPort }`. */
export async function setStage(ports = {}) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-e2e-'));
  const [site, model] = await Promise.all([serveSite(), scriptedModel()]);
  const context = await launch(path.join(scratch, 'profile'), { 1234: model.port, 11434: model.port, ...ports });
  const [keeper] = context.pages();
  const devtools = await context.newCDPSession(keeper);

  // A first visit, so that everyone after it is a returning visitor with the service worker in place.
  await keeper.goto(site.url);
  await keeper.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 120_000 });
  await keeper.goto('about:blank');

  return {
    context,
    site,
    model,
    scratch,

    /** A person with a new tab, empty browser storage and a new folder that holds `files`. */
    async newPerson(files = {}) {
      for (const page of context.pages()) if (page !== keeper) await page.close();
      const storageTypes = 'indexeddb,local_storage,file_systems';
      await devtools.send('Storage.clearDataForOrigin', { origin: new URL(site.url).origin, storageTypes });
      model.reset();
      site.online = true;
      const dir = path.join(fs.mkdtempSync(path.join(scratch, 'case-')), 'shop');
      fs.mkdirSync(dir);
      put(dir, files);
      return new Person({ page: await context.newPage(), dir, model, site });
    },

    async close() {
      await context.close();
      site.close();
      model.close();
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
