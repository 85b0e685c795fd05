import { expect, test, write } from './support/app.js';

const CART = `type Item = { name: string; cents: number };
function total(items: Item[]) {
  let sum = 0;
  for (const item of items) {
    sum += item.cents;
  }
  return sum;
}
const cart = [{ name: 'tea', cents: 250 }, { name: '<b>jam</b>', cents: 400 }];
console.log('total', total(cart));
`;

const one = (name, input = {}) => [[name, input]];

test('the person takes over from the model, looks around, and hands the run back', async ({ person }) => {
  await person.open({ 'cart.ts': CART });
  await person.turn(
    one('debug_set_breakpoint', { file: 'cart.ts', line: 5, condition: 'sum > 0' }),
    one('debug_start', { program: 'cart.ts' }),
  );
  const panel = await person.openPanel('Debugger');
  await person.sees('Paused at a breakpoint: cart.ts:5', panel);
  await person.click(/^item /, panel);
  await expect(person.button('name "<b>jam</b>"', panel)).toBeVisible();

  await person.click('Step over', panel);
  await expect(person.button('sum 650', panel)).toBeVisible();
  await expect(person.page.locator('.debug-line')).toBeVisible();
  await panel.getByRole('textbox', { name: 'Expression' }).fill('sum = 7');
  await person.page.keyboard.press('Enter');
  await expect(person.button('sum 7', panel)).toBeVisible();
  await person.findsItAccessible('debugger');

  const [refused] = await person.turn(one('debug_step', { action: 'continue' }));
  expect(refused).toContain('taken over');
  await person.click('Hand to the model', panel);
  const [ended] = await person.turn(one('debug_step', { action: 'continue' }));
  expect(ended).toContain('total 7');
});

test('the person sets a breakpoint in the gutter, runs the open file, and reviews what it wrote', async ({
  person,
}) => {
  const source =
    "import sys\nfor n in range(5):\n    last = n\nopen('out.txt', 'w').write(sys.argv[1])\nwhile True: pass\n";
  const { page } = person;
  await person.open({ 'a.py': source });
  await page
    .getByRole('row', { name: 'a.py' })
    .or(page.getByRole('treeitem', { name: 'a.py' }))
    .click();
  const number = await page.locator('.line-numbers', { hasText: /^3$/ }).boundingBox();
  await page.mouse.click(number.x - 8, number.y + 10);
  const panel = await person.openPanel('Debugger');
  await panel.getByRole('textbox', { name: 'Condition for a.py:3' }).fill('n == 3');
  await panel.getByRole('textbox', { name: 'Arguments' }).fill('"two words"');
  await expect(page.locator('.debug-mark.conditional')).toBeVisible();
  await person.findsItAccessible('debugger-idle');

  await person.click('Debug a.py', panel);
  await expect(person.button('last 2', panel)).toBeVisible({ timeout: 120_000 });
  await page.keyboard.press('F8');
  await expect(person.button('Step over', panel)).toHaveAttribute('aria-disabled', 'true');
  await person.findsItAccessible('debugger-running');
  await person.click('Pause', panel);
  await person.sees('Paused on request: a.py:5', panel);
  await person.findsOnDisk({ 'a.py': source });
  await person.click('End the run', panel);
  await person.click('Set aside', person.review);
  await person.click('Review it', panel);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.py': source, 'out.txt': 'two words' });

  await page.locator('.view-line').first().click();
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('textbox', { name: 'Condition for a.py:4' })).toHaveValue('n == 3');
});

test('rejecting the change that a run started from cancels it', async ({ person }) => {
  await person.open({});
  const program = "require('fs').writeFileSync('out.txt', 'x');\ndebugger;\n";
  await person.send([write('a.js', program), ['debug_start', { program: 'a.js' }]], one('get_call_stack'));
  expect((await person.finish({ approve: false })).at(-1)).toContain('the person rejected');
  await person.findsOnDisk({});
});

test('a failed assertion leaves room for the stack and the variables, and Restart runs it again', async ({
  person,
}) => {
  const program = `const assert = require('assert');
function check(a, b, c, d) {
  assert.deepStrictEqual({ a, b, c, d }, { a: 2, b: 3, c: 4, d: 5 });
}
check(Number(process.argv[2]), 2, 3, 4);
`;
  await person.open({ 'a.js': program });
  await person.page.getByRole('treeitem', { name: 'a.js' }).click();
  const panel = await person.openPanel('Debugger');
  await panel.getByRole('textbox', { name: 'Arguments' }).fill('7');
  await person.click('Debug a.js', panel);
  await person.sees('Paused on an error', panel);
  await expect(person.button('d 4', panel)).toBeInViewport({ ratio: 1 });
  person.writes({ 'a.js': program.replace('2, 3, 4)', '2, 3, 9)') });
  await person.click('Restart', panel);
  await person.button('d 9', panel).waitFor();
  await person.button('a 7', panel).waitFor();
});
