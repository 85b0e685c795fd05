// What could take without end runs where it can be stopped, and what is known of the disk catches up.
import fs from 'node:fs';
import { expect, shell, test } from './support/app.js';

test('long Markdown is read apart from the page, and shown as it is where that takes too long', async ({ person }) => {
  await person.open({ 'a.txt': 'a' });
  const says = async (text) => {
    await person.send((wire) => wire.text(`${text}\n\n${person.model.closing}`));
    await person.finish();
  };
  await says(`${'Some prose.\n\n'.repeat(500)}**The end**`);
  await expect(person.page.getByRole('strong')).toHaveText('The end');
  await says(`- a\n${'b\n'.repeat(90_000)}\n**Too late**`);
  await expect(person.page.locator('.markdown > .as-written').last()).toContainText('**Too late**');
});

test('a Jest filter that never ends is stopped with its command, and the executor goes on', async ({ person }) => {
  await person.open({ [`${'a'.repeat(60)}.test.js`]: "test('a', () => {});" });
  const results = await person.turn([shell("npx jest '(a+)+b'", { timeout: 3 })], [['list_files', {}]]);
  expect(results).toEqual([expect.stringContaining('timeout'), expect.stringContaining('.test.js')]);
});

test('a save is seen behind a flood of new folders, and a file that became a folder is one', async ({ person }) => {
  await person.open({ 'src/a.js': 'old', tools: 'script', '.gitignore': 'node_modules', 'node_modules/x': '' });
  await person.turn([
    ['grep', { pattern: 'old' }],
    ['read_file', { path: 'tools' }],
  ]);
  await person.openPanel('Files');
  await person.page.getByRole('treeitem', { name: 'src' }).click();
  await person.page.getByRole('treeitem', { name: 'a.js' }).waitFor();
  for (let at = 0; at < 3000; at++) fs.mkdirSync(`${person.dir}/node_modules/p${at}`);
  person.writes({ 'src/a.js': 'new', tools: null, 'tools/x.txt': '', 'src/last.txt': '' });
  await person.page.getByRole('treeitem', { name: 'last.txt' }).waitFor();
  const results = await person.turn([
    ['grep', { pattern: 'new' }],
    ['list_files', { path: 'tools' }],
  ]);
  expect(results).toEqual([expect.stringContaining('a.js:1:new'), expect.stringContaining('x.txt')]);
});
