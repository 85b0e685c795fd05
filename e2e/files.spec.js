import fs from 'node:fs';
import { edit, expect, lines, read, test, write } from './support/app.js';

const PROJECT = {
  '.gitignore': 'dist\n',
  'README.md': '# Shop\n\nA **small** shop.\n\n<script>window.ran = true</script>\n',
  'dist/out.js': 'discount\n',
  'src/calc.js': 'const discount = 0.1;\nexport const total = (n) => n * (1 - discount);\n',
  'src/cart.js': '// Discounts apply last.\nexport const cart = [];\n',
};
const ICON = fs.readFileSync(new URL('../public/icon-192.png', import.meta.url));

const row = ({ page }, name) => page.getByRole('treeitem', { name });
const editor = ({ page }) => page.locator('.text-editor');

async function goTo(person, typed) {
  await person.page.keyboard.press('Control+p');
  await person.page.getByLabel('File name').fill(typed);
  await person.page.keyboard.press('Enter');
  await person.dialog('Go to file').waitFor({ state: 'hidden' });
}

/** Types at the start of a line. */
async function typeAt(person, place, text) {
  await goTo(person, place);
  await person.page
    .getByLabel(`Text of ${place.split(':')[0]}`)
    .and(person.page.locator(':focus'))
    .waitFor({ state: 'attached' });
  await person.page.keyboard.insertText(text);
}

async function save(person) {
  await person.page.keyboard.press('Control+s');
  await expect(person.page.getByRole('img', { name: 'unsaved' })).toBeHidden();
}

test('the tree follows the disk, works by keyboard, and draws only the rows in view', async ({ person }) => {
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`many/${at}.txt`, `file ${at}`]));
  await person.open({ ...PROJECT, ...many });
  await person.openPanel('Files');
  await row(person, 'src').click();
  person.writes({ 'src/new.js': '', 'src/cart.js': null });
  await expect(row(person, /\.js/)).toHaveText(['calc.js', 'new.js']);
  for (const key of ['m', 'ArrowRight']) await person.page.keyboard.press(key);
  await row(person, '1.txt').first().waitFor();
  expect(await row(person).count()).toBeLessThan(100);
  for (const key of ['End', ...Array(5).fill('ArrowUp'), 'Enter']) await person.page.keyboard.press(key);
  await person.sees('file 599', editor(person));
});

test('the tree marks what is drafted, and the editor follows an approval', async ({ person }) => {
  await person.open(PROJECT);
  await person.openPanel('Files');
  await goTo(person, 'calc');
  await person.send([
    edit('src/calc.js', '0.1', '0.25'),
    write('notes.txt', 'x\n'),
    ['delete_file', { path: 'README.md' }],
  ]);
  await person.click('Set aside', person.review);
  await person.review.waitFor({ state: 'hidden' });
  for (const name of [/calc.js changed/, /notes.txt added/, /README.md deleted/, /src holds/])
    await row(person, name).waitFor();
  await person.sees('0.1;', editor(person));
  await person.findsItAccessible('files-drafted');
  await person.page.keyboard.press('Control+Shift+D');
  await person.finish();
  await person.sees('0.25', editor(person));
  await expect(row(person, /draft/)).toHaveCount(0);
});

test('a save keeps the encoding and each line ending, and can be undone', async ({ person }) => {
  const before = 'Le café est prêt.\r\ndeux\ntrois\r\n';
  const onDisk = (text) => person.findsOnDisk({ 'a.txt': text }, { encoding: 'latin1' });
  await person.open({ 'a.txt': Buffer.from(before, 'latin1') });
  await typeAt(person, 'a.txt:3', 'été ');
  await save(person);
  await onDisk('Le café est prêt.\r\ndeux\nété trois\r\n');
  await person.click('Undo');
  await onDisk(before);
  await expect(editor(person)).not.toContainText('été');

  await typeAt(person, 'a.txt:2', '日');
  await person.page.keyboard.press('Control+s');
  await person.sees(/windows-1252, cannot hold "日"/);
  await onDisk(before);
  await person.click('Save as UTF-8');
  await person.findsOnDisk({ 'a.txt': before.replace('deux', '日deux') });
});

