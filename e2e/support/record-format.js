// `node e2e/support/record-format.js` writes the fixture of the current stored format, if there is none yet.
import fs from 'node:fs';
import { edit, read } from '../../src/testing/calls.js';
import { snapshot } from '../../src/testing/disk.js';
import { setStage } from './stage.js';
import { dumpStorage } from './stored.js';

const stage = await setStage();
try {
  const person = await stage.newPerson();
  await person.open({ 'a.txt': 'one\n' });
  await person.openSettings('Permissions');
  await person.choose('Rule for the web set', 'Deny');
  await person.page.keyboard.press('Escape');
  await person.turn([read('a.txt')], [edit('a.txt', 'one', 'two')]);
  await person.choose('Review', 'At the end');
  await person.send([edit('a.txt', 'two', 'three', { description: 'Spell out three' })], 'End of turn 3.');
  await person.review.getByRole('textbox', { name: 'Reason' }).fill('Looks right');
  const stored = await dumpStorage(person);
  const [, format] = stored.databases.lathe.find(([key]) => key === 'format');
  const fixture = JSON.stringify({ files: snapshot(person.dir), ...stored }, null, 1);
  fs.writeFileSync(new URL(`../fixtures/format-${format}.json`, import.meta.url), `${fixture}\n`, { flag: 'wx' });
} finally {
  await stage.close();
}
