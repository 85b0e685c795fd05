// Several chats at work in one folder.
import fs from 'node:fs';
import { edit, expect, lines, read, shell, test } from './support/app.js';

const TEXT = lines(20);

/** A reply that is held back until `give` is called with it. */
function heldReply() {
  let arrive;
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  return { reply: arrive, arrived, give: async (calls) => (await arrived).calls(calls) };
}

test('a chat in the background opens no dialog, keeps its own shell, and has its conflict sent back', async ({
  person,
}) => {
  await person.open({ 'a.txt': TEXT, 'src/b.txt': 'b\n', '.env': 'KEY=1\n' });
  await person.choose('Review', 'At the end');
  const held = heldReply();
  await person.send([shell('cd src; export WHO=first'), edit('a.txt', 'line 2\n', 'FIRST\n')], held.reply);
  await held.arrived;
  await person.message.fill('Meant for the first');

  await person.click('New chat');
  await expect(person.message).toHaveValue('');
  const slow = heldReply();
  await person.send(slow.reply, [edit('a.txt', 'line 2\n', 'SECOND\n')]);
  await person.sees('answering another chat');
  await slow.give([shell('pwd; echo "[$WHO]"; sed -n 2p a.txt')]);
  expect((await person.finish())[0]).toMatch(/^\/project\n\[\]\nline 2\n/);

  await held.give([read('.env')]);
  await person.button(/is waiting for your answer/).waitFor();
  await person.sees('Waiting for your answer', await person.openPanel('Chats'));
  await expect(person.page.getByRole('dialog')).toHaveCount(0);
  await person.findsItAccessible('chats');
  await person.click(/is waiting for your answer/);
  await person.click('Deny', person.allow);
  await person.click('Set aside', person.review);
  await person.click('New chat');
  await person.page.reload();

  await person.click(/is waiting for review/);
  await person.sees(/Conflict: a\.txt/, person.review);
  await person.findsItAccessible('review-conflict');
  await person.click('Show what changed', person.review);
  await person.sees('SECOND', person.dialog(/^Changed on disk/));
  await person.page.keyboard.press('Escape');
  await person.review.getByLabel('Reason').fill('Keep both');
  person.script([edit('a.txt', 'SECOND\n', 'SECOND, FIRST\n')]);
  await person.click('Send the conflict back');
  await person.sees('SECOND, FIRST', person.review);
  await person.finish();
  await person.findsOnDisk({
    'a.txt': TEXT.replace('line 2\n', 'SECOND, FIRST\n'),
    'src/b.txt': 'b\n',
    '.env': 'KEY=1\n',
  });
  await person.sees('Your note for the model: Keep both');
  await expect(person.message).toHaveValue('Meant for the first');
});

test("a delegate's steps show in its card, and a fork starts from a message", async ({ person }) => {
  await person.open({ 'a.txt': TEXT });
  await person.turn([['delegate', { task: 'Count the lines' }]], [read('a.txt')], 'Twenty.');
  const card = person.page.getByRole('article', { name: 'Delegate: Count the lines' });
  await card.getByRole('article', { name: 'Read a.txt' }).waitFor();
  await person.findsItAccessible('delegate');

  await person.turn();
  await person.page.getByText('Please do task 2.').hover();
  await person.click('Fork from here', person.page.locator('.user-message').last());
  await expect(person.message).toHaveValue('Please do task 2.');
  await person.turn();
  const sent = JSON.stringify(person.model.requests.at(-1));
  expect([sent.includes('Twenty.'), sent.includes('task 2')]).toEqual([true, false]);

  const edited = person.page.getByRole('textbox', { name: 'Edited message' });
  await person.button('Edit and resend').press('Enter');
  await edited.fill('Reworded');
  const held = heldReply();
  await person.send(held.reply);
  await held.arrived;
  await person.click('New chat');
  (await held.arrived).refuse(400, 'No such model.');
  await person.click(/did not finish/);
  await expect(edited).toHaveValue('Reworded');
});

test('a resend has a mentioned image once, and removes nothing when there is no model', async ({ person }) => {
  const { page } = person;
  const resend = async (text) => {
    person.script();
    await person.button('Edit and resend').press('Enter');
    await page.getByRole('textbox', { name: 'Edited message' }).fill(text);
    await person.click('Send again');
  };
  const images = page.locator('.user-message img');
  await person.open({ 'icon.png': fs.readFileSync(new URL('../public/icon-192.png', import.meta.url)) });
  person.script();
  await person.message.fill('Look at @icon.png please');
  await person.click('Send');
  await person.finish();
  await resend('Again @icon.png please');
  await person.finish();
  await expect(images).toHaveCount(1);
  await resend('Never mind');
  await person.finish();
  await expect(images).toHaveCount(0);

  await page.route(/:(1234|11434)\//, (route) => route.abort());
  await resend('Lost');
  await page.getByRole('complementary', { name: 'Notifications' }).getByRole('alert').waitFor();
  await person.sees('End of turn 3.');
  await expect(page.getByRole('textbox', { name: 'Edited message' })).toHaveValue('Lost');
});

test('a long chat stays at its end while old messages leave the list', async ({ person }) => {
  await person.open();
  for (let turns = 0; turns < 26; turns++) await person.turn();
  await expect(person.page.getByRole('region', { name: 'Conversation' }).getByText('End of turn 26.')).toBeInViewport();
  await expect(person.button('Go to the latest')).toBeHidden();
});
