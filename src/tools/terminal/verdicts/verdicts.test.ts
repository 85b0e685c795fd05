import { expect, test } from 'vitest';
import '../../../testing/node-sandbox.js';
import '../../../testing/node-shell.js';
import { utf8 } from '../../../core/bytes';
import { edit, shell, write } from '../../../testing/calls.js';
import { put } from '../../../testing/disk.js';
import { openApp } from '../../../testing/node-session.js';
import { newDraft, nodeWorkspace, tempFolder } from '../../../testing/node-workspace.js';
import { keptRecords } from '../../../workspace/kept';
import { beginWork } from '../../../workspace/workspace';
import { differences, observe } from './evidence';
import { failingTestsIn } from './failing';

const check = (name, condition) => `require('node:test')('${name}', () => require('node:assert')(${condition}));\n`;

const PROJECT = {
  'package.json': '{"scripts":{"test":"node --test"}}\n',
  'rate.js': 'exports.rate = 1;\n',
  'sum.js': "exports.sum = 2 * require('./rate.js').rate;\n",
  'sum.test.js': check('sum', "require('./sum.js').sum === 2"),
};
const BREAK = edit('rate.js', '= 1', '= 2');

async function inReview(files, ...replies) {
  const app = await openApp(files, { timing: 'end' });
  const chat = app.session.chats.front();
  void app.send(chat, ...replies);
  const { changes, chatId } = await app.reviewOf(chat);
  const findings = (selection = changes) => app.executor.inspect('terminal', selection, chatId);
  const said = async (selection) => (await findings(selection)).map(({ text }) => text).join('\n');
  const accept = async (selection = changes) =>
    app.executor.sets.terminal.runTests((await findings(selection))[0].offer, selection, chatId);
  return { app, changes, said, accept };
}

test('a pass is of one selection and one state of the disk, and another selection can be tested', async () => {
  const bend = edit('sum.test.js', '=== 2', '=== 4');
  const { app, changes, said, accept } = await inReview(PROJECT, [BREAK, bend], [shell('npm test')]);
  expect(await said()).toBe('Tests passed on this draft: npm test');

  const unbent = changes.filter(({ path }) => path === 'rate.js');
  expect(await said(unbent)).toBe('Tests passed (npm test), but sum.test.js changed after that run.');
  await accept(unbent);
  await app.reload();
  expect(await said(unbent)).toBe('Tests failed with exit code 1 on this draft: npm test');
  await accept(unbent);
  expect(await said(unbent)).toMatch(/^Tests failed.*\nWithout this change they pass/);
  expect(await said()).toBe('Tests passed on this draft: npm test');
  expect(app.onDisk()).toEqual(PROJECT);

  app.writes({ 'sum.js': 'exports.sum = 0;\n' });
  expect(await said()).toBe('Tests passed (npm test), but sum.js changed after that run.');
});

test('a pass ends with a change to an installed package', async () => {
  const files = {
    ...PROJECT,
    'node_modules/two/index.js': 'module.exports = 2;',
    'two.test.js': check('two', "require('two')"),
  };
  const { app, said } = await inReview(files, [edit('sum.js', '2 *', '2.0 *')], [shell('node --test')]);
  expect(await said()).toContain('Tests passed on this draft');
  app.writes({ 'node_modules/two/index.js': 'module.exports = false;' });
  expect(await said()).toContain('node_modules/two/index.js changed');
});

test('a failure is compared with a run without the change, test by test', async () => {
  const files = { ...PROJECT, 'old.test.js': check('long broken', 'false') };
  const { said, accept } = await inReview(files, [BREAK], [shell('npm test | tail -1')]);
  await accept();
  expect(await said()).toMatch(/\nNewly failing: sum\nFailing before this change too: long broken$/);
});

/** Writes `text` to the Draft, as another call would. */
async function drafts(workspace, draft, path, text) {
  const work = beginWork(workspace);
  await work.files.write(path, utf8(text));
  draft.update((await work.finish()).changes);
}

test.each([
  ['nothing', () => {}, []],
  ['a file that it never looked at', ({ disk }) => disk({ 'other/unread.js': 'changed' }), []],
  ['a file that it read', ({ disk }) => disk({ 'read.js': 'changed' }), ['read.js']],
  ['a file that it read, by going', ({ disk }) => disk({ 'read.js': null }), ['read.js']],
  ['a file that it looked for', ({ disk }) => disk({ 'config.js': 'new' }), ['config.js']],
  ['a file that an engine read by itself', ({ disk }) => disk({ 'other/native.go': null }), ['other/native.go']],
  ['a folder that it listed', ({ disk }) => disk({ 'tests/b.js': 'new' }), ['tests/b.js']],
  ['a drafted file', ({ draft }) => draft('drafted.js', 'again'), ['drafted.js']],
  ['a file that was not drafted yet', ({ draft }) => draft('read.js', 'drafted'), ['read.js']],
])('when %s changes, during a run or after it, the evidence tells', async (_, change, expected) => {
  for (const when of ['during', 'after']) {
    const dir = tempFolder({
      'read.js': 'r',
      'drafted.js': 'd',
      'tests/a.js': 'a',
      'other/unread.js': 'u',
      'other/native.go': 'n',
    });
    const workspace = nodeWorkspace(dir);
    const draft = newDraft(workspace);
    const ways = { disk: (files) => put(dir, files), draft: (path, text) => drafts(workspace, draft, path, text) };
    await ways.draft('drafted.js', 'first');
    const { work, evidence } = observe(beginWork(workspace, { draft }));
    await Promise.all(['read.js', 'config.js'].map(work.files.stat));
    await Promise.all([work.files.read('read.js'), work.files.read('drafted.js'), work.files.list('tests')]);
    work.dependsOn(async () => ['other/native.go']);
    await work.files.write('tests/output.txt', utf8('thrown away'));
    if (when === 'during') await change(ways);
    const seen = await evidence(false);
    if (when === 'after') await change(ways);
    expect(await differences(seen, draft.changes, workspace.disk)).toEqual(expected);
  }
});

