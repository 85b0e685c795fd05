// What the app says is true, and what the person types is kept.
import { edit, expect, lines, shell, test, write } from './support/app.js';

const check = (name, condition) => `require('node:test')('${name}', () => require('node:assert')(${condition}));\n`;

const RATES = `exports.rate = 1;\n${'\n'.repeat(8)}exports.factor = 2;\n`;
const SHOP = {
  'rates.js': RATES,
  'sum.js': "const { rate, factor } = require('./rates.js');\nexports.sum = rate * factor;\n",
  'sum.test.js': check('sums up', "require('./sum.js').sum === 2"),
};

test('the verdict and the counts follow the selection and the disk, and the tests run on it by a click', async ({
  person,
}) => {
  await person.open(SHOP);
  const swapped = RATES.replace('rate = 1', 'rate = 2').replace('factor = 2', 'factor = 1');
  await person.send([write('rates.js', swapped), shell('node --test')]);
  const { review } = person;
  const counts = review.locator('.item-head .counts');
  await person.sees('Tests passed on this draft', review);
  await expect(counts).toHaveText('+2 −2');

  const second = review.getByRole('checkbox', { name: 'Change 2' });
  await second.press('Space');
  await person.sees('but rates.js changed after that run', review);
  await expect(counts).toHaveText('+1 −1');
  await person.click('Run the tests on this selection', review);
  await person.click('Run the tests without this change', review);
  await person.sees(/Tests failed .* on this draft.*\s+Without this change they pass/, review);
  await review.getByText('Output', { exact: true }).click();
  await person.sees('sums up', review);
  await person.findsItAccessible('review-verdict');

  await second.press('Space');
  await person.sees('Tests passed on this draft', review);
  person.writes({ 'sum.js': 'exports.sum = 0;\n' });
  await person.sees('but sum.js changed after that run', review);

  person.writes({ 'rates.js': RATES.replace('rate = 1', 'rate = 3') });
  await person.sees('Conflict: rates.js', review);
  await person.click('Set aside', review);
  await person.message.fill('Second thoughts');
  await person.click('Send');
  await person.click('Withdraw this message');
  await expect(person.message).toHaveValue('Second thoughts');
});

test('unsaved lines mislead neither search nor the debugger, and no dialog takes the keys', async ({ person }) => {
  const { page } = person;
  const source = 'let n = 0;\nn += 1;\nn += 20;\nn += 300;\n';
  const plugin = "export default { name: 'one', description: 'One.', run: () => '1' };\n";
  await person.open({ 'a.js': source, 'b.txt': lines(3) });
  const editor = page.locator('.text-editor');
  await page.getByRole('treeitem', { name: 'a.js' }).click();
  await editor.getByText('300').waitFor();
  await page.keyboard.type('\n\n');

  const search = await person.openPanel('Search');
  await search.getByRole('textbox').first().fill('20;');
  await search.getByRole('treeitem', { name: /20;/ }).click();
  await expect(editor.locator('.active-line-number')).toHaveText('5');
  await page.keyboard.press('F9');
  await person.turn([['debug_start', { program: 'a.js' }]]);
  await person.sees('Paused at a breakpoint: a.js:3');
  const top = async (locator) => (await locator.boundingBox())?.y;
  await expect
    .poll(() => top(page.locator('.debug-line')))
    .toBe(await top(editor.locator('.view-line', { hasText: '20;' })));

  const wire = await new Promise((arrived, fail) => person.send(arrived).catch(fail));
  await person.message.pressSequentially('Then');
  wire.calls([edit('b.txt', 'line 2', 'two')]);
  let typed = 'Then';
  const typesOn = async () => {
    await page.keyboard.type('n');
    typed += 'n';
    return (await page.title()).includes('(1)');
  };
  await expect.poll(typesOn, { intervals: [20] }).toBe(true);
  await page.keyboard.type(' go on', { delay: 30 });
  await person.finish();
  await expect(person.message).toHaveValue(`${typed} go on`);

  person.writes({ '.lathe/tools/one.js': plugin });
  await person.click('Allow', person.allow);
  await page.keyboard.press('Control+p');
  await page.getByLabel('File name').fill('.lathe/tools/one.js');
  await page.keyboard.press('Enter');
  await editor.getByText('One.').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('// saved');
  await page.keyboard.press('Control+s');
  await person.button('Load the changed plugins…').waitFor();
  await page.keyboard.type(' and typed on');
  await person.sees('saved and typed on', editor);
  await person.click('Load the changed plugins…');
  await person.sees('// saved', person.allow);
});

test('a setting holds what was typed in full, or what it held before, and Stop keeps what a card held', async ({
  person,
}) => {
  await person.open();
  await person.send([['ask_to_run', { command: 'make' }]]);
  await person.page.getByRole('textbox', { name: 'Output' }).fill('All built');
  await person.click('Stop');
  await expect(person.message).toHaveValue('All built');
  for (const typed of ['2k', '32x']) {
    const field = (await person.openSettings('Models')).getByLabel('Longest reply');
    await field.selectText();
    await field.pressSequentially(typed);
    await person.page.keyboard.press('Escape');
    await person.turn();
    expect(person.model.requests.at(-1).max_tokens).toBe(2048);
  }
});
