// From the end of a reply to a painted diff, and the memory that many steps and reviews leave behind.

import { setStage } from '../e2e/support/stage.js';
import { edit, lines, read } from '../src/testing/calls.js';
import { serveBaseline } from './support/baselines.js';
import { interleaved } from './support/measure.js';

const TEXT = lines(300);

/** Resolves to the time of the first frame after an inserted line is marked. */
function whenPainted() {
  window.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.line-insert')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function diffPaint(stage, report) {
  const person = await stage.newPerson();
  await person.open({ 'a.txt': TEXT });
  const site = await serveBaseline('monaco', stage.scratch);
  const bare = await stage.context.newPage();
  await bare.goto(site.url);
  let round = 0;

  async function inLathe() {
    const { page } = person;
    await page.bringToFront();
    await page.evaluate(whenPainted);
    const asked = new Promise((resolve, reject) => person.send(resolve).catch(reject));
    const wire = await asked;
    await page.waitForTimeout(300); // As a model would take, while the sent message is drawn.
    const painted = page.evaluate(() => window.painted);
    wire.calls([edit('a.txt', 'line 9\n', `line nine, ${++round}\n`)]);
    const start = Date.now();
    const ms = (await painted) - start;
    await person.finish({ approve: false });
    return ms;
  }

  async function inMonaco() {
    await bare.bringToFront();
    await bare.evaluate(() => window.clear());
    await bare.waitForTimeout(300);
    await bare.evaluate(whenPainted);
    const measure = async ([before, after]) => {
      const start = Date.now();
      window.show(before, after);
      return (await window.painted) - start;
    };
    return bare.evaluate(measure, [TEXT, TEXT.replace('line 9\n', `line nine, ${round}\n`)]);
  }

  await interleaved(2, inLathe, inMonaco);
  const [ours, value] = await interleaved(15, inLathe, inMonaco);
  report({
    name: 'From a reply to a painted diff',
    ours,
    baseline: { name: 'a bare, warm Monaco diff editor', value },
    target: 1.5,
  });
  site.close();
}

async function memory(stage, report) {
  const person = await stage.newPerson();
  await person.open({ 'a.txt': 'version 0\n', 'b.txt': lines(20) });
  let version = 0;

  /** Of the page and its workers, after a collection. */
  async function after(reviews) {
    while (version < reviews) {
      const replies = Array.from({ length: 10 }, () => [
        ...[1, 2, 3, 4].map((line) => [read('b.txt', { line_start: line, line_end: line })]),
        [edit('a.txt', `version ${version}\n`, `version ${++version}\n`)],
      ]);
      await person.turn(...replies.flat());
      person.model.requests.splice(0, person.model.requests.length - 1);
    }
    await person.page.requestGC();
    const bytes = await person.page.evaluate(async () => (await performance.measureUserAgentSpecificMemory()).bytes);
    return (bytes - JSON.stringify(person.model.requests.at(-1).messages).length) / 1e6;
  }

  const value = await after(20);
  report({
    name: 'Memory after 1,000 steps and 200 reviews',
    ours: await after(200),
    baseline: { name: '100 and 20', value },
    unit: 'MB',
    target: 1.3,
  });
}

export default async function review(report) {
  const stage = await setStage();
  await diffPaint(stage, report);
  await memory(stage, report);
  await stage.close();
}
