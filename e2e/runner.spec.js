// The machine's own programs through `lathe --native`, in the real browser.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { listen } from '../bin/server.js';
import { canConfine } from '../src/testing/bubblewrap.js';
import { put } from '../src/testing/disk.js';
import { test as base, edit, expect, shell, write } from './support/app.js';
import { startLathe } from './support/lathe.js';

const test = base.extend({
  async lathe({ person }, use) {
    const started = [];
    await use(async (options) => started[started.push(await startLathe(person, options)) - 1]);
    for (const { stop } of started) await stop();
  },
});

test.skip(!canConfine, 'bubblewrap does not work here');

const statusBar = (person) => person.page.getByRole('contentinfo');

test('from an empty folder to a commit, with nothing pasted', async ({ person, lathe }) => {
  const home = `${person.dir}/../home`;
  put(home, { '.gitconfig': '[user]\nname = Ada\nemail = ada@example.com\n' });
  const { secret } = await lathe({ env: { HOME: home } });
  await person.open();
  await person.sees('Runner: confined by bubblewrap', statusBar(person));
  expect(person.page.url()).not.toContain(secret);

  await person.send([
    write('.gitignore', 'node_modules\n'),
    write('six/package.json', '{"name":"six","version":"1.0.0"}'),
    write('six/index.js', 'module.exports = 6;'),
    write('check', '#!/bin/sh\nnode -e "process.exit(require(\'six\') - 6)"\n'),
    write('Makefile', 'test:\n\t./check\n'),
    shell('npm init -y > /dev/null && npm install ./six --no-audit && make test'),
  ]);
  await person.sees('npm install ./six --no-audit', person.allow);
  await person.click('Allow', person.allow);
  await person.sees('Tests passed on this draft: make test', person.review);
  await person.findsOnDisk({});
  await person.finish();
  expect(person.sent).toContain("the machine's own programs (node, npm");
  const modeOf = (name) => fs.statSync(`${person.dir}/${name}`).mode & 0o777;
  expect(['check', 'six', 'Makefile'].map(modeOf)).toEqual([0o777, 0o777, 0o666].map((all) => all & ~process.umask()));

  await person.click('Lockfile changed: install…');
  const offer = person.dialog(/^Install/);
  expect(fs.existsSync(`${person.dir}/node_modules`)).toBe(false);
  await person.findsItAccessible('runner-install');
  await person.click('Run', offer);
  await person.click('Done', offer);
  expect(fs.existsSync(`${person.dir}/node_modules/six/index.js`)).toBe(true);

  await person.send([['ask_to_run', { command: 'git init -b main' }]], [shell('git add -A && git commit -m Start')]);
  await person.sees('outside review and undo');
  await person.findsItAccessible('runner-ask');
  expect(fs.existsSync(`${person.dir}/.git`)).toBe(false);
  await person.click('Run');
  expect((await person.finish())[0]).toMatch(/Initialized empty Git repository.*exit code 0/s);
  const git = (...args) => execFileSync('git', args, { cwd: person.dir, encoding: 'utf8' });
  expect(git('log', '--format=%an %ae %s')).toBe('Ada ada@example.com Start\n');
  expect(git('status', '--short')).toBe('');
  expect(person.sent).not.toContain(secret);
});

test('a server follows the draft; after the runner dies nothing is left, and its new address pairs again', async ({
  person,
  lathe,
  stage,
}) => {
  const { port, close } = await listen(() => {});
  close();
  const serve = `http.createServer((_, r) => r.end(fs.readFileSync('page.txt'))).listen(${port})`;
  const page = () => fetch(`http://localhost:${port}/`).then((response) => response.text());
  const first = await lathe();
  await person.open({ 'page.txt': 'disk' });
  await person.turn([shell(`node -e "${serve}"`, { isBackground: true })]);
  await statusBar(person)
    .getByRole('link', { name: `localhost:${port}` })
    .waitFor();
  await person.send([edit('page.txt', 'disk', 'draft')]);
  await expect.poll(page).toBe('draft');
  await person.finish();
  const settings = await person.openSettings('Runner');
  await person.sees('In use', settings);
  await person.findsItAccessible('runner-settings');
  await person.page.keyboard.press('Escape');

  await person.send([shell(`echo lost > lost.txt; node -e "console.log(6 * 7); setInterval(() => {}, 1000)"`)]);
  await person.sees(/^42\s*$/);
  await first.stop();
  expect((await person.finish())[0]).toMatch(/runner has stopped.*discarded/);
  await person.findsOnDisk({ 'page.txt': 'draft' });
  await expect(page()).rejects.toThrow();
  await person.turn([shell('make')]);
  await person.sees(`lathe --native . --port ${first.port}`);
  await person.findsItAccessible('runner-missing');

  const second = await lathe({ port: first.port });
  const otherTab = await stage.context.newPage();
  await otherTab.goto(second.url);
  await person.sees('Runner: confined', statusBar(person));
  await otherTab.close();
  await person.page.reload();
  expect((await person.turn([shell('node -p "process.cwd()"')]))[0]).toBe('/project\nexit code 0');
  await person.sees('Runner: confined', statusBar(person));
});
