// What a visit costs: the script before the first screen, the offline copy, and the time until one can type.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { setStage } from '../e2e/support/stage.js';
import { serveBaseline } from './support/baselines.js';
import { interleaved, median } from './support/measure.js';

/** For each name, notes the first frame that draws its element, and which scripts had been fetched when it was made. */
function watchFor(selectors) {
  const scripts = () =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .filter((name) => name.endsWith('.js'));
  const appearing = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        const fetched = scripts();
        requestAnimationFrame(() => resolve({ ms: performance.now(), scripts: fetched }));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.appeared = Object.fromEntries(Object.entries(selectors).map(([name, one]) => [name, appearing(one)]));
}

export default async function start(report) {
  const stage = await setStage();
  const person = await stage.newPerson();
  const { page, site } = person;
  const gzipped = (urls) =>
    urls.reduce(
      (sum, url) =>
        sum + gzipSync(fs.readFileSync(path.join(site.root, url.slice(site.url.length).split('?')[0]))).length,
      0,
    );
  await page.addInitScript(watchFor, { screen: 'main.page', box: 'textarea', all: '[aria-label=Message]' });
  await page.goto(site.url);
  const { scripts } = await page.evaluate(() => window.appeared.screen);
  report({ name: 'Script before the first screen, gzipped', ours: gzipped(scripts) / 1e3, unit: 'kB', limit: 200 });

  const cached = await page.evaluate(async () => {
    const name = (await caches.keys()).find((one) => one.includes('precache'));
    return (await (await caches.open(name)).keys()).map(({ url }) => url);
  });
  report({ name: 'The main job offline, gzipped', ours: gzipped(cached) / 1e6, unit: 'MB', limit: 3 });

  await person.open({ 'a.txt': 'a\n' });
  await person.turn();
  const bare = await serveBaseline('react', stage.scratch);
  const whole = [];
  const visit = (url) => async () => {
    await page.goto('about:blank');
    await page.waitForTimeout(500); // The page before is still being taken down.
    await page.goto(url, { waitUntil: 'commit' });
    const [box, all] = await page.evaluate(() => Promise.all([window.appeared.box, window.appeared.all]));
    if (url === site.url) whole.push(all.ms);
    return box.ms;
  };
  const [ours, value] = await interleaved(15, visit(site.url), visit(bare.url));
  const baseline = { name: 'a page that only mounts React', value };
  report({ name: 'A returning visit, until one can type', ours, baseline, target: 2 });
  report({ name: 'The same, until the workbench is drawn', ours: median(whole), baseline });
  bare.close();
  await stage.close();
}
