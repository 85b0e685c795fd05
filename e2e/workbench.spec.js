// The composer, chats, layout and the app around them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, lines, read, test, write } from './support/app.js';
import { drop } from './support/browser.js';

const files = { 'src/cart.js': 'export const cart = [];\n', 'my notes.txt': 'see @src/cart.js\n' };
const lastMessage = ({ model }) => model.requests.at(-1).messages.at(-1).content;
const ICON = path.join(import.meta.dirname, '../public/icon-192.png');

async function type(person, text) {
  person.script();
  await person.message.fill(text);
  await expect(person.button('Send')).toBeEnabled();
  await person.message.press('Enter');
}

test('@ completes and attaches files and folders, but only where the person typed it', async ({ person }) => {
  await person.open(files);
  await person.message.pressSequentially('Read @note');
  await person.page.getByRole('option', { name: /my notes/ }).waitFor();
  await person.findsItAccessible('completions');
  await person.message.press('Tab');
  await expect(person.message).toHaveValue('Read @"my notes.txt" ');
  await type(person, 'Read @"my notes.txt" and @src, not a@b.c');
  await person.finish();
  expect(lastMessage(person)).toMatch(/1: see @src\/cart\.js.*Attached: @src\].*cart\.js/s);
  expect(person.sent).not.toContain('export const cart');
});

test('slash commands compact, undo and send the prompts of the folder', async ({ person }) => {
  await person.open({ '.lathe/commands/greet.md': 'Greet $ARGUMENTS warmly.\n' });
  await person.message.fill('/greet the reader');
  person.script();
  await person.button('Send').evaluate((button) => [button.click(), button.click()]);
  await person.finish();
  expect(person.model.requests).toHaveLength(1);
  expect(lastMessage(person)).toMatch(/\n\nGreet the reader warmly\.$/);
  await person.turn([write('a.txt', 'a\n')]);
  await type(person, '/undo');
  await expect.poll(() => fs.existsSync(`${person.dir}/a.txt`)).toBe(false);
  await person.message.fill('/compact');
  person.script('A greeting, then a file.');
  await person.message.press('Enter');
  await person.sees('Earlier messages were summarized');
  await person.turn();
  expect(JSON.stringify(person.model.requests.at(-1))).toMatch(/^(?!.*warmly).*A greeting, then a file/);
});

test('a message typed during a turn goes with its next step, and the up arrow recalls it', async ({ person }) => {
  await person.open(files);
  let release;
  await person.send((wire) => {
    wire.delta({ content: 'Looking' });
    release = () => wire.calls([read('src/cart.js')]);
  });
  await person.sees('Looking');
  await person.message.fill('Also mind the tests');
  await person.message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(person.message).toHaveValue('Also mind the tests');
  await person.message.press('Enter');
  await person.sees('Goes with the next step');
  release();
  await person.finish();
  expect(person.model.requests).toHaveLength(2);
  expect(lastMessage(person)).toBe('Also mind the tests');
  await person.message.press('ArrowUp');
  await person.message.press('ArrowUp');
  await expect(person.message).toHaveValue('Please do task 1.');
});

test('pasted and dropped images reach a model that sees', async ({ person }) => {
  person.model.vision = true;
  await person.open(files);
  await drop(person.page, ICON, { x: 700, y: 300 });
  await person.message.evaluate(async (box) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await (await fetch('icon-512.png')).blob()], 'shot.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await person.sees('Image 2');
  await person.turn();
  expect(lastMessage(person).filter(({ type }) => type === 'image_url')).toHaveLength(2);
});

