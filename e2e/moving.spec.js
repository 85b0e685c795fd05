// Moving and deleting in the file tree, what goes along with a move, and replacing across files.
import { expect, test } from './support/app.js';

const row = ({ page }, name) => page.getByRole('treeitem', { name, exact: true });
const tabs = ({ page }) => page.getByRole('navigation', { name: 'Open files' }).locator('button[title]');

async function answer({ page }, label, text) {
  await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

async function fromMenu(person, name, action) {
  await row(person, name).click({ button: 'right' });
  await person.page.getByRole('menuitem', { name: action }).click();
}

async function typeIn(person, name, text) {
  await row(person, name).click();
  await person.page.locator(`.text-editor [aria-label$="${name}"]:focus`).waitFor({ state: 'attached' });
  await person.page.keyboard.insertText(text);
}

test('files move by dragging, the menu and the keyboard, and a script that loses its mode is named', async ({
  person,
}) => {
  const script = '#!/bin/sh\n';
  await person.open({ 'a.txt': 'a', 'docs/b.txt': 'b', 'bin/my run.sh': script, 'vendor/x/.git/HEAD': 'x' });
  const rest = { 'docs/b.txt': 'b', 'vendor/x/.git/HEAD': 'x' };
  await person.openPanel('Files');
  await row(person, 'a.txt').dragTo(row(person, 'docs'));
  await person.findsOnDisk({ ...rest, 'docs/a.txt': 'a', 'bin/my run.sh': script });
  await row(person, 'a.txt').dragTo(person.page.getByRole('tree'), { targetPosition: { x: 90, y: 400 } });
  await person.findsOnDisk({ ...rest, 'a.txt': 'a', 'bin/my run.sh': script });

  await fromMenu(person, 'a.txt', 'Rename');
  await answer(person, 'Name', 'docs/x');
  await person.sees('cannot hold a slash');
  await person.click('Cancel');
  await row(person, 'bin').click();
  await person.page.keyboard.press('Shift+F2');
  await person.page.getByLabel('To the folder').fill('tools');
  await person.sees('It becomes tools/bin. tools does not exist yet');
  await person.findsItAccessible('files-move');
  await person.click('Move');
  await person.sees("chmod +x 'tools/bin/my run.sh'");
  await person.click('Undo');
  await person.sees("chmod +x 'bin/my run.sh'");

  await row(person, 'docs').click();
  await person.click('New file');
  await answer(person, 'Name', 'c.txt');
  await person.findsOnDisk({ ...rest, 'a.txt': 'a', 'bin/my run.sh': script, 'docs/c.txt': '' });
  await fromMenu(person, 'vendor', 'Delete');
  await person.click('Delete');
  await person.sees('vendor holds the git repository vendor/x, which Lathe does not delete');
});

test('tabs, unsaved text and breakpoints follow a move by the model or by Undo', async ({ person }) => {
  await person.open({ 'a.js': 'one();\n', 'b.txt': 'b\n' });
  await person.openPanel('Files');
  const panel = await person.openPanel('Debugger');
  await typeIn(person, 'a.js', '\nmine_');
  await person.page.keyboard.press('F9');
  await person.turn([['move_file', { from: 'a.js', to: 'lib/c.js' }]]);
  await expect(tabs(person)).toHaveAttribute('title', 'lib/c.js');
  await person.sees('c.js:2', panel);
  await person.click('Undo');
  await expect(tabs(person)).toHaveAttribute('title', 'a.js');
  await person.sees('a.js:2', panel);
  await person.click('Save');
  await person.findsOnDisk({ 'a.js': '\nmine_one();\n', 'b.txt': 'b\n' });

  await typeIn(person, 'b.txt', 'kept ');
  person.writes({ 'b.txt': null });
  await person.sees('has been deleted');
  await fromMenu(person, 'a.js', 'Rename');
  await answer(person, 'Name', 'b.txt');
  await person.sees('b.txt is open with unsaved text');
  await person.click('Cancel');
  await person.click('Discard my edits');
  await person.click('Cancel');
  await person.sees('kept b');
  await person.click('Discard my edits');
  await person.click('Discard');
  await person.sees('This file is not on disk');
});

test("Cancel stops a folder's deletion", async ({ person }) => {
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`big/${at}.txt`, `${at}`]));
  await person.open({ ...files, 'z.txt': '' });
  await person.openPanel('Files');
  await fromMenu(person, 'big', 'Delete');
  await person.page.keyboard.press('Enter');
  await person.page.keyboard.press('Escape');
  await person.dialog('Delete big?').waitFor({ state: 'hidden' });
  // Writes take turns, so the deletion would be on disk before this one is.
  await fromMenu(person, 'z.txt', 'Delete');
  await person.click('Delete');
  await person.findsOnDisk(files);
});

test("Replace all goes through a review, within a folder's name", async ({ person }) => {
  const files = { 'src/a.js': 'f(1);\r\nf(2);\r\n', 'other/b.js': 'f(3);\n' };
  await person.open(files);
  const panel = await person.openPanel('Search');
  await person.click('Regular expression');
  await panel.getByLabel('Search in files').fill('f\\((\\d)\\)');
  await panel.getByLabel('Files to include').fill('src');
  await person.sees('2 lines in 1 file');
  await panel.getByLabel('Replace with').fill('g($1, $1)');
  await person.click('Replace all');
  await person.click('Set aside', person.review);
  await expect(person.button('Replace all')).toBeDisabled();
  await person.findsOnDisk(files);
  await person.click('Review it', panel);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ ...files, 'src/a.js': 'g(1, 1);\r\ng(2, 2);\r\n' });
  await person.sees('No matches');
});
