// Review and history: the person decides on every part, and loses nothing.
import fs from 'node:fs';
import { edit, expect, lines, read, shell, test, write } from './support/app.js';

const TEXT = lines(40);
const loud = (text, ...numbers) => numbers.reduce((now, n) => now.replace(`line ${n}\n`, `LINE ${n}\n`), text);
const shout = (n, path = 'a.txt') => edit(path, `line ${n}\n`, `LINE ${n}\n`, { description: `Shout line ${n}` });
const files = { 'a.txt': TEXT, 'b.txt': TEXT };

test('hunks and files are left out one by one, and the model is told what landed', async ({ person }) => {
  await person.open(files);
  await person.send([shout(3), shout(30), shout(5, 'b.txt'), write('docs/c.txt', 'c\n')]);
  await person.review.getByRole('checkbox', { name: 'Change 2' }).uncheck();
  await person.review.getByRole('checkbox', { name: 'Include docs/c.txt' }).uncheck();
  await person.findsItAccessible('review-several');
  await person.click('Approve', person.review);
  await person.findsOnDisk(files);
  await person.click('Reject', person.review);
  const [first, , second, third] = await person.finish();
  expect(first).toMatch(/left out part.*-LINE 30\n\+line 30/s);
  expect([second, third]).toEqual([expect.stringContaining('user_rejected'), expect.stringContaining('user_rejected')]);
  await person.findsOnDisk({ ...files, 'a.txt': loud(TEXT, 3) }, { folders: true });
});

test('a manual edit keeps encoding and endings, survives a reload, and is refused if the encoding cannot hold it', async ({
  person,
}) => {
  const { keyboard } = person.page;
  const text = 'Le thé est très apprécié\r\nprix: 1\nà bientôt\r\n';
  await person.open({ 'menu.txt': Buffer.from(text, 'latin1') });
  await person.send([edit('menu.txt', 'prix: 1', 'prix: 2')]);
  await person.click('Edit manually', person.review);
  await person.review.locator('.monaco-editor:focus-within').first().waitFor();
  await keyboard.press('Control+Home');
  await keyboard.insertText('Ω');
  await person.click('Approve', person.review);
  await person.sees(/1252.*Ω/, person.review);
  await person.sees('Discard my edits frees them', person.review);
  await person.click('Discard my edits');
  await person.click('Edit manually');
  await keyboard.press('Control+Home');
  await keyboard.insertText('Déjà: ');
  await person.click('Set aside');
  await person.page.reload();
  expect((await person.finish())[0]).toContain('+Déjà: Le thé');
  await person.findsOnDisk({ 'menu.txt': `Déjà: ${text.replace('1', '2')}` }, { encoding: 'latin1' });
});

test('comments on lines send the draft back for another go', async ({ person }) => {
  await person.open(files);
  await person.send([edit('a.txt', 'line 1\n', 'new\nline 1\n'), shout(3)], [edit('a.txt', 'LINE 3', 'Line 3')]);
  await person.review.getByRole('button', { name: 'line 4' }).click();
  await person.click('Comment');
  await person.review.getByRole('textbox', { name: 'Comment on line 4' }).fill('Only one capital');
  await person.page.keyboard.press('Escape');
  await person.review.getByRole('checkbox', { name: 'Change 1' }).press('Space');
  await person.button('Remove the comment on line 3').waitFor();
  await person.button('line 3', person.review).waitFor();
  await person.findsItAccessible('review-comment');
  await person.click('Send back with 1 comment');
  await person.finish();
  expect(person.sent).toContain('a.txt:3: LINE 3\\n> Only one capital');
  await person.findsOnDisk({ ...files, 'a.txt': TEXT.replace('line 3\n', 'Line 3\n') });
});

test('a kept draft follows the disk, outlives its turn, and is not lost to one conflict', async ({ person }) => {
  await person.open(files);
  await person.send([shout(3)], [shout(3, 'b.txt')], [read('a.txt')]);
  await person.review.waitFor();
  person.writes({ 'a.txt': loud(TEXT, 30) });
  await person.click('Keep drafting');
  await person.dialog('Review changes to 2 files').waitFor();
  expect(person.model.results.at(-1)).toMatch(/LINE 3$.*LINE 30$/ms);
  await person.click('Keep drafting');
  await person.button('Stop').waitFor({ state: 'hidden' });
  await person.page.reload();
  await person.click('Open review');
  await person.review.waitFor();
  const mine = TEXT.replace('line 3\n', 'mine\n');
  person.writes({ 'b.txt': mine });
  await person.click(/^Approve all/);
  await person.sees('The drafted change to b.txt was dropped');
  await person.click('Open review');
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': loud(TEXT, 3, 30), 'b.txt': mine });
});