test('a long paste and dropped files are attached, and cut to what the model has room for', async ({ person }) => {
  const { page } = person;
  person.model.vision = true;
  await person.open({ ...files, '../build.log': Buffer.from('échec du démarrage\n', 'latin1'), '../bad.png': 'no' });
  const at = { x: 700, y: 300 };
  await drop(page, path.join(person.dir, '../bad.png'), at);
  await person.sees('bad.png cannot be read as an image');
  await drop(page, path.join(person.dir, '../build.log'), at);
  await person.sees('build.log, 1 line');
  await drop(page, `${person.dir}/src/cart.js`, at);
  await expect(person.message).toHaveValue('@src/cart.js ');
  await person.message.evaluate(
    async (box, log) => {
      const paste = (...item) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(...item);
        box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
      };
      paste(log, 'text/plain');
      const canvas = new OffscreenCanvas(4000, 100);
      canvas.getContext('2d');
      paste(new File([await canvas.convertToBlob({ type: 'image/webp' })], 'wide.jpg', { type: 'image/jpeg' }));
    },
    `see @"my notes.txt"\n${lines(60_000)}`,
  );
  await person.sees('Image 1');
  await person.click('Show Pasted text, 60,001 lines');
  await person.sees('line 2', person.dialog(/^Pasted text/));
  await page.keyboard.press('Escape');

  person.script();
  await person.click('Send');
  await person.sees('only the start and the end of Pasted text');
  await person.finish();
  const [{ text }, { image_url: image }] = lastMessage(person);
  expect(text).toMatch(/échec.*\nline 1\n.*characters are left out.*line 60000\n.*export const cart/s);
  expect(text).not.toContain('Attached: @my notes');
  const [type, data] = image.url.split(',');
  expect([type, Buffer.from(data, 'base64').readUInt32BE(16)]).toEqual(['data:image/png;base64', 2000]);
  await expect(person.message).toBeFocused();
});

test('an image in the folder is read as an image by a model that sees, and explained to one that does not', async ({
  person,
}) => {
  await person.open({ 'logo.png': fs.readFileSync(ICON) });
  expect((await person.turn([read('logo.png')]))[0]).toContain('cannot see');
  person.model.vision = true;
  await person.page.reload();
  expect((await person.turn([read('logo.png')]))[0]).toContain('192×192');
  expect(person.sent).toContain(`data:image/png;base64,${fs.readFileSync(ICON, 'base64')}`);
});

test('replies are safe Markdown with coloured code and links to lines, and each request can be shown', async ({
  person,
}) => {
  const { page } = person;
  await person.open(files);
  const reply =
    '## Found it\nSee `src/cart.js:1`. <img src=x onerror="document.title=1"> ![p](http://localhost/p)\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```js\nconst n = "one"; // why\n```\nEnd of turn 1.';
  await person.turn([read('src/cart.js')], reply);
  const chat = page.getByRole('region', { name: 'Conversation' });
  await expect(chat.locator('.token-keyword')).toHaveText('const');
  await expect(chat.locator('img')).toHaveCount(0);
  await person.sees('<img src=x', chat);
  await person.click('src/cart.js:1');
  await person.sees('export const cart', page.locator('.editor-area'));
  await person.findsItAccessible('reply');
  await page.getByRole('button', { name: 'Show what was sent' }).last().press('Enter');
  await person.sees('You are Lathe', person.dialog('What was sent'));
  await person.sees('1: export const cart', person.dialog('What was sent'));
  await person.findsItAccessible('sent');
});

