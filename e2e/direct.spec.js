// The direct way of working: Lathe finds and checks, and the model only writes files.
import { SHOP } from '../eval/projects/shop.js';
import { expect, test } from './support/app.js';
import { setToolCalls } from './support/model-settings.js';

const fenced = (path, text) => `${path}\n\`\`\`js\n${text}\`\`\``;
const lastAsked = ({ model }) => model.requests.at(-1).messages.at(-1).content;

async function ask(person, request, ...replies) {
  person.script(...replies);
  await person.message.fill(request);
  await person.click('Send');
}

async function openDirect(person, files) {
  await person.open(files);
  await setToolCalls(person, 'Direct, without tools');
}

test('a fault behind a failing test is found, handed back until it is mended, reviewed once and undone', async ({
  person,
}) => {
  const path = 'src/checkout/subtotal.js';
  const withSign = (sign) => SHOP[path].replace('cents *', `cents ${sign}`);
  const before = { ...SHOP, [path]: withSign('+').replaceAll('\n', '\r\n') };
  await openDirect(person, before);
  await ask(person, 'The tests fail. Fix that.', ...['* (', '-', '*'].map((sign) => fenced(path, withSign(sign))));
  await person.sees('Tests passed on this draft', person.review);
  const asked = person.model.requests.map(({ messages, tools }) => tools ?? messages.at(-1).content);
  expect(asked).toEqual([
    expect.stringMatching(/total\.test\.js \(read only\).*cents \+ line.*The tests fail:/s),
    expect.stringContaining(`mend this:\n${path}:2`),
    expect.stringMatching(/cents - line.*The tests fail:/s),
  ]);
  await person.findsOnDisk(before);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ ...SHOP, [path]: SHOP[path].replaceAll('\n', '\r\n') });
  await person.findsItAccessible('direct');
  await ask(person, 'Run the tests and fix what fails');
  await person.sees('The tests pass, so there is nothing to fix.');
  await person.click('Undo');
  await person.findsOnDisk(before);
});

test('the model can ask for a file, a question changes nothing, and a model that fails is not asked for ever', async ({
  person,
}) => {
  const files = { ...SHOP, 'src/checkout/AGENTS.md': 'Money is in cents.\n' };
  await openDirect(person, files);
  await ask(
    person,
    'What does express delivery cost?',
    'READ src/config.js',
    `Twelve euros:\n${fenced('src/config.js', '')}`,
  );
  await person.sees('Twelve euros');
  expect(lastAsked(person)).toMatch(/src\/config\.js\n.*supportEmail.*src\/checkout\/delivery\.js\n/s);
  await person.button('Stop').waitFor({ state: 'hidden' });

  await ask(person, 'Make it cost 15 euros.');
  await person.sees('It changed no file');
  expect(lastAsked(person)).toMatch(/User: What does express.*if \(express\) return 1200.*Money is in cents/s);
  expect(person.model.requests).toHaveLength(4);
  await person.findsOnDisk(files);
});

test('a file written unseen is shown to the model, which may then leave it alone', async ({ person }) => {
  await openDirect(person, { 'a.txt': 'one\n', 'b.txt': 'mine\n' });
  const guess = `${fenced('a.txt', 'two\n')}\n${fenced('b.txt', 'made up\n')}`;
  await ask(person, 'Change one to two in a.txt, and fix the rest too.', guess, 'Nothing else needs a change.');
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': 'two\n', 'b.txt': 'mine\n' });
  expect(lastAsked(person)).toContain('mine');
  await expect(person.page.getByText('did not get this right')).toHaveCount(0);
});

test('a test that fails for another reason is not handed to the model', async ({ person }) => {
  const broken = "require('node:test')('old', () => require('node:assert').equal(require('./b.js').m, 2));\n";
  await openDirect(person, { 'a.js': 'exports.n = 1;\n', 'b.js': 'exports.m = 1;\n', 'old.test.js': broken });
  await ask(person, 'In a.js, make n 2.', fenced('a.js', 'exports.n = 2;\n'));
  await person.sees('Tests failed', person.review);
  await person.click('Approve', person.review);
  await person.sees('The failing tests do not lead to a changed file');
  expect(person.model.requests).toHaveLength(1);
});

test('prose that goes on below the files is not waited for', async ({ person }) => {
  await openDirect(person, { 'a.txt': 'one\n' });
  const endless = (wire) =>
    wire.delta({ content: `${fenced('a.txt', 'two\n')}\n\nHere is why. ${'It is better. '.repeat(9)}` });
  await ask(person, 'Change one to two in a.txt', endless);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': 'two\n' });
  await expect(person.page.getByText('Here is why')).toHaveCount(0);
});

test('after a model with tools says that it cannot reach files, one click tries the direct way', async ({ person }) => {
  await person.open({ 'a.txt': 'one\n' });
  await ask(person, 'Change one to two in a.txt', "I can't access your files.", fenced('a.txt', 'two\n'));
  await person.button('Try the direct way').waitFor();
  await person.findsItAccessible('direct-offer');
  await person.click('Try the direct way');
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': 'two\n' });
  expect(person.model.requests.map(({ tools }) => Boolean(tools))).toEqual([true, false]);
});
