// The main job: open a folder, ask for a change, review it, approve, undo, and come back later.
import fs from 'node:fs';
import { edit, expect, read, shell, test, write } from './support/app.js';
import { drop, offerFolder } from './support/browser.js';

const PRICE = 'export const rate = 0.19;\n\nexport function gross(net) {\n  return net * (1 + rate);\n}\n';
const RAISED = PRICE.replace('0.19', '0.21');
const files = { 'src/price.js': PRICE };
const raise = edit('src/price.js', '0.19', '0.21', { description: 'Raise the tax rate' });

test('a change is shown, approved, undone and redone, with the host gone and across reloads', async ({ person }) => {
  await person.open(files);
  await person.findsItAccessible('empty-chat');
  person.site.online = false;
  await person.send([read('src/price.js')], [raise]);
  await person.review.waitFor();
  await person.page.reload();
  await person.sees('Raise the tax rate', person.review);
  await person.sees('0.21', person.review.locator('.monaco-diff-editor'));
  await person.findsItAccessible('review');
  await person.findsOnDisk(files);

  expect((await person.finish()).at(-1)).toMatch(/^Applied: src\/price\.js/);
  await person.findsOnDisk({ 'src/price.js': RAISED });
  await person.page.reload();
  await person.click('Undo');
  await person.findsOnDisk(files);
  await person.click('Redo');
  await person.findsOnDisk({ 'src/price.js': RAISED });
  await person.turn();
  expect(person.sent).toContain('The user undid an earlier change');
});

test('the main job can be done by keyboard alone', async ({ person }) => {
  const { page } = person;
  const tabTo = async (button) => {
    for (let presses = 0; !(await button.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press('Tab');
    }
  };
  person.writes(files);
  await page.goto(person.site.url);
  offerFolder(page, person.dir);
  await tabTo(person.button('Open folder'));
  await page.keyboard.press('Enter');
  await expect(person.message).toBeFocused();
  person.script([raise]);
  await page.keyboard.type('Raise the rate');
  await expect(person.button('Send')).toBeEnabled();
  await page.keyboard.press('Enter');
  await expect(person.button('Approve')).toBeEnabled();
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 1000; // The pause in typing that arms the shortcuts.
  });
  await page.keyboard.press('Control+Enter');
  await person.findsOnDisk({ 'src/price.js': RAISED });
  await person.sees('End of turn 1.');
  await expect(person.message).toBeFocused();
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('searchbox', { name: 'Command' })).toBeFocused();
  await page.keyboard.type('undo approval');
  await expect(page.getByRole('menuitem')).toHaveAttribute('data-focused', 'true');
  await page.keyboard.press('Enter');
  await person.findsOnDisk(files);
});

test('keys that were meant for something else never approve', async ({ person }) => {
  const { page } = person;
  await person.open(files);
  await page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now; // No pause in typing can occur, however slow the machine.
  });
  await person.send([raise]);
  await expect(person.button('Approve')).toBeEnabled();
  for (const key of ['a', 'Enter', 'Control+Enter', 'Shift+Tab', 'Space', 'Control+Shift+Enter'])
    await page.keyboard.press(key);
  await person.review.getByRole('textbox', { name: 'Reason' }).fill('Not this rate');
  await page.keyboard.press('Control+Enter');
  const [result] = await person.finish({ approve: false });
  expect(result).toMatch(/user_rejected.*Not this rate/);
  await person.findsOnDisk(files);
});

test('Stop keeps what was written, offers the draft, and leaves a chat that can go on', async ({ person }) => {
  await person.open(files);
  await person.choose('Review', 'At the end');
  await person.send([write('a.txt', 'a\n')], (wire) => wire.delta({ content: 'Half a thought' }));
  await person.sees('Half a thought');
  await person.click('View draft');
  await person.click('Close', person.dialog('Drafted so far'));
  await person.click('Stop');
  await person.click('Approve', person.review);
  await person.findsOnDisk({ ...files, 'a.txt': 'a\n' });
  await person.sees('Half a thought');
  await person.turn();
  expect(person.sent).toContain('Your drafted changes were applied');
});

