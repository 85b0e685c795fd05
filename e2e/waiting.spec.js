// What waits for a review that was set aside says so, and does nothing behind the person's back.
import { git, init } from '../src/testing/git.js';
import { expect, test } from './support/app.js';

test('the Git panel waits visibly, discards a new file, offers remote branches, and drops a stale error', async ({
  person,
}) => {
  init(person.dir, { 'a.txt': 'a\n' });
  git(person.dir, 'update-ref', 'refs/remotes/origin/topic', 'HEAD');
  git(person.dir, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  await person.open({ 'new.txt': 'n\n', 'a.txt': 'b\n' });
  const panel = await person.openPanel('Git');
  await person.click('Discard changes to a.txt', panel);
  await person.click('Set aside', person.review);
  await person.sees('“Discard changes” waits', panel);
  await expect(person.button('Stage new.txt', panel)).toBeDisabled();
  await person.findsItAccessible('git-waiting');
  await person.click('Cancel it', panel);
  await person.click('Discard changes to new.txt', panel);
  await person.click('Set aside', person.review);
  await person.click('Review it', panel);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': 'b\n' });

  await person.click('Branch main', panel);
  await expect(person.page.getByRole('menuitem')).toHaveText(['New branch…', 'main', 'origin/topic']);
  await person.page.getByRole('menuitem', { name: 'origin/topic' }).hover();
  await expect(person.page.getByRole('menuitem', { name: 'origin/topic' })).toHaveCSS('box-shadow', /inset/);
  await person.page.getByRole('menuitem', { name: 'origin/topic' }).click();
  await person.click('Branch topic', panel);
  await person.page.getByRole('menuitem', { name: 'New branch…' }).click();
  await panel.getByLabel('Name of the new branch').fill('main');
  await person.click('Create branch', panel);
  await person.sees('already exists', panel);
  git(person.dir, 'branch', '-D', 'main');
  await expect(panel.getByRole('alert')).toBeHidden();
});

test('the terminal takes more lines, inserted text and history, and no keys while its review is aside', async ({
  person,
}) => {
  await person.open({ 'my notes.txt': 'milk\n' });
  const panel = await person.openPanel('Terminal');
  const screen = panel.locator('.xterm-rows');
  const { keyboard } = person.page;
  await expect(screen).toContainText('/project $');
  await keyboard.type('cat > a.txt <<EOF\nOne ');
  await keyboard.insertText('🎉');
  await expect(screen).toContainText('> One 🎉');
  await keyboard.type('\nEOF\n');
  await person.click('Set aside', person.review);
  await person.sees('takes no keys', panel);
  await screen.click({ force: true });
  await keyboard.type('rm my*\n');
  await person.click('Review it', panel);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'my notes.txt': 'milk\n', 'a.txt': 'One 🎉\n' });
  await expect(screen).toContainText(/Changes applied\]\s*\/project \$\s*$/);

  await screen.click({ force: true });
  await keyboard.type('rm "my n\t');
  await expect(screen).toContainText('rm "my notes.txt"');
  await keyboard.press('Enter');
  await person.click('Set aside', person.review);
  await screen.click({ force: true });
  await keyboard.press('Control+c');
  await expect(screen).toContainText(/Changes not applied\]\s*\/project \$/);
  await keyboard.type('history | grep r[m]\n');
  await expect(screen).toContainText('2  rm "my notes.txt"');
});