test('a message sent while a kept draft is set aside adds to it, and one review covers both', async ({ person }) => {
  await person.open(files);
  await person.choose('Review', 'At the end');
  await person.send([shout(3)]);
  await person.click('Keep drafting');
  await person.button('Stop').waitFor({ state: 'hidden' });
  await person.click('Open review');
  await person.click('Set aside');
  await person.turn([shout(3, 'b.txt')]);
  await person.findsOnDisk({ 'a.txt': loud(TEXT, 3), 'b.txt': loud(TEXT, 3) });
});

test('Keep drafting keeps what was unticked out of the draft, and a double-click decides one file', async ({
  person,
}) => {
  await person.open({ ...files, 'c.txt': 'c\n' });
  await person.send([shout(3), shout(30), shout(3, 'b.txt'), ['delete_file', { path: 'c.txt' }]]);
  await person.review.getByRole('checkbox', { name: 'Change 2' }).uncheck();
  await person.review.getByRole('checkbox', { name: 'Include c.txt' }).uncheck();
  await person.click('Keep drafting');
  await person.dialog('Review changes to 2 files').waitFor();
  expect(person.sent).toContain('c.txt are no longer in the draft');
  await person.button('Approve').dblclick({ delay: 100 });
  await expect(person.button('Approve')).toBeEnabled();
  await person.click('Reject');
  await person.findsOnDisk({ ...files, 'a.txt': loud(TEXT, 3), 'c.txt': 'c\n' });
});

test('a message that waits behind a review survives a reload', async ({ person }) => {
  await person.open(files);
  await person.send([shout(3)]);
  await person.click('Set aside');
  await person.message.fill('And mind line 9');
  await person.click('Send');
  await person.sees('Waits for your review: And mind line 9');
  await person.click('your review');
  await person.review.waitFor();
  await person.page.reload();
  await person.finish();
  expect(person.sent).toContain('And mind line 9');
});

test('what a diff would not make plain is spelled out', async ({ person }) => {
  const icon = fs.readFileSync(new URL('../public/icon-192.png', import.meta.url));
  await person.open({ 'a.png': icon, 'run.sh': '#!/bin/sh\n', 'pad.txt': 'a b\n' });
  await person.send([
    ['move_file', { from: 'a.png', to: 'img/a.png' }],
    ['move_file', { from: 'run.sh', to: 'bin/run.sh' }],
    write('.github/workflows/ci.yml', 'on: push\n'),
    write('auth.js', 'const role = "user\u202e";\n'),
    edit('pad.txt', 'a b', 'a  b'),
  ]);
  for (const caution of [
    /your CI runs/,
    /bidirectional.*U\+202E/,
    /loses its executable bit.*run: chmod \+x \S/,
    /Only whitespace/,
  ]) {
    await person.sees(caution, person.review);
  }
  await person.review.getByRole('button', { name: /Moved img/ }).click();
  await expect(person.review.getByRole('img', { name: 'After the change' })).toHaveJSProperty('naturalWidth', 192);
  await person.findsItAccessible('review-image');
  await person.finish();
  expect(fs.readFileSync(`${person.dir}/img/a.png`)).toEqual(icon);
});

test('a diff that removes 40,000 lines draws only those in view, also in a narrow window', async ({ person }) => {
  const drawn = person.review.locator('.view-line');
  await person.page.setViewportSize({ width: 700, height: 900 });
  await person.open({ 'gone.txt': lines(40_000), 'short.txt': lines(40_000) });
  await person.send([['delete_file', { path: 'gone.txt' }], shell('echo end > short.txt')]);
  for (const shown of ['line 9', /^end$/]) {
    await person.sees(shown, person.review.locator('.modified'));
    await person.review.locator('.line-delete').first().waitFor();
    expect(await drawn.count()).toBeLessThan(200);
    await person.click('Approve', person.review);
  }
  await person.findsOnDisk({ 'short.txt': 'end\n' });
});

