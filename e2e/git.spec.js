// Git in the browser, judged by real git on the same repository, and against real `git http-backend`.
import { gitRelay } from '../bin/relay.js';
import { listen, serveFiles } from '../bin/server.js';
import { commit, git, init, serveOrigin } from '../src/testing/git.js';
import { edit, expect, lines, shell, test } from './support/app.js';

const FILES = { 'a.txt': lines(20), 'b.txt': 'b\n', 'src/run.sh': { bytes: 'echo\n', mode: 0o755 } };

const gitSays = (person, command) => expect.poll(() => git(person.dir, ...command.split(' ')).trimEnd());

async function signIn(person, token) {
  const dialog = person.dialog(/^Sign in/);
  await dialog.getByLabel('User name').fill('ada');
  await dialog.getByLabel('Access token').fill(token);
  await person.page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'hidden' });
}

test('a commit holds only the approved hunks, and Undo takes back the commit, then the edit', async ({ person }) => {
  init(person.dir, FILES);
  await person.open();
  await person.send([
    edit('a.txt', 'line 1\n', 'first\n'),
    edit('a.txt', 'line 20\n', 'last\n'),
    shell('git switch -c topic && git add . && git commit -m "Name the ends"'),
  ]);
  await person.sees('Commit 1 file: Name the ends', person.review);
  await person.review.getByRole('checkbox', { name: /^Change 2/ }).uncheck();
  const results = await person.finish();
  expect(results.join('\n')).toContain(`Committed ${git(person.dir, 'rev-parse', '--short', 'HEAD').trim()} on topic`);
  expect(git(person.dir, 'show', 'HEAD:a.txt')).toBe(lines(20).replace('line 1\n', 'first\n'));
  await gitSays(person, 'status -sb').toBe('## topic');
  git(person.dir, 'fsck', '--strict');
  await person.click('Undo');
  await gitSays(person, 'branch').toBe('* main');
  await gitSays(person, 'status -s').toBe(' M a.txt');
  await person.click('Undo');
  await gitSays(person, 'status -s').toBe('');
});

test('the markers of a merge are reviewed, and the panel aborts it or commits its resolution', async ({ person }) => {
  init(person.dir, { 'rate.txt': '4\n' });
  git(person.dir, 'switch', '-qc', 'sale');
  commit(person.dir, 'Two', { 'rate.txt': '2\n' });
  git(person.dir, 'switch', '-q', 'main');
  commit(person.dir, 'Six', { 'rate.txt': '6\n' });
  await person.open();
  await person.send([shell('git merge sale')]);
  await person.sees('with conflicts in 1 file: rate.txt', person.review);
  await gitSays(person, 'status -s').toBe('');
  await person.finish();
  await gitSays(person, 'status -s').toBe('UU rate.txt');

  const panel = await person.openPanel('Git');
  await person.sees('A merge is in progress', panel);
  await person.findsItAccessible('git-merge');
  await person.click('Abort the merge', panel);
  await person.click('Approve', person.review);
  await gitSays(person, 'status -s').toBe('');
  await person.click('Undo');
  await gitSays(person, 'status -s').toBe('UU rate.txt');

  person.writes({ 'rate.txt': '5\n' });
  await person.click('Stage rate.txt', panel);
  await gitSays(person, 'status -s').toBe('M  rate.txt');
  await person.click('Commit the merge', panel);
  await gitSays(person, 'log -1 --merges --format=%s').toBe("Merge branch 'sale'");
  await person.findsOnDisk({ 'rate.txt': '5\n' });
});

test('content that is committed but no longer in the files is pointed out, and can be seen', async ({ person }) => {
  init(person.dir, FILES);
  await person.open();
  await person.send([
    shell('git switch -c side; echo hidden > h.txt; git add h.txt; git commit -m side; git switch main'),
  ]);
  await person.sees('h.txt is staged with content that is not in the diff', person.review);
  await person.click('Show it');
  await person.sees('hidden', person.dialog('Staged: h.txt'));
});

test('the panel follows the disk, shows diffs, stages, drafts a message, commits and switches', async ({ person }) => {
  init(person.dir, FILES);
  git(person.dir, 'branch', 'old');
  await person.open();
  const panel = await person.openPanel('Git');
  await person.sees('No changes', panel);
  person.writes({ 'b.txt': 'changed\n', 'src/run.sh': 'echo hi\n', 'new.txt': 'n\n', '.env': 'KEY=hush\n' });
  await person.click('b.txt, modified', panel);
  await person.sees('changed', person.dialog(/b\.txt/));
  await person.page.keyboard.press('Escape');
  await person.click('Stage all', panel);
  await person.click('Unstage new.txt', panel);
  await person.sees('Secret file staged: .env', panel);
  await gitSays(person, 'status -s').toBe('A  .env\nM  b.txt\nM  src/run.sh\n?? new.txt');
  person.script('Greet the user');
  await panel.getByRole('textbox', { name: 'Commit message' }).fill('Mine');
  await person.click('Draft a message', panel);
  await expect(panel.getByRole('textbox', { name: 'Commit message' })).toHaveValue(/^Mine\n\n\S/);
  expect(person.sent).toContain('+echo hi');
  expect(person.sent).not.toContain('hush');
  await panel.getByRole('textbox', { name: 'Commit message' }).click();
  await expect(person.page.getByRole('tooltip')).toBeHidden();
  await expect(person.button('Undo')).toBeDisabled();
  await person.findsItAccessible('git-panel');
  await person.click('Unstage .env', panel);
  await panel.getByRole('textbox', { name: 'Commit message' }).fill('Greet the user');
  await person.click('Commit 2 files', panel);
  await gitSays(person, 'show --format=%s --summary').toBe('Greet the user');
  await person.sees('Greet the user', panel.getByRole('list', { name: 'Commits' }));
  await person.click('Branch main', panel);
  await person.page.getByRole('menuitem', { name: 'old' }).click();
  await person.review.getByRole('button', { name: /^Approve all/ }).click();
  await gitSays(person, 'status -sb').toBe('## old\n?? .env\n?? new.txt');
});