test.each([
  [PROJECT, 'src/a.ts', 'Not tested yet: npm test'],
  [{ 'tests/test_a.py': '' }, 'shop/a.py', 'Not tested yet: python -m pytest -q'],
  [PROJECT, 'README.md', ''],
  [{ 'package.json': '{"scripts":' }, 'a.js', ''],
])('before any run, in %j, a change to %s is offered "%s"', async (files, path, offered) => {
  const { said } = await inReview(files, [write(path, '\n')]);
  expect(await said()).toBe(offered);
});

test('tests that nobody has run yet are run by a click', async () => {
  const { said, accept } = await inReview(PROJECT, [BREAK]);
  await accept();
  expect(await said()).toBe('Tests failed with exit code 1 on this draft: npm test');
});

test.each([
  ['export $(cat .env) MY_TOKEN=typed-in MODE=fast; npm test', 1],
  ['. ./.env; MODE=fast npm test -- --test-skip-pattern=$DSN', 0],
])('no secret is stored with the run of %s', async (line, count) => {
  const app = await openApp(
    { ...PROJECT, '.env': 'DSN=pg://me:s3cr3t-w0rd@db/shop\nPASSWORD=plain\n' },
    { timing: 'end' },
  );
  const chat = app.session.chats.front();
  void app.send(chat, [BREAK], [shell(line)]);
  (await app.until(() => app.questions[0])).answer(true);
  const { changes, chatId } = await app.reviewOf(chat);
  expect((await app.executor.inspect('terminal', changes, chatId))[0].text).toContain('Tests failed');
  const stored = await keptRecords(nodeWorkspace(app.dir), 'test-runs').loadAll();
  expect(stored.map(({ test }) => test.env.MODE)).toEqual(Array(count).fill('fast'));
  expect(JSON.stringify(stored)).not.toMatch(/s3cr3t|plain|typed-in/);
});

// The lines are as each runner prints them.
test.each([
  [
    '▶ tax\n  ✔ a (0.1ms)\n  ✖ adds (1.2ms)\n✖ tax (2ms)\n✖ top (1ms)\n✖ failing tests:\n\ntest at a.js:1:1\n✖ adds (1.2ms)',
    ['tax > adds', 'top'],
  ],
  [
    '# Subtest: tax\n    # Subtest: bug \\#1\n    not ok 1 - bug \\#1\nnot ok 1 - tax\nnot ok 2 - later # TODO',
    ['tax > bug #1'],
  ],
  ['\x1b[41m FAIL \x1b[49m a.test.ts > sum > adds\n    1) a message', ['a.test.ts > sum > adds']],
  [
    'FAIL a.test.js (5.1 s)\n  ● Console\n  ● sum › adds\nFAIL b.test.js\n  ● Test suite failed to run',
    ['a.test.js › sum › adds', 'b.test.js › Test suite failed to run'],
  ],
  [
    '  1) top\n  tax\n    2) adds\n\n  2 failing\n\n  1) top:\n     Error: c\n\n  2) tax\n       adds:\n     Error: b',
    ['top', 'tax > adds'],
  ],
  [
    '\nFAIL at the top\n  Error\n\nFAIL tax > adds\n  Error\n\nTests: 2 failed (2)\nDuration: 9ms',
    ['at the top', 'tax > adds'],
  ],
  [
    'FAILED t/test_a.py::test_adds[1 - 2] - assert [1] == [2]\nERROR t/test_b.py',
    ['t/test_a.py::test_adds[1 - 2]', 't/test_b.py'],
  ],
  ['FAIL: test_adds (test_a.Sum.test_adds)\nFAILED (failures=1)', ['test_adds (test_a.Sum.test_adds)']],
  ['--- FAIL: TestAdds (0.00s)\nFAIL\tshop\t0.002s\nFAIL\ttax [build failed]', ['TestAdds', 'tax [build failed]']],
  ['test sum::adds ... FAILED\ntest result: FAILED. 0 passed', ['sum::adds']],
  ['Tests run: 1, Time elapsed: 1 sec <<< FAILURE!\nadds(a.Cart)  Time elapsed: 0 sec  <<< FAILURE!', ['adds(a.Cart)']],
  ['[ERROR] a.Cart.adds -- Time elapsed: 0.01 s <<< ERROR!', ['a.Cart.adds']],
])('the failed tests are found in %j', (output, names) => {
  expect(failingTestsIn(output)).toEqual(names);
});