test('History undoes any approval or a whole turn, and never overwrites later work', async ({ person }) => {
  await person.open(files);
  await person.turn([shout(3)], [shout(20), shout(20, 'b.txt')]);
  await person.turn([shout(35)]);
  const history = await person.openPanel('History');
  await person.findsItAccessible('history');
  await person.click('Undo turn', history);
  await person.findsOnDisk({ ...files, 'a.txt': loud(TEXT, 35) });

  const mine = TEXT.replace('line 20\n', 'mine\n');
  person.writes({ 'b.txt': mine });
  await person.click('Redo: Shout line 20', history);
  await person.sees('b.txt', person.dialog('Redo changed nothing'));
  await person.findsItAccessible('undo-conflict');
  await person.findsOnDisk({ 'a.txt': loud(TEXT, 35), 'b.txt': mine });
  await person.click('Redo the other files');
  await person.findsOnDisk({ 'a.txt': loud(TEXT, 20, 35), 'b.txt': mine });

  await person.button('Undo: Shout line 35', history).dblclick({ delay: 150 });
  await person.click('Redo: Shout line 3', history);
  await person.findsOnDisk({ 'a.txt': loud(TEXT, 3, 20), 'b.txt': mine });
});

test('undo touches nothing when the earlier content is gone', async ({ person }) => {
  await person.open(files);
  await person.turn([shout(3), write('new.txt', 'new\n')]);
  await person.page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const blobs = await done(indexedDB.open('lathe-blobs'));
    await done(blobs.transaction('blobs', 'readwrite').objectStore('blobs').clear());
  });
  await person.click('Undo');
  await person.sees("no longer in the browser's storage");
  await person.findsOnDisk({ ...files, 'a.txt': loud(TEXT, 3), 'new.txt': 'new\n' });
});

test('one read-only file keeps all the others from being written', async ({ person }) => {
  await person.open({ 'a.txt': TEXT, 'locked.txt': { bytes: TEXT, mode: 0o444 } });
  const results = await person.turn([shout(3), shout(3, 'locked.txt'), write('new/c.txt', 'c\n')]);
  for (const result of results) expect(result).toMatch(/Nothing was written.*locked\.txt is read-only/);
  await person.findsOnDisk({ 'a.txt': TEXT, 'locked.txt': TEXT }, { folders: true });
});

test('a deleted folder that holds a symbolic link stays, with the link alone', async ({ person }) => {
  await person.open({ 'old/a.txt': 'a\n', 'keep.txt': 'k\n' });
  fs.symlinkSync('../keep.txt', `${person.dir}/old/link`);
  expect((await person.turn([['delete_file', { path: 'old', recursive: true }]]))[0]).toContain('Applied');
  expect(fs.readdirSync(`${person.dir}/old`)).toEqual(['link']);
});

test('a thousand files are reviewed, and a tab that closes while writing them leaves all or none', async ({
  person,
}) => {
  const names = Array.from({ length: 1000 }, (_, at) => `f${at % 10}/${at}.txt`);
  const holding = (text) => Object.fromEntries(names.map((name) => [name, text]));
  await person.open(holding('old\n'));
  await person.send(names.map((name) => edit(name, 'old', 'new')));
  await person.button('Approve all (1,000)').click({ timeout: 150_000 });
  await expect.poll(() => fs.readFileSync(`${person.dir}/f0/0.txt`, 'utf8'), { intervals: [5] }).toBe('new\n');
  const context = person.page.context();
  await person.page.close();
  fs.writeFileSync(`${person.dir}/f0/0.txt.crswap`, 'as a killed browser leaves it');
  person.page = await context.newPage();
  await person.page.goto(person.site.url);
  await person.sees('files were put back');
  await person.findsOnDisk(holding('old\n'));
  await person.review.waitFor();
});

test('a secret is read only with a yes, and stays secret when it is moved', async ({ person }) => {
  await person.open({ '.env': 'TOKEN=made-up\n' });
  await person.turn([['move_file', { from: '.env', to: 'notes.txt' }]]);
  await person.page.reload();
  await person.send([read('notes.txt')]);
  await person.dialog('Allow reading notes.txt?').waitFor();
  await person.findsItAccessible('allow');
  await person.finish({ allow: false });
  expect(person.sent).not.toContain('made-up');

  await person.send([read('notes.txt')]);
  await person.click('Always allow');
  expect((await person.finish())[0]).toContain('made-up');
  await person.click('Revoke secret notes.txt', await person.openSettings('Permissions'));
  await person.page.keyboard.press('Escape');
  await person.send([read('notes.txt')]);
  await person.allow.waitFor();
});
