// Random turns of several chats, with every kind of interruption. SOAK_ROUNDS=300 SEED=n runs it long.
import fc from 'fast-check';
import { snapshot } from '../src/testing/disk.js';
import { edit, expect, lines, read, shell, test, write } from './support/app.js';

const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 8);
const TEXTS = { 'a.txt': lines(60), 'src/b.txt': lines(60).replaceAll('\n', '\r\n') };
const CHECK =
  "require('node:test')('even', () => require('assert')(require('fs').readFileSync('a.txt').length % 2 === 0));";
const START = { ...TEXTS, 'check.test.js': CHECK };

// Models work on lines 4n + 1, each chat on its own, and the person on 4n + 3, so their changes can always be merged.
const spotIn = (min, max) =>
  fc.record({ path: fc.constantFrom(...Object.keys(TEXTS)), slot: fc.integer({ min, max }) });
const spot = spotIn(0, 9);
const secondChat = fc.record({
  spot: spotIn(10, 14),
  ends: fc.constantFrom('at once', 'when it is needed'),
  decided: fc.constantFrom('first', 'last'),
  verb: fc.constantFrom('Approve', 'Approve', 'Reject'),
});
const round = fc.record({
  changes: fc.array(fc.tuple(fc.constantFrom('edit', 'edit', 'shell', 'create', 'move'), spot), {
    minLength: 1,
    maxLength: 4,
  }),
  atTheEnd: fc.boolean(),
  fault: fc.constantFrom('none', 'none', 'busy', 'dropped', 'stop', 'reload'),
  inReview: fc.constantFrom('nothing', 'reload', 'close'),
  tests: fc.constantFrom('never', 'after the changes', 'after the changes', 'before the last change'),
  second: fc.option(secondChat, { freq: 2 }),
  save: fc.option(spot, { freq: 2 }),
  verdict: fc.constantFrom('approve', 'approve', 'approve and close', 'reject'),
});

const withLine = (text, number, content) =>
  text.replace(new RegExp(`^line ${number}\\b[^\\r\\n]*`, 'm'), `line ${number} ${content}`);

/** The calls for a round's changes, and the folder as they leave it. */
function callsFor(changes, folder, mark) {
  const after = { ...folder };
  const calls = changes.map(([kind, { path, slot }], at) => {
    const [line, tag] = [slot * 4 + 1, `${mark}-${at}`];
    const movable = Object.keys(folder).find((name) => name.startsWith('made/') && name in after);
    if (kind === 'move' && movable) {
      after[`moved/${tag}.py`] = after[movable];
      delete after[movable];
      return ['move_file', { from: movable, to: `moved/${tag}.py` }];
    }
    if (kind === 'edit') {
      const old = after[path].split(/\r?\n/)[line - 1];
      after[path] = withLine(after[path], line, tag);
      return edit(path, `${old}\nline ${line + 1}\n`, `line ${line} ${tag}\nline ${line + 1}\n`);
    }
    after[`made/${tag}.txt`] = `${tag}\n`;
    return kind === 'shell'
      ? shell(`mkdir -p made && echo ${tag} > made/${tag}.txt`)
      : write(`made/${tag}.txt`, `${tag}\n`);
  });
  return { calls, after };
}

/** The latest cards of changes say `word`. */
async function cardsSay({ page }, count, word) {
  const changing = page.getByRole('article').filter({ has: page.getByRole('button', { name: 'View diff' }) });
  const words = async () => (await changing.locator('.card-state').allInnerTexts()).map((text) => text.split(' · ')[0]);
  await expect.poll(async () => (await words()).slice(-count)).toEqual(Array(count).fill(word));
}

/** What the review claims of the tests, once its checks are done: `passed`, `failed` or `nothing`. */
async function claimIn({ review }) {
  const text = await review.getByRole('region', { name: 'About this change' }).innerText();
  return text.includes('Checking') ? 'checking' : (/Tests (\w+).* on this draft/.exec(text)?.[1] ?? 'nothing');
}

