// The terminal in the real browser: its limits, its panel, and that it works with the network gone.
import { listen, serveFiles } from '../bin/server.js';
import { edit, expect, shell, test } from './support/app.js';

const project = {
  'price.py': 'def gross(net):\n    return net\n',
  'test_price.py': 'from price import gross\n\ndef test_gross():\n    assert gross(100) == 120\n',
  'package.json': '{"scripts":{"hello":"node -p 6*7"}}',
};

test('the shell, Node and pytest work offline once they have been used, and the review says how the tests did', async ({
  person,
}) => {
  await person.open(project);
  const [failed] = await person.turn([shell('npm run hello && pytest -q')]);
  expect(failed).toMatch(/^42$.*1 failed.*exit code 1$/ms);

  person.site.online = false;
  await person.page.reload();
  await person.send([
    edit('price.py', 'return net', 'return net * 1.2'),
    shell('npm run hello && pytest -q | tail -1'),
  ]);
  await person.review.waitFor({ timeout: 120_000 });
  await person.sees('Tests passed on this draft: pytest -q', person.review);
  expect((await person.finish())[1]).toMatch(/^42$.*1 passed/ms);
  await person.findsOnDisk({ ...project, 'price.py': 'def gross(net):\n    return net * 1.2\n' });
});

test('a line that never ends is stopped with its output, its writes are dropped, and the shell lives on', async ({
  person,
}) => {
  await person.open({ 'latin.txt': Buffer.from('caf\xe9\n', 'latin1') });
  const [, endless, after] = await person.turn([
    shell('export A=kept'),
    shell(`echo early | tee lost.txt; echo ${'a'.repeat(60)}! | grep -P '^(a+)+$'`, { timeout: 2 }),
    shell('sed -i s/caf/th/ latin.txt; echo $A; echo x | gzip | gunzip | base64'),
  ]);
  expect(JSON.parse(endless)).toMatchObject({ error: { type: 'timeout' }, output: 'early\n' });
  expect(after).toContain('kept\neAo=\n');
  await person.findsOnDisk({ 'latin.txt': 'th\xe9\n' }, { encoding: 'latin1' });
});

test("the person's terminal has completion, history and Ctrl+C, and its changes go through review", async ({
  person,
}) => {
  await person.open({ 'my notes.txt': 'remember the milk\n' });
  const panel = await person.openPanel('Terminal');
  const screen = panel.locator('.xterm-rows');
  const { keyboard } = person.page;
  await expect(screen).toContainText('/project $');

  await keyboard.type('cat my');
  await keyboard.press('Tab');
  await expect(screen).toContainText('cat my\\ notes.txt');
  await keyboard.press('Enter');
  await expect(screen).toContainText(/remember the milk\s*\/project \$/);

  await keyboard.type('echo going | tr g G; while :; do sleep 1; done\n');
  await expect(screen).toContainText('GoinG');
  await keyboard.press('Control+C'); // As with Caps Lock on.
  await expect(screen).toContainText(/Stopped by the user.*\/project \$/);

  await keyboard.press('ArrowUp');
  await keyboard.press('ArrowUp');
  await keyboard.type('> copy.txt\n');
  await person.review.waitFor();
  await person.findsOnDisk({ 'my notes.txt': 'remember the milk\n' });
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'my notes.txt': 'remember the milk\n', 'copy.txt': 'remember the milk\n' });
  await expect(screen).toContainText('[Changes applied]');

  const { x, y, height } = await screen.locator('> div').filter({ hasText: 'remember the milk' }).boundingBox();
  await person.page.mouse.dblclick(x + 10, y + height / 2);
  const [selection] = await person.turn([
    ['get_terminal_selection', {}],
    shell('ls'),
    shell('echo busy; sleep 600', { isBackground: true }),
  ]);
  expect(selection).toBe('remember');
  await person.findsItAccessible('terminal');

  await panel.getByRole('tab', { name: 'Agent' }).click();
  await expect(screen).toContainText(/\$ ls\s*copy\.txt/);
  await panel.getByRole('tab', { name: /sleep 600/ }).click();
  await expect(screen).toContainText('busy');
  await person.click('End the command', panel);
  await expect(screen).toContainText('Stopped by the user');
});

test("a background command's writes reach review when it ends", async ({ person }) => {
  await person.open({ 'a.txt': 'a\n' });
  await person.turn([shell('until [ -e go ]; do sleep 0.1; done; cp a.txt b.txt', { isBackground: true })]);
  person.writes({ go: '' });
  await person.sees(/Background command/, person.review);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'a.txt': 'a\n', 'b.txt': 'a\n', go: '' });
});

test('a first visit that could not wait for its isolation tells the person how to get it', async ({ person }) => {
  const { page, site } = person;
  const slowHost = await listen((request, response) => {
    if (!request.url.endsWith('/service-worker.js')) serveFiles(site.root, request, response);
  });
  try {
    person.site = { url: `http://localhost:${slowHost.port}/` };
    await page.clock.install();
    const opened = person.open();
    await expect(async () => {
      await page.clock.fastForward(20_000);
      await expect(person.message).toBeVisible({ timeout: 200 });
    }).toPass();
    await opened;
    await person.turn([shell('node -p 1')]);
    await person.sees('Programs cannot run until Lathe is reloaded', page.getByLabel('Notifications'));
  } finally {
    slowHost.close();
  }
});

test('what the person always allows in their own terminal, the model must still ask for', async ({ person }) => {
  await person.open({ '.env': 'TOKEN=made-up-4711\n' });
  const panel = await person.openPanel('Terminal');
  await person.sees('/project $', panel);
  await person.page.keyboard.type('cp .env copy.txt; cat .env\n');
  await person.click('Always allow', person.allow);
  await person.click('Approve', person.review);
  await person.sees('[Changes applied]', panel);
  await person.send([shell('cat .env copy.txt'), ['get_terminal_output', { id: 'user-1' }]]);
  expect((await person.finish({ allow: false }))[1]).toContain('TOKEN=[withheld');
  expect(person.sent).not.toContain('made-up');
  const settings = await person.openSettings('Permissions');
  await person.sees('Reading .env, for your own commands only', settings);
  await person.button('Not secret: copy.txt', settings).scrollIntoViewIfNeeded();
  await person.findsItAccessible('permissions');
  await person.click('Not secret: copy.txt', settings);
  await person.click('Close', settings);
  await person.send([shell('wc -l copy.txt')]);
  expect((await person.finish({ allow: false }))[0]).toContain('1 copy.txt');
});
