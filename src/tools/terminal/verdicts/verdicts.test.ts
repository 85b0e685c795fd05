import { expect, test } from 'vitest';
import '../../../testing/node-sandbox.js';
import '../../../testing/node-shell.js';
import { utf8 } from '../../../core/bytes';
import { edit, shell } from '../../../testing/calls.js';
import { put } from '../../../testing/disk.js';
import { openApp } from '../../../testing/node-session.js';
import { newDraft, nodeWorkspace, tempFolder } from '../../../testing/node-workspace.js';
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
  ['✖ adds (1.2ms)\n✔ subtracts (0.1ms)\n✖ failing tests:', 'adds'],
  ['ok 1 - subtracts\n    not ok 2 - adds\nnot ok 3 - later # TODO', 'adds'],
  ['\x1b[41m FAIL \x1b[49m a.test.ts > sum > adds', 'a.test.ts > sum > adds'],
  ['FAIL ./a.test.js\n  ● Console\n  ● sum › adds', 'sum › adds'],
  ['  sum\n    1) adds\n  1 failing\n  1) sum', 'adds'],
  ['FAILED tests/test_a.py::test_adds[1-2] - assert 1 == 2', 'tests/test_a.py::test_adds[1-2]'],
  ['FAIL: test_adds (test_a.Sum.test_adds)\nFAILED (failures=1)', 'test_adds (test_a.Sum.test_adds)'],
  ['--- FAIL: TestAdds (0.00s)\nFAIL\tshop\t0.002s', 'TestAdds'],
  ['test sum::adds ... FAILED\ntest result: FAILED. 0 passed', 'sum::adds'],
])('the failed test is found in %j', (output, name) => {
  expect(failingTestsIn(output)).toEqual([name]);
});