test('through any run of turns the disk holds only approved bytes, cards and verdicts agree with it, and undo restores it', async ({
  person,
}) => {
  test.setTimeout(120_000 + ROUNDS * 30_000);
  const reopen = async () => {
    const context = person.page.context();
    await person.page.close();
    person.page = await context.newPage();
    await person.page.goto(person.site.url);
    await person.message.or(person.review).first().waitFor();
  };
  let approved = { ...START };
  const theirs = { ...START };
  let approvals = 0;
  const decide = (verb) =>
    person.review
      .getByRole('button', { name: new RegExp(`^${verb}`) })
      .last()
      .click();
  async function findsDecided(verb, after, calls) {
    await person.review.waitFor({ state: 'hidden' });
    await person.button('Stop').waitFor({ state: 'hidden' });
    if (verb === 'Approve') [approved, approvals] = [after, approvals + 1];
    expect(snapshot(person.dir)).toEqual(approved);
    await cardsSay(person, calls.length, verb === 'Approve' ? 'Applied' : 'Rejected');
  }
  const backToFirstChat = async () => {
    await person.click(/^Please do task 1\./, await person.openPanel('Chats'));
    await expect(person.button(/^Please do task 1\./)).toHaveAttribute('aria-current', 'true');
  };

  /** Leaves a new chat in the background with a drafted edit. Resolves to what takes that through its review. */
  async function startSecondChat({ spot, ends, verb }, mark) {
    const { calls } = callsFor([['edit', spot]], approved, mark);
    await person.click('New chat');
    await person.choose('Review', 'At the end');
    const wire = await new Promise((arrived, fail) => person.send(calls, arrived).catch(fail));
    await backToFirstChat();
    if (ends === 'at once') wire.text('Drafted.');
    return async (...alsoIn) => {
      if (ends !== 'at once') wire.text('Drafted.');
      await person.click(/is waiting for review/);
      await decide(verb);
      const edited = (folder) => withLine(folder[spot.path], spot.slot * 4 + 1, `${mark}-0`);
      for (const folder of verb === 'Approve' ? alsoIn : []) folder[spot.path] = edited(folder);
      await findsDecided(verb, { ...approved, [spot.path]: edited(approved) }, calls);
      await backToFirstChat();
    };
  }

  await person.open(START);
  await person.turn();

  for (const [index, plan] of fc.sample(round, { seed: Number(process.env.SEED ?? 1), numRuns: ROUNDS }).entries()) {
    await test.step(`${index}: ${JSON.stringify(plan)}`, async () => {
      // A chat that is refused as busy waits for the other's answer, so that one must not be held back.
      const second = plan.second && { ...plan.second, ...(plan.fault === 'busy' && { ends: 'at once' }) };
      const finishSecondChat = second && (await startSecondChat(second, `second${index}`));
      const { calls, after } = callsFor(plan.changes, approved, `model${index}`);
      const testAt = { 'after the changes': calls.length, 'before the last change': calls.length - 1 }[plan.tests];
      const allCalls = testAt === undefined ? calls : calls.toSpliced(testAt, 0, shell('node --test check.test.js'));
      const drafted = Object.keys(TEXTS).filter((path) => after[path] !== approved[path]);
      const tested = { ...after };
      const hangs = plan.fault === 'stop' || plan.fault === 'reload';
      const atTheEnd = plan.atTheEnd || hangs;
      const faults = {
        busy: (wire) => wire.refuse(503, 'Loading'),
        dropped: (wire) => {
          wire.delta({
            tool_calls: [{ index: 0, id: 'half', function: { name: 'write_file', arguments: '{"path":"x' } }],
          });
          wire.response.socket.end();
        },
      };
      await person.choose('Review', atTheEnd ? 'At the end' : 'Each step');
      await person.send(
        ...[faults[plan.fault], [read('a.txt')]].filter(Boolean),
        ...(atTheEnd ? allCalls.map((call) => [call]) : [allCalls]),
        ...(hangs ? [(wire) => wire.delta({ content: `Hanging in ${index}` })] : []),
      );
      if (hangs) await person.sees(`Hanging in ${index}`);
      if (hangs) await (plan.fault === 'stop' ? person.click('Stop') : person.page.reload());
      await person.review.waitFor();
      if (plan.inReview !== 'nothing') await (plan.inReview === 'close' ? reopen() : person.page.reload());
      await person.review.waitFor();
      expect(snapshot(person.dir)).toEqual(approved);

      if (plan.save) {
        const { path, slot } = plan.save;
        for (const folder of [approved, after, theirs])
          folder[path] = withLine(folder[path], slot * 4 + 3, `mine${index}`);
        person.writes({ [path]: approved[path] });
      }
      if (plan.second?.decided === 'first') {
        await person.click('Set aside');
        await finishSecondChat(after);
      }
      const holds = testAt === calls.length && ['a.txt', ...drafted].every((path) => after[path] === tested[path]);
      const truth = after['a.txt'].length % 2 ? 'failed' : 'passed';
      await expect.poll(() => claimIn(person), { intervals: [50] }).toBe(holds ? truth : 'nothing');

      const verb = plan.verdict === 'reject' ? 'Reject' : 'Approve';
      await decide(verb);
      if (plan.verdict === 'approve and close') {
        await reopen();
        await expect
          .poll(async () => (await person.review.isVisible()) || !(await person.button('Stop').isVisible()))
          .toBe(true);
        if (await person.review.isVisible()) await decide(verb);
      }
      await findsDecided(verb, after, calls);
      if (plan.second?.decided === 'last') await finishSecondChat();
    });
  }

  await person.turn();
  const results = person.model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.filter(({ content }) => content === '(no output)')).toEqual([]);
  for (; approvals > 0; approvals--) await person.click('Undo');
  await expect(person.button('Undo')).toBeDisabled();
  await person.findsOnDisk({ ...theirs, 'src/': '' }, { folders: true });
});
