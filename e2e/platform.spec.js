// Modes, permissions, plans and the cards of calls.
import fs from 'node:fs';
import { edit, expect, lines, read, shell, test, write } from './support/app.js';

const files = { 'a.txt': 'alpha\nbeta\n' };
const offered = ({ model }) => model.requests.at(-1).tools.map((tool) => tool.function.name);

test('one yes runs a whole plan, with one review at the end', async ({ person }) => {
  await person.open(files);
  await person.choose('Mode', 'Plan');
  const plan = ['propose_plan', { steps: ['Rename alpha', 'Add b.txt'] }];
  await person.send([write('early.txt', 'x')], [plan], [edit('a.txt', 'alpha', 'first')], [write('b.txt', 'b\n')]);
  await person.sees('Rename alpha');
  expect(person.model.results[0]).toMatch(/permission.*Plan mode/);
  expect(offered(person)).not.toContain('write_file');
  await person.findsItAccessible('plan');
  await person.click('Run plan');
  await person.dialog('Review changes to 2 files').waitFor();
  expect(offered(person)).toContain('write_file');
  await person.finish();
  await person.findsOnDisk({ 'a.txt': 'first\nbeta\n', 'b.txt': 'b\n' });
});

test('rules deny a tool or ask for it, last across a reload, and never skip a review', async ({ person }) => {
  await person.open(files);
  await (await person.openSettings('General')).getByRole('checkbox', { name: /^Confirm before/ }).check();
  await person.findsItAccessible('settings-general');
  await person.page.getByRole('tab', { name: 'Permissions' }).click();
  await person.choose('Rule for the search set', 'Deny');
  await person.choose('Rule for the files set', 'Allow');
  await person.findsItAccessible('settings-permissions');
  await person.page.reload();
  await person.send([['grep', { pattern: 'a' }], shell('echo hi'), write('b.txt', 'b\n')]);
  await person.sees('echo hi', person.allow);
  const [denied, refused, rejected] = await person.finish({ allow: false, approve: false });
  expect(offered(person)).not.toContain('grep');
  expect(denied).toContain('"permission"');
  expect([refused, rejected]).toEqual([
    expect.stringContaining('did not allow'),
    expect.stringContaining('rejected this change'),
  ]);
  await person.findsOnDisk(files);
});

test('a setting changed in one tab is not undone by another tab', async ({ person }) => {
  const settingIn = (page, name) => page.getByRole('checkbox', { name });
  const other = await person.page.context().newPage();
  for (const page of [person.page, other]) {
    await page.goto(person.site.url);
    await person.click('Settings', page);
    await page.getByRole('tab', { name: 'General' }).click();
  }
  await settingIn(person.page, /^Confirm before/).check();
  await expect(settingIn(other, /^Confirm before/)).toBeChecked();
  await settingIn(other, /^Review small changes/).check();
  await expect(settingIn(person.page, /^Review small changes/)).toBeChecked();
  await expect(settingIn(person.page, /^Confirm before/)).toBeChecked();
});

test('cards fold past five, show whole results, and a failed call can be retried', async ({ person }) => {
  const { page } = person;
  await person.open({ ...files, 'long.txt': lines(9000) });
  const others = Array.from({ length: 5 }, (_, at) => read('a.txt', { line_start: 1, line_end: at + 1 }));
  await person.turn([read('long.txt'), read('later.txt'), ...others]);
  await expect(page.getByRole('article')).toHaveCount(5);
  await person.click('Show all 7 calls');
  await expect(page.getByRole('article')).toHaveCount(7);
  await page.getByRole('article').first().getByRole('button').press('Enter');
  await expect(page.getByRole('group', { name: 'Result' })).toContainText('9000: line 9000');
  await person.findsItAccessible('cards');
  person.writes({ 'later.txt': 'here now\n' });
  person.script();
  await person.click('Retry');
  expect((await person.finish())[0]).toContain('here now');
});

test('a reply that is nested without end is shown as plain text', async ({ person }) => {
  await person.open();
  await person.turn(`${Array.from({ length: 3000 }, (_, at) => (at % 7 ? '> ' : '>')).join('')}deep\n\nEnd of turn 1.`);
  await person.sees(/> > >.*deep/);
});

test('one running call can be cancelled while the turn goes on', async ({ person }) => {
  await person.open(files);
  await person.send([shell('echo begun; sleep 600'), read('a.txt')]);
  const card = person.page.getByRole('article').first();
  await expect(card.getByRole('group', { name: 'Output so far' })).toContainText('begun');
  await expect(person.page.getByRole('status').filter({ hasText: '1 running, 1 queued' })).toBeAttached();
  await person.click('Cancel', card);
  expect(await person.finish()).toEqual([expect.stringContaining('cancelled'), expect.stringContaining('alpha')]);
});

test('a small change is approved in its card, with its diff there', async ({ person }) => {
  await person.open(files);
  await (await person.openSettings('General')).getByRole('checkbox', { name: /^Review small changes/ }).check();
  await person.page.keyboard.press('Escape');
  await person.send([edit('a.txt', 'beta', 'gamma')]);
  const card = person.page.getByRole('article');
  await person.sees('+gamma', card);
  await person.findsItAccessible('card-review');
  expect(fs.readFileSync(`${person.dir}/a.txt`, 'utf8')).toBe(files['a.txt']);
  await person.click('Approve', card);
  await person.findsOnDisk({ 'a.txt': 'alpha\ngamma\n' });
  await person.click('View diff', card);
  await person.sees('gamma', person.dialog(/^Diff/).locator('.monaco-diff-editor'));
});

test('the first request to a local model has the seven core tools and is under 1,100 tokens', async ({ person }) => {
  await person.open(files);
  await person.turn();
  const { messages, tools } = person.model.requests[0];
  expect(offered(person).sort()).toEqual([
    'edit_file',
    'grep',
    'list_files',
    'load_tools',
    'read_file',
    'run_terminal',
    'write_file',
  ]);
  expect(JSON.stringify([messages, tools]).length / 4).toBeLessThan(1100);
});

test('a returning person can type before the folder has opened, and loses no key', async ({ person }) => {
  const { page } = person;
  await person.open();
  const place = await page.locator('.composer').boundingBox();
  await page.addInitScript(() => {
    const { promise, resolve } = Promise.withResolvers();
    window.goOn = () => resolve('granted');
    FileSystemHandle.prototype.queryPermission = () => promise;
  });
  await page.reload();
  const early = page.getByRole('textbox', { name: 'Type while the folder opens' });
  await expect(early).toBeFocused();
  const { x, width } = await early.boundingBox();
  expect([x, width].map(Math.round)).toEqual([place.x, place.width].map(Math.round));
  await page.keyboard.type('Fix the\n');
  await page.evaluate(() => window.goOn());
  await page.keyboard.type(' total of the basket', { delay: 15 });
  await expect(person.message).toBeFocused();
  await page.keyboard.type('.');
  await expect(person.message).toHaveValue('Fix the total of the basket.');
  await expect(early).toHaveCount(0);
});