test('unsaved text survives a reload and merges with a save made meanwhile; a conflict loses neither', async ({
  person,
}) => {
  const text = (first, last) => `${first}${lines(8)}${last}`;
  await person.open({ 'a.txt': text('', '') });
  await typeAt(person, 'a.txt:1', 'mine ');
  await person.page.getByRole('img', { name: 'unsaved' }).waitFor();
  person.writes({ 'a.txt': text('', 'theirs\n') });
  await person.sees('has changed on disk');
  await person.page.reload();
  await person.sees('mine line 1', editor(person));
  await save(person);
  await person.findsOnDisk({ 'a.txt': text('mine ', 'theirs\n') });
  await person.sees('theirs', editor(person));

  await typeAt(person, 'a.txt:1', 'again ');
  person.writes({ 'a.txt': text('other ', '') });
  await person.page.keyboard.press('Control+s');
  await person.sees('in the same lines');
  await person.findsOnDisk({ 'a.txt': text('other ', '') });
  await person.findsItAccessible('files-conflict');
  await person.click('Compare');
  await person.sees('other', person.dialog(/the disk, and your text/));
  await person.click('Close', person.dialog(/the disk, and your text/));
  await person.click('Overwrite');
  await person.findsOnDisk({ 'a.txt': text('again mine ', 'theirs\n') });
});

test('files are created, renamed with their unsaved text, and deleted from the tree', async ({ person }) => {
  const { page } = person;
  const answer = async (name) => {
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
    await page.keyboard.press('Enter');
  };
  await person.open({});
  await person.openPanel('Files');
  await person.sees('This folder is empty');
  await person.click('New file');
  await answer('aux.js');
  await person.sees('The browser cannot write');
  await answer('lib/a.txt');
  await page.locator('.text-editor :focus').waitFor({ state: 'attached' });
  await page.keyboard.insertText('typed');
  await row(person, 'a.txt').click({ button: 'right' });
  await person.findsItAccessible('files-menu');
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await answer('b.txt');
  await person.findsOnDisk({ 'lib/b.txt': '' });
  await person.click('Close b.txt');
  await person.click('Save', person.dialog('Save b.txt?'));
  await person.findsOnDisk({ 'lib/b.txt': 'typed' });
  await row(person, 'lib').click();
  await page.keyboard.press('Delete');
  await person.click('Delete', person.dialog('Delete lib?'));
  await person.findsOnDisk({});
  await person.click('Undo');
  await person.findsOnDisk({ 'lib/b.txt': 'typed' });

  person.writes({ 'lib/aux.js': 'hidden' });
  await row(person, 'lib').click();
  await page.keyboard.press('Delete');
  await person.click('Delete', person.dialog('Delete lib?'));
  await person.sees('lib is still there');
});

test('search finds text, follows the disk, and leads to a line that can be sent with a message', async ({ person }) => {
  await person.open(PROJECT);
  const panel = await person.openPanel('Search');
  const query = panel.getByRole('textbox', { name: 'Search in files' });
  await query.fill('discount');
  await person.sees('3 lines in 2 files');
  await person.click('Match case');
  await person.sees('2 lines in 1 file');
  person.writes({ 'new.txt': 'discount' });
  await person.sees('3 lines in 2 files');
  await row(person, /1 - discount/).click();
  await person.page.locator('.text-editor :focus').waitFor({ state: 'attached' });
  await person.button('Add to chat').waitFor();
  await person.page.keyboard.press('Control+l');
  await person.sees('src/calc.js:2');
  await person.findsItAccessible('files-search');
  await person.turn();
  expect(person.sent).toContain('src/calc.js:2]\\ndiscount"');
  await person.click('Regular expression');
  await query.fill('(');
  await person.sees(/regular expression/i, panel.getByRole('alert'));
});

