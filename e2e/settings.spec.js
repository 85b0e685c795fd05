// Settings lose nothing that was typed, ask before they erase, and say what is wrong with a key.
import fs from 'node:fs';
import { listen } from '../bin/server.js';
import { expect, test } from './support/app.js';
import { offerFolder } from './support/browser.js';

test('a form outlasts a change of section, a refused key is named, and removing asks first', async ({ person }) => {
  let validKey = 'first-key';
  const host = await listen((request, response) => {
    const isKnown = request.method === 'OPTIONS' || request.headers.authorization === `Bearer ${validKey}`;
    const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
    response.writeHead(isKnown ? 200 : 401, { ...headers, 'content-type': 'application/json' });
    response.end(JSON.stringify(isKnown ? { data: [{ id: 'keyed' }] } : { error: { message: 'Wrong key' } }));
  });
  const name = `localhost:${host.port}`;
  await person.open({});
  const settings = await person.openSettings('Models');
  await person.click('Add a server');
  await person.choose('Kind', 'OpenAI-compatible');
  await settings.getByLabel('Address').fill(`http://${name}/v1`);
  await settings.getByRole('tab', { name: 'General' }).click();
  await expect(settings.getByLabel('Address')).toBeHidden();
  await settings.getByRole('tab', { name: 'Models' }).click();
  await settings.getByLabel('API key').fill(validKey);
  await person.click('Add and test');
  await person.choose('Chosen model', 'keyed');

  validKey = 'second-key';
  await person.click(`Test ${name}`);
  await person.click('Forget key');
  await person.click('Cancel', person.dialog(/^Forget the key/));
  await person.click('Close', settings);
  await person.button('The server refuses the key').waitFor();
  await person.click('The server refuses the key');
  await person.click(`Remove ${name}`);
  await person.sees('its key', person.dialog(/^Remove/));
  await person.findsItAccessible('remove-server');
  await person.click('Remove', person.dialog(/^Remove/));
  await expect(settings.getByRole('listitem', { name })).toBeHidden();
  host.close();
});

test('the folder menu lists a folder that another tab has opened since', async ({ person, stage }) => {
  await person.open({});
  const other = await stage.context.newPage();
  await other.goto(person.site.url);
  fs.mkdirSync(`${person.dir}-two`);
  offerFolder(other, `${person.dir}-two`);
  await person.click('Open folder', other);
  await person.click('shop-two', other);
  await other.getByRole('menuitem', { name: 'shop', exact: true }).waitFor();
  await other.close();
  await person.click('shop');
  await person.page.getByRole('menuitem', { name: 'shop-two' }).waitFor();
});