test('chats are renamed, searched, exported, imported and deleted, and resending leaves the disk alone', async ({
  person,
}) => {
  const { page } = person;
  await person.open();
  await person.turn([write('a.txt', 'a\n')], 'It holds a walrus. End of turn 1.');
  await person.click('New chat');
  await person.turn();
  const chats = await person.openPanel('Chats');
  const act = async (title, action) => {
    await person.click(`Actions for ${title}`, chats);
    await page.getByRole('menuitem', { name: action }).click();
  };
  await act('Please do task 1.', 'Rename');
  await page.getByRole('textbox', { name: 'Title' }).fill('First');
  await page.keyboard.press('Enter');
  await person.findsItAccessible('chats');
  await chats.getByRole('textbox').fill('WALRUS');
  await expect(chats.getByRole('listitem')).toHaveText([/First.*walrus/]);

  const exported = async (action) => {
    const [download] = await Promise.all([page.waitForEvent('download'), act('First', action)]);
    return download.path();
  };
  expect(fs.readFileSync(await exported('Export as Markdown'), 'utf8')).toMatch(/^# First\n.*write_file.*walrus/s);
  const json = await exported('Export as JSON');
  await act('First', 'Delete');
  await person.click('Delete chat');
  await person.sees('No chat matches');
  await chats.locator('input[type=file]').setInputFiles(json);
  await person.sees('It holds a walrus', page.getByRole('main'));

  person.script();
  await person.button('Edit and resend').press('Enter');
  await page.getByRole('textbox', { name: 'Edited message' }).fill('Another wish');
  await person.click('Send again');
  await person.finish();
  expect(person.model.requests.at(-1).messages.slice(1)).toEqual([
    { role: 'user', content: expect.stringMatching(/a\.txt.*Another wish$/s) },
  ]);
  await person.findsOnDisk({ 'a.txt': 'a\n' });
});

test('sizes, theme and unsent text are remembered, and a narrow window shows one part at a time', async ({
  person,
}) => {
  const { page } = person;
  await person.open(files);
  const edge = page.getByRole('separator', { name: 'Resize the side panel' });
  await edge.press('ArrowRight');
  await person.message.fill('Not sent yet');
  await person.click('Commands');
  await person.findsItAccessible('palette');
  await page.getByRole('menuitem', { name: 'Theme: dark' }).click();
  await page.reload();
  await expect(edge).toHaveAttribute('aria-valuenow', '276');
  await expect(person.message).toHaveValue('Not sent yet');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');

  await page.setViewportSize({ width: 700, height: 800 });
  await person.openPanel('History');
  await expect(person.message).toBeHidden();
  await person.click('Chat');
  await expect(person.button('Send')).toBeInViewport();
});

test('a waiting review is announced in the title, the badge and a notification', async ({ person }) => {
  const { page } = person;
  await page.addInitScript(() => {
    window.told = [];
    navigator.setAppBadge = async (count) => told.push(count);
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = 'granted';
      static requestPermission = async () => 'granted';
      constructor(title) {
        told.push(title);
      }
      close() {}
    };
  });
  await person.open();
  await person.sees('Works offline');
  await (await person.openSettings('General')).getByRole('checkbox', { name: /^Notify me/ }).click();
  await page.keyboard.press('Escape');
  await person.send([write('a.txt', 'a\n')]);
  await expect(page).toHaveTitle('(1) shop · Lathe');
  expect(await page.evaluate(() => told)).toEqual([1, 'A review is waiting']);
});

test('a panel that fails leaves the rest working, and its error reaches the log', async ({ person }) => {
  await person.open();
  await person.turn([write('a.txt', 'a\n')]);
  await person.page.evaluate(() => {
    Date.prototype.toLocaleString = () => {
      throw new Error('No calendar');
    };
  });
  await person.sees('History could not be shown', await person.openPanel('History'));
  await person.findsItAccessible('panel-error');
  await person.turn();
  await person.sees(/Error: No calendar/, await person.openSettings('Storage'));
});

test('the shortcut sheet opens, Chrome can install the app, and Settings erases everything', async ({ person }) => {
  const { page } = person;
  await person.open(files);
  await person.turn();
  const devtools = await page.context().newCDPSession(page);
  expect((await devtools.send('Page.getInstallabilityErrors')).installabilityErrors).toEqual([]);
  await page.evaluate(() =>
    dispatchEvent(Object.assign(new Event('beforeinstallprompt'), { prompt: async () => (window.prompted = true) })),
  );
  await person.click('Install');
  expect(await page.evaluate(() => window.prompted)).toBe(true);
  await person.click('Shortcuts');
  await person.sees('Approve all', person.dialog('Keyboard shortcuts'));
  await person.findsItAccessible('shortcuts');
  await page.keyboard.press('Escape');

  await person.click('Erase everything…', await person.openSettings('Storage'));
  await person.findsItAccessible('settings-storage');
  await person.click('Erase now');
  await person.button('Open folder').waitFor();
  await expect(page.getByText('Recent folders')).toBeHidden();
  await person.findsOnDisk(files);
});