test('the focus is never lost as files, panels and dialogs open and close by keyboard', async ({ person }) => {
  const { page } = person;
  const leadsTo = async (key, target) => {
    await page.keyboard.press(key);
    await expect(target).toBeFocused();
  };
  const text = (path) => page.getByLabel(`Text of ${path}`);
  const tree = page.getByRole('tree', { name: 'Folder' });
  await person.open(PROJECT);
  await goTo(person, 'dist/out.js'); // Ignored, but named in full.
  await typeAt(person, 'src/calc.js:1', 'x');
  await leadsTo('Alt+PageDown', text('dist/out.js'));
  await leadsTo('Alt+w', text('src/calc.js'));
  await leadsTo('Alt+w', person.button('Save', person.dialog('Save calc.js?')));
  await leadsTo('Enter', person.message);

  await leadsTo('Control+Shift+E', tree);
  for (const key of ['End', 'Delete']) await page.keyboard.press(key);
  await expect(person.button('Delete', person.dialog('Delete README.md?'))).toBeFocused();
  await leadsTo('Enter', tree);
  await expect(tree.locator('[data-active]')).toHaveText('.gitignore');
  await leadsTo('Control+Shift+E', person.message);

  await page.setViewportSize({ width: 700, height: 800 });
  await leadsTo('Control+Shift+F', page.getByRole('textbox', { name: 'Search in files' }));
  await page.keyboard.insertText('apply last');
  await person.sees('1 line in 1 file');
  await leadsTo('ArrowDown', page.getByRole('tree', { name: 'Matches' }));
  await page.keyboard.press('ArrowDown');
  await leadsTo('Enter', text('src/cart.js'));
  await leadsTo('Control+Shift+F', page.getByRole('textbox', { name: 'Search in files' }));
});

test('images and Markdown have a preview, in which nothing runs', async ({ person }) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="top.ran = true"/>';
  await person.open({ ...PROJECT, 'icon.png': ICON, 'logo.svg': svg, 'data.bin': Buffer.from([0, 1, 2]) });
  await goTo(person, 'icon');
  await person.sees('192 × 192');
  await goTo(person, 'logo');
  await person.click('Preview', person.page.getByRole('region', { name: 'Editor' }));
  await person.sees('40 × 30');
  await goTo(person, 'data');
  await person.sees('This file is not text');
  await goTo(person, 'readme');
  await person.click('Preview', person.page.getByRole('region', { name: 'Editor' }));
  await expect(person.page.getByRole('article', { name: /Preview/ }).locator('strong')).toHaveText('small');
  expect(await person.page.evaluate(() => window.ran)).toBeUndefined();
  await person.findsItAccessible('files-preview');
  await person.page.keyboard.press('Control+p');
  await person.page.getByRole('option', { name: /cart/ }).waitFor();
  await person.findsItAccessible('files-quick-open');
});

test("the browser's own decoders read and write the CJK encodings", async ({ person }) => {
  const samples = {
    'ja.c': ['93fa967b8cea82cc955c8ea6', '日本語の表示', '表', '955c'],
    'zh.c': ['b6c1c8a1d3c3bba7b5c4c9e8d6c3', '读取用户的设置', '中', 'd6d0'],
    'ko.c': ['bcb3c1a4c0bb20c0d0bdc0b4cfb4d9', '설정을 읽습니다', '똠', '8c63'],
  };
  const files = (tail) =>
    Object.entries(samples).map(([name, one]) => [name, Buffer.from(`${one[0]}0a${tail(one)}`, 'hex')]);
  await person.open(Object.fromEntries(files(() => '78')));
  const results = await person.turn(
    Object.entries(samples).flatMap(([name, one]) => [read(name), edit(name, 'x', one[2])]),
  );
  for (const [, words] of Object.values(samples)) expect(results.join()).toContain(words);
  const after = files((one) => one[3]).map(([name, bytes]) => [name, bytes.toString('hex')]);
  await person.findsOnDisk(Object.fromEntries(after), { encoding: 'hex' });
});