test('commit each approval asks once for the author, and leaves what was staged', async ({ person }) => {
  init(person.dir, FILES);
  git(person.dir, 'config', '--remove-section', 'user');
  person.writes({ 'b.txt': 'staged\n' });
  git(person.dir, 'add', '.');
  await person.open();
  const settings = await person.openSettings('Git');
  await settings.getByRole('checkbox', { name: 'Commit each approval' }).check();
  await person.findsItAccessible('git-settings');
  await person.page.keyboard.press('Escape');
  await person.send([edit('a.txt', 'line 1\n', 'first\n', { description: 'Name the first line' })]);
  await person.click('Approve', person.review);
  await person.dialog(/^Who/).getByLabel('Name').fill('Bo');
  await person.dialog(/^Who/).getByLabel('Email').fill('bo@example.com');
  await person.page.keyboard.press('Enter');
  await gitSays(person, 'log -1 --format=%an:%s').toBe('Bo:Name the first line');
  await person.finish();
  await person.page.reload();
  await person.turn([edit('a.txt', 'line 2\n', 'second\n', { description: 'Name the second' })]);
  await gitSays(person, 'show --format=%an:%s --name-only').toBe('Bo:Name the second\n\na.txt');
  await gitSays(person, 'status -s').toBe('M  b.txt');
});

test('a push survives a wrong token and a rejection, a pull is reviewed, and the model never sees the token', async ({
  person,
}) => {
  const origin = await serveOrigin(init(person.dir, FILES));
  try {
    origin.token = 'right-token';
    origin.gets('Theirs', { 'c.txt': 'c\n' });
    await person.open();
    await person.send([edit('b.txt', 'b', 'ours'), shell('git commit -am Ours'), ['git_push', {}]]);
    await person.review.getByRole('button', { name: /^Approve all/ }).click();
    await person.sees(/^\w{7} Ours/, person.allow);
    await person.sees(origin.url, person.allow);
    await person.findsItAccessible('git-push');
    expect(origin.requests).toEqual([]);
    await person.click('Allow', person.allow);
    await signIn(person, 'wrong-token');
    expect((await person.finish()).at(-1)).toMatch(/refused the token/);

    await person.send([['git_push', {}]]);
    await person.click('Allow', person.allow);
    await signIn(person, origin.token);
    expect((await person.finish()).at(-1)).toMatch(/rejected \(non-fast-forward\)/);

    await person.send([['git_pull', {}]], [['git_push', {}]]);
    await person.click('Allow', person.allow);
    await person.sees('Merge 1 commit from origin/main', person.review);
    await gitSays(person, 'status -sb').toBe('## main...origin/main [ahead 1, behind 1]');
    expect((await person.finish()).at(-1)).toMatch(/Pushed 2 commits/);
    await gitSays(person, 'status -sb').toBe('## main...origin/main');
    expect(git(origin.bare, 'show', 'main:b.txt', 'main:c.txt')).toBe('ours\nc\n');
    for (const repository of [person.dir, origin.bare]) git(repository, 'fsck', '--strict');
    expect(person.sent).not.toMatch(/right-token|wrong-token/);
  } finally {
    origin.close();
  }
});

test('the panel reaches a host without CORS through the relay of the local server', async ({ person }) => {
  const origin = await serveOrigin(init(person.dir, FILES), { cors: false });
  const { root } = person.site;
  const isolating = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
  let relay = () => false;
  const app = await listen(
    (request, response) => relay(request, response) || serveFiles(root, request, response, isolating),
  );
  try {
    git(person.dir, 'remote', 'set-url', 'origin', origin.url.replace('shop.git', 'old.git'));
    commit(person.dir, 'Ours', { 'b.txt': 'ours\n' });
    person.site = { url: `http://localhost:${app.port}/` };
    await person.open();
    const panel = await person.openPanel('Git');
    await person.sees('origin/main: 1 to push', panel);
    await person.click('Push', panel);
    await person.click('Allow', person.allow);
    await person.sees(`--git-relay ${origin.host}`, panel);
    relay = gitRelay({ hosts: [origin.host], origin: `http://localhost:${app.port}` });
    await person.click('Push', panel);
    await person.sees('Through the relay', person.allow);
    await person.click('Allow', person.allow);
    await person.sees('origin/main: up to date', panel);
    expect(git(origin.bare, 'log', '-1', '--format=%s')).toBe('Ours\n');
  } finally {
    for (const server of [app, origin]) server.close();
  }
});
