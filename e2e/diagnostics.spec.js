// Diagnostics in the real browser: after an edit, in the review, in the Problems panel and in the editor.
import { edit, expect, test } from './support/app.js';

const shop = {
  'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "lib": ["es2022"] } }',
  'src/price.ts': 'export const price = (n: number) => n;\n',
  'src/cart.ts': "import { price } from './price';\nexport const total = price(3);\n",
  'src/page.ts': "import { total } from './cart';\nexport const shown: number = total;\n",
};

test('an edit is told what it broke, and the review links to each problem, folded or in another file', async ({
  person,
}) => {
  const far = `export const rate = 1;\n${'// filler\n'.repeat(120)}export const half: number = rate;\n`;
  await person.open({ ...shop, 'src/rate.ts': far });
  await person.send(
    [['get_diagnostics', {}]],
    [edit('src/price.ts', '=> n;', '=> String(m);'), edit('src/rate.ts', '= 1;', "= '1';")],
  );
  await person.click('src/rate.ts:122', person.review);
  await expect(person.review.locator('.editor.modified').getByText('half')).toBeInViewport();
  await expect(person.review.locator('.spot-line')).toBeVisible();
  await person.click('src/page.ts:2', person.review);
  await person.sees('shown', person.page.locator('.text-editor'));
  await person.click('Open review');
  const [clean, edited] = await person.finish();
  expect(clean).toMatch(/^No problems/);
  expect(edited).toContain("src/price.ts:1:44 error TS2304 Cannot find name 'm'.");
});

test('a card shows the new errors of its change, and each of two like problems gets its own fix', async ({
  person,
}) => {
  const twice = 'export const f = (a: number, b: number) => [a.toFixd(), b.toFixd()];\n';
  await person.open({ ...shop, 'src/twice.ts': twice });
  await (await person.openSettings('General')).getByRole('checkbox', { name: /^Review small changes/ }).check();
  await person.page.keyboard.press('Escape');
  await person.send([edit('src/price.ts', '=> n;', '=> String(n);')]);
  const card = person.page.getByRole('article');
  await person.sees('src/page.ts:2', card);
  await person.findsItAccessible('card-problems');
  await person.click('Reject', card);

  const panel = await person.openPanel('Problems');
  await person.click('Quick fixes', panel.getByRole('row', { name: /twice\.ts/ }).last());
  await person.page.getByRole('menuitem', { name: /toFixed/ }).click();
  await person.click('Approve', person.review);
  await person.findsOnDisk({ ...shop, 'src/twice.ts': twice.replace('b.toFixd', 'b.toFixed') });
});

test('the Problems panel follows the disk, and a quick fix from it is reviewed', async ({ person }) => {
  const files = { ...shop, 'src/use.ts': 'export const one = price(1);\n', 'a.py': 'import os\n', 'a.md': '' };
  await person.open(files);
  const panel = await person.openPanel('Problems');
  await person.sees('1 error, 1 warning in 6 checked files · 1 file not checked', panel);
  person.writes({ 'a.yaml': 'a: b: c\n' });
  await person.sees('a.yaml:1:4', panel);
  await person.findsItAccessible('problems');

  await person.click('Quick fixes', panel.getByRole('row', { name: /use\.ts/ }));
  await person.page.getByRole('menuitem', { name: 'Add import from "./price"' }).click();
  await person.click('Approve', person.review);
  await person.sees('1 error, 1 warning in 7 checked files', panel);
  await panel.getByRole('textbox', { name: 'Filter problems' }).fill('use.ts');
  await person.sees('No problem matches', panel);
});

test('the editor marks problems in unsaved text, and fixes them there', async ({ person }) => {
  const files = { ...shop, 'src/use.ts': 'export const one = price(1);\n' };
  await person.open(files);
  await (await person.openPanel('Problems')).getByRole('row', { name: /use\.ts/ }).click();
  const { page } = person;
  const marks = page.locator('.squiggly-error');
  await expect(marks).toHaveCount(1);
  await page.locator('.view-line').getByText('price').dblclick();
  await page.keyboard.press('ControlOrMeta+.');
  await person.sees('Add import from "./price"');
  await page.keyboard.press('Enter');
  await expect(marks).toHaveCount(0);
  await person.findsOnDisk(files);
});
