// The gap between the end of a reply with one read call and the next request, as the model server sees it.

import { setStage } from '../e2e/support/stage.js';
import { read } from '../src/testing/calls.js';
import { median } from './support/measure.js';

const STEPS = 10;
const ROUNDS = 4;
const TOTAL = 500 + STEPS * ROUNDS;

/** Sends the given requests one after the other, and reads each reply to its end. */
async function bareLoop(bodies) {
  for (const body of JSON.parse(bodies)) {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    await (await fetch('http://localhost:1234/v1/chat/completions', request)).text();
  }
}

export default async function steps(report) {
  const stage = await setStage();
  const person = await stage.newPerson();
  const { model, page } = person;
  await person.open(
    Object.fromEntries(Array.from({ length: TOTAL }, (_, at) => [`src/${at}.txt`, `file ${at}\n`.repeat(8)])),
  );
  await person.openSettings('General');
  await person.choose('Step limit', '2000');
  await page.keyboard.press('Escape');

  let next = 0;
  /** Replies that each note how long after the one before their request arrived. The last one ends the turn. */
  function timedReplies(count, gaps, onEnd = () => {}) {
    let ended;
    return Array.from({ length: count + 1 }, (_, at) => (wire) => {
      if (ended) gaps.push(performance.now() - ended);
      if (at < count) wire.calls([read(`src/${next + at}.txt`)]);
      else onEnd(wire.text(model.closing));
      ended = performance.now();
    });
  }

  /** The page is not looked at while the turn runs, since that would slow it. */
  async function turnOf(count, gaps) {
    await new Promise((resolve, reject) => person.send(...timedReplies(count, gaps, resolve)).catch(reject));
    await person.finish();
    next += count;
  }

  async function compare(name) {
    const [ours, floor] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      await turnOf(STEPS, ours);
      const bodies = JSON.stringify(model.requests.splice(0).slice(-STEPS - 1));
      model.script = timedReplies(STEPS, floor);
      await page.evaluate(bareLoop, bodies);
    }
    report({ name, ours: median(ours), baseline: { name: 'a bare fetch loop', value: median(floor) }, target: 2.5 });
  }

  await compare(`From a read call to the next request, over a chat's first ${STEPS * ROUNDS} steps`);
  await turnOf(500 - next, []);
  await compare('The same after 500 steps');
  await stage.close();
}