test('a turn pauses at the step limit, and Continue carries it on', async ({ person }) => {
  await person.open(files);
  await person.openSettings('General');
  await person.choose('Step limit', '10');
  await person.page.keyboard.press('Escape');
  await person.send(...Array.from({ length: 12 }, (_, at) => [read(`${at}.txt`)]));
  await person.sees('limit of 10 steps');
  expect(person.model.requests).toHaveLength(10);
  await person.click('Continue');
  expect(await person.finish()).toHaveLength(12);
});

test('a turn that a reload cut off says so, and its calls all have results', async ({ person }) => {
  await person.open(files);
  await person.send([read('.env.missing'), shell('echo begun; sleep 600')]);
  await person.page.getByRole('group', { name: 'Output so far' }).waitFor();
  await person.choose('Mode', 'Plan'); // Any setting is saved at once, and the messages with it.
  await person.page.reload();
  await person.sees('cut off when the page closed');
  await person.click('Continue');
  expect((await person.finish()).at(-1)).toContain('cancelled');
});

test('the first screen leads to the sample project, a dropped folder and recent folders', async ({ person }) => {
  const { page } = person;
  await page.goto(person.site.url);
  await person.sees('LM Studio');
  await person.findsItAccessible('welcome');
  await person.button('Try the sample project').evaluate((button) => [button.click(), button.click()]);
  expect((await person.turn([read('cart.js')]))[0]).toContain('BULK_DISCOUNT');

  person.writes(files);
  await drop(page, person.dir, { x: 600, y: 300 });
  await person.click('shop');
  await page.getByRole('menuitem', { name: 'corner-shop' }).click();
  await person.sees('End of turn 1.');
  await person.click('corner-shop');
  await page.getByRole('menuitem', { name: 'Close this folder' }).click();
  await person.click('Remove corner-shop');
  await person.click('Remove', person.dialog(/^Remove/));
  await expect(page.getByText('corner-shop')).toHaveCount(0);
});

test('a folder that was moved can be located, and keeps its chat and history', async ({ person }) => {
  await person.open(files);
  await person.turn([raise]);
  const moved = `${person.dir}-moved`;
  const lose = async () => {
    fs.renameSync(person.dir, moved);
    await person.page.evaluate(() => dispatchEvent(new Event('focus')));
    await person.dialog('shop could not be found').waitFor();
  };
  await lose();
  fs.renameSync(moved, person.dir);
  await Promise.all([person.page.waitForEvent('load'), person.click('Look again')]);
  await person.page.getByRole('treeitem', { name: 'src' }).waitFor();
  person.writes({ 'later.txt': '' });
  await person.page.getByRole('treeitem', { name: 'later.txt' }).waitFor();
  person.writes({ 'later.txt': null });
  await lose();
  await person.page.reload();
  await person.sees('shop could not be found');
  await person.findsItAccessible('folder-missing');
  person.dir = moved;
  offerFolder(person.page, moved);
  await person.click('Locate folder');
  await person.sees('End of turn 1.');
  await person.click('Undo');
  await person.findsOnDisk(files);
});

test('when Chrome wants the permission again, one click brings everything back', async ({ person }) => {
  await person.open(files);
  await person.turn();
  // A headless browser cannot show the prompt, so its two answers are stood in for.
  await person.page.addInitScript(() => {
    let state = 'prompt';
    FileSystemHandle.prototype.queryPermission = async () => state;
    FileSystemHandle.prototype.requestPermission = async () => (state = 'granted');
  });
  await person.page.reload();
  await person.click('Allow access');
  await person.sees('End of turn 1.');
});

test('a second tab says that the folder is taken, and can take over its waiting review', async ({ person }) => {
  await person.open(files);
  await person.send([raise]);
  await person.review.waitFor();
  const first = person.page;
  person.page = await first.context().newPage();
  await person.page.goto(person.site.url);
  await person.click('Take over');
  await person.sees('open in another tab', first);
  await person.finish();
  await person.findsOnDisk({ 'src/price.js': RAISED });
});

test('a browser without the folder API gets a clear page', async ({ person }) => {
  await person.page.addInitScript(() => delete window.showDirectoryPicker);
  await person.page.goto(person.site.url);
  await person.sees('Open this page in Chrome or Edge');
  await person.findsItAccessible('unsupported');
});
