// Documents, images in Markdown, and files whose encoding is guessed wrongly, with the real libraries in the browser.
import fs from 'node:fs';
import { edit, expect, read, test } from './support/app.js';
import { excel, pdf, word } from './support/documents.js';

const COMPOUND_FILE = Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0, 0, 0]);

test('documents are read, searched, attached and shown, or refused with the reason', async ({ person }) => {
  const files = {
    'terms.pdf': pdf('Returns are taken for 28 days.'),
    'spec.docx': word('Returns need an order_id.', [
      ['Field', 'Type'],
      ['total', 'cents'],
    ]),
    'prices.xlsx': excel('Fees', [['Returns', 0.1 + 0.2]]),
    'scan.pdf': pdf(''),
    'japanese.pdf': pdf('', { japanese: true }),
    'mixed.pdf': pdf('API', { japanese: true }),
    'locked.pdf': pdf('Hidden', { locked: true }),
    'locked.docx': Buffer.concat([COMPOUND_FILE, Buffer.from('EncryptedPackage', 'utf16le')]),
    'old.xls': COMPOUND_FILE,
    'cut.docx': word('Lost').subarray(0, 90),
    'plain.doc': 'Only text\n',
  };
  await person.open(files);
  const calls = [...Object.keys(files).map((name) => read(name)), edit('spec.docx', 'need', 'want')];
  const results = await person.turn(calls, [['grep', { pattern: 'Returns' }]], [['search_vault', { query: 'cents' }]]);
  const expected = [
    /1: \[Page 1\]\n2: Returns are taken for 28 days\./,
    /order_id\..*\| total \| cents \|/s,
    /\[Sheet Fees\]\n2: Returns\t0\.3$/,
    /as in a scan/,
    /only Chinese, Japanese or Korean text/,
    /Left out: Chinese.*API/s,
    /locked with a password/,
    /locked with a password/,
    /Save it as \.xlsx/,
    /is damaged/,
    /Only text/,
    /read-only/,
    /unreadable: cut\.docx.*prices\.xlsx:2:Returns.*spec\.docx:1:Returns.*terms\.pdf:2:Returns/s,
    /spec\.docx.*total \| cents/s,
  ];
  expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));

  const attached = { name: 'notes.docx', mimeType: 'application/octet-stream', buffer: word('Ship on Fridays') };
  await person.page.locator('input[type=file]').first().setInputFiles(attached);
  await person.sees('notes.docx, 1 line');
  await person.turn();
  expect(person.sent).toContain('Ship on Fridays');

  await person.openPanel('Files');
  await person.page.getByRole('treeitem', { name: 'spec.docx' }).click();
  await expect(person.page.locator('.text-editor')).toContainText('cents');
  await person.findsItAccessible('document');
});

test("a preview shows the folder's images, and a chosen encoding holds for the model too", async ({ person }) => {
  await person.open({
    'docs/a.md': '[![Logo](../my%20logo.png)](a.md) ![Gone](gone.png) ![Far](https://example.invalid/a.png)\n',
    'my logo.png': fs.readFileSync(new URL('../public/icon-192.png', import.meta.url)),
    'word.txt': Buffer.from([0xe4, 0xe0, 10]),
  });
  const { page } = person;
  await person.openPanel('Files');
  await page.getByRole('treeitem', { name: 'docs' }).click();
  await page.getByRole('treeitem', { name: 'a.md' }).click();
  await person.click('Preview', page.locator('.file-bar'));
  await expect(page.getByRole('img', { name: 'Logo' })).toHaveJSProperty('naturalWidth', 192);
  await expect(page.getByRole('article')).toContainText('Image: Gone Image: Far');
  await person.findsItAccessible('markdown-images');

  await page.getByRole('treeitem', { name: 'word.txt' }).click();
  await expect(page.locator('.text-editor')).toContainText('äà');
  await person.click(/Reopen with encoding/);
  await person.findsItAccessible('reopen-with-encoding');
  await page.getByRole('menuitem', { name: /Windows-1251/ }).click();
  await expect(page.locator('.text-editor')).toContainText('да');
  await page.reload();
  await person.send([read('word.txt'), edit('word.txt', 'да', 'да, нет')]);
  await person.sees('нет', person.review);
  expect((await person.finish())[0]).toContain('1: да');
  expect(fs.readFileSync(`${person.dir}/word.txt`, 'latin1')).toBe('\xe4\xe0, \xed\xe5\xf2\n');
});
