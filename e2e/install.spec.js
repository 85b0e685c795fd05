// Getting Lathe and keeping it: the lathe command, updates, and what earlier releases stored.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { listen } from '../bin/server.js';
import { edit, expect, shell, test } from './support/app.js';
import { serveSite } from './support/stage.js';
import { restoreStorage } from './support/stored.js';

const ROOT = path.join(import.meta.dirname, '..');
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const lathe = (...args) => spawnSync('node', [path.join(ROOT, 'bin/lathe.js'), ...args], { encoding: 'utf8' });

const SOURCES = {
  'the file that npm pack makes': (dir) =>
    path.join(dir, npm(ROOT, 'pack', '--pack-destination', dir).trim().split('\n').at(-1)),
  'a git URL': () =>
    `git+${pathToFileURL(ROOT)}#${execFileSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).trim()}`,
};

for (const [source, packageIn] of Object.entries(SOURCES)) {
  test(`installed from ${source}, the lathe command does the main job`, async ({ person, stage }) => {
    test.setTimeout(600_000);
    const dir = fs.mkdtempSync(path.join(stage.scratch, 'install-'));
    fs.writeFileSync(path.join(dir, 'package.json'), '{}');
    npm(dir, 'install', '--prefer-offline', '--no-audit', packageIn(dir));
    const { port, close } = await listen(() => {});
    close();
    const args = ['--port', port, '--no-open', '--native', person.dir];
    const env = { ...process.env, XDG_CACHE_HOME: dir };
    const server = spawn(path.join(dir, 'node_modules/.bin/lathe'), args, { cwd: dir, env });
    try {
      const [printed] = await once(server.stdout, 'data');
      person.site = { url: /http:\S+/.exec(printed)[0] };
      await person.open({ 'a.txt': 'old\n' });
      await person.turn([edit('a.txt', 'old', 'new'), shell('native cp a.txt b.txt')]);
      await person.findsOnDisk({ 'a.txt': 'new\n', 'b.txt': 'new\n' });
    } finally {
      server.kill();
    }
  });
}

test('the command explains itself, a bad flag and a port that is taken', async () => {
  expect(lathe('--help').stdout).toContain('--no-open');
  expect(lathe('--version').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(lathe('--port', 'x')).toMatchObject({ status: 2, stderr: expect.stringContaining('1 to 65535') });
  const taken = await listen(() => {});
  expect(lathe('--port', taken.port)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/in use.*chats and history/s),
  });
  taken.close();
});

test('a first visit to a plain host works, and an update keeps the chat, the history and a waiting review', async ({
  person,
  stage,
}) => {
  const { page } = person;
  const copy = path.join(stage.scratch, 'next-build');
  fs.cpSync(person.site.root, copy, { recursive: true });
  person.site = await serveSite(copy);
  await person.open({ 'a.txt': 'one\n' });
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await person.turn([edit('a.txt', 'one', 'two')]);

  const rewrite = (name, from, to) =>
    fs.writeFileSync(`${copy}/${name}`, fs.readFileSync(`${copy}/${name}`, 'utf8').replace(from, to));
  rewrite('index.html', '<body>', '<body data-build="next">');
  rewrite('service-worker.js', /"revision":"\w+","url":"index.html"/, '"revision":"next","url":"index.html"');
  let release;
  await person.send((wire) => {
    release = () => wire.calls([edit('a.txt', 'two', 'three')]);
  });
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(person.button('Update after this turn')).toBeDisabled();
  await expect.poll(() => release).toBeDefined();
  release();
  await person.click('Set aside');
  await person.click('Update Lathe');
  await expect(page.locator('body')).toHaveAttribute('data-build', 'next');
  await person.finish();
  await person.findsOnDisk({ 'a.txt': 'three\n' });
  await person.click('Undo');
  await person.click('Undo');
  await person.findsOnDisk({ 'a.txt': 'one\n' });

  await person.click('Download everything for offline use', await person.openSettings('Storage'));
  await person.sees('Everything works offline');
  person.site.close();
  await page.reload();
  expect((await person.turn([shell('node -p 6*7')]))[0]).toContain('42');
});

for (const name of fs
  .readdirSync(path.join(import.meta.dirname, 'fixtures'))
  .filter((file) => file.startsWith('format-'))) {
  test(`what was stored as ${name} opens whole`, async ({ person }) => {
    const fixture = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, 'fixtures', name), 'utf8'));
    await person.open(fixture.files);
    await restoreStorage(person, fixture);
    person.turns = 2;
    person.script();
    await person.sees('Spell out three', person.review);
    await person.finish();
    await person.turn();
    expect(person.sent).toMatch(/Please do task 1.*Applied: a\.txt.*End of turn 1/);
    await person.findsOnDisk({ 'a.txt': 'three\n' });
    await person.click('Undo');
    await person.click('Undo');
    await person.findsOnDisk({ 'a.txt': 'one\n' });
    await expect(person.page.getByRole('combobox', { name: 'Review' })).toHaveValue('end');
    await person.button('Revoke set web', await person.openSettings('Permissions')).waitFor();
  });
}

test('what a newer release stored is left untouched, with a message', async ({ person }) => {
  await person.open();
  await restoreStorage(person, { folderId: 'none', databases: { lathe: [['format', 99]] } });
  await person.sees('saved by a newer version');
  await person.findsItAccessible('broken');
});
