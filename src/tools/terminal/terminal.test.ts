import { beforeEach, expect, test, vi } from 'vitest';
import '../../testing/node-sandbox.js';
import '../../testing/node-shell.js';
import { compose } from '../../core/change';
import { newDraft, nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { beginWork } from '../../workspace/workspace';
import { terminalSet } from './set';
import { terminals } from './terminals';

let workspace;
let proposed;
let draft;
let set;
let api;

beforeEach(() => {
  for (const { id } of terminals.all()) terminals.close(id);
  workspace = nodeWorkspace(tempFolder({ 'src/a.txt': 'a\n', '.env': 'KEY=1\n' }));
  proposed = [];
  const propose = async (description, { changes }) => proposed.push([description, changes.map(({ path }) => path)]) > 0;
  draft = newDraft(workspace);
  set = terminalSet({ workspace, propose });
  api = set.api;
});

/** Runs a call, and adds its changes to the Draft. */
async function call(name, input = {}, extra = {}) {
  const tool = set.tools.find((one) => one.name === name);
  const work = beginWork(workspace, { draft, ...extra });
  const output = await tool.run(tool.parse(input), {
    ...work,
    signal: new AbortController().signal,
    output() {},
    ...extra,
  });
  const { changes } = await work.finish();
  draft.update(compose(draft.changes, changes));
  return { text: output.text ?? output, changes: draft.changes };
}

const run = (command, more) => call('run_terminal', { command, ...more });
const jobSays = (pattern) =>
  vi.waitFor(async () => expect((await call('get_terminal_output')).text).toMatch(pattern), 20_000);

test('the model gets output without its colours', async () => {
  const command = `printf '\\033[1;31mred\\033[m\\n[main]\\n'`;
  expect((await run(command)).text).toBe('red\n[main]\nexit code 0');
  await run(command, { isBackground: true });
  await jobSays(/^red\n\[main\]/);
});

test('a result is the output, the errors, the folder if it is not the root, and the exit code', async () => {
  expect((await run('echo bad >&2; printf a; cd src; false')).text).toBe(
    'a\nbad\n[the shell is now in /project/src]\nexit code 1',
  );
});

test('a command that runs out of time fails with its output, and leaves the shell as it was', async () => {
  await run('true');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const output = () => vi.advanceTimersByTime(1000);
  const input = { command: 'cd src; echo early; sleep 600', timeout: 1 };
  await expect(call('run_terminal', input, { output }).finally(vi.useRealTimers)).rejects.toMatchObject({
    type: 'timeout',
    output: 'early\n',
  });
  expect((await run('pwd')).text).toBe('/project\nexit code 0');
});

test('the time limit stands still while the person is asked', async () => {
  await run('true');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const person = { allow: async () => Boolean(vi.advanceTimersByTime(600_000)) };
  const { text } = await call('run_terminal', { command: 'cat .env' }, { person }).finally(vi.useRealTimers);
  expect(text).toBe('KEY=1\nexit code 0');
});

test('endless output is ended', async () => {
  const flood = `node -e "for (;;) console.log('x'.repeat(100000))"`;
  await expect(run(flood)).rejects.toMatchObject({
    type: 'too_large',
    message: expect.stringContaining('output limit'),
  });
});

test("a background command's writes are reviewed by themselves when it ends", async () => {
  expect((await run('echo done | tee b.txt', { isBackground: true })).changes).toEqual([]);
  await jobSays(/^done\n\[exit code 0; its changes were applied\]$/);
  expect(proposed).toEqual([['Background command: echo done | tee b.txt', ['b.txt']]]);
});

test('a background command can be listed and killed, and then leaves nothing', async () => {
  const [id] = /\d+/.exec((await run('echo early | tee b.txt; sleep 600', { isBackground: true })).text);
  await jobSays(/early\n\[running\]/);
  expect((await call('list_terminals')).text).toContain(`${id}: echo early | tee b.txt; sleep 600 [running]`);
  await call('kill_terminal', { id });
  await jobSays(/Killed/);
  expect(proposed).toEqual([]);
  await expect(call('kill_terminal', { id: '99' })).rejects.toMatchObject({ type: 'not_found' });
});

test.each([
  ['cp new.txt b.txt; sleep 600', /running/],
  ['cp new.txt b.txt', /wait for the review/],
])('rejecting the draft that %j started from discards it', async (command, before) => {
  const { changes } = await run('echo new > new.txt');
  await run(command, { isBackground: true });
  await jobSays(before);
  set.onRejected(changes, draft);
  await jobSays(/was rejected/);
  expect(proposed).toEqual([]);
});

test("the person's commands see the disk and not the Draft, and go through review", async () => {
  await run('echo drafted > src/a.txt; echo agent > /tmp/t');
  const id = await api.open();
  await api.run(id, 'cat src/a.txt; ls /tmp; touch mine');
  expect(terminals.get(id).log).toBe('a\n[Changes applied]\n');
  expect(proposed).toEqual([['Your command: cat src/a.txt; ls /tmp; touch mine', ['mine']]]);
});

test('a review is told how the tests did on its draft, whatever their output was piped to', async () => {
  const findingsAfter = async (code, then = '') => {
    const test = `require("node:test")("t", () => { ${code} })`;
    const { changes } = await run(`echo '${test}' > a.test.js; node --test 2>&1 | tail -1; ${then}`);
    return set.inspect({ changes }, draft);
  };
  expect(await findingsAfter('throw 1')).toMatchObject([
    { level: 'error', text: 'Tests failed with exit code 1 on this draft: node --test' },
  ]);
  expect(await findingsAfter('1')).toEqual([{ level: 'ok', text: 'Tests passed on this draft: node --test' }]);
  expect(await findingsAfter('2', 'echo 3 > a.test.js')).toMatchObject([
    { level: 'warning', text: expect.stringContaining('a.test.js changed after') },
  ]);
});

test.each([
  'node --test',
  'node --test --test-name-pattern=none t.js > /dev/null',
  'npx vitest run --passWithNoTests',
  'npm test',
])('%s runs no test, and the review does not call that a pass', async (command) => {
  const files = `echo 'require("node:test")("t")' > t.js; echo '{"scripts":{"test":"node --test"}}' > package.json`;
  const { text, changes } = await run(`${files}; ${command}`);
  expect(text).toMatch(/exit code 0$/);
  expect((await set.inspect({ changes }, draft)).at(-1)).toMatchObject({
    level: 'warning',
    text: expect.stringContaining('No test ran'),
  });
});

test('what could not run is said first to the model, in the review, and to the person in their own words', async () => {
  const tool = set.tools.find(({ name }) => name === 'run_terminal');
  const context = { ...beginWork(workspace, { draft }), signal: new AbortController().signal, output() {} };
  const { header } = await tool.run({ command: 'cargo test' }, context);
  expect(header).toMatch(/^Could not run here: cargo .*ask_to_run.*--native/);

  const { changes } = await run(`echo '{"scripts":{"test":"cargo test"}}' > package.json; npm test`);
  expect(await set.inspect({ changes }, draft)).toEqual([
    { level: 'warning', text: expect.stringMatching(/^Tests could not run here \(npm test\): cargo/) },
  ]);

  const id = await api.open();
  await api.run(id, 'cargo test');
  expect(terminals.get(id).log).toMatch(/Could not run here.*terminal on your computer/);
  expect(terminals.get(id).log).not.toContain('ask_to_run');
});

test('ask_to_run returns what was pasted, and fails if the person declines', async () => {
  const ask = (answer) => call('ask_to_run', { command: 'cargo test' }, { askInCard: async () => answer });
  expect((await ask({ accepted: true, text: 'ok. 3 passed' })).text).toBe('ok. 3 passed');
  await expect(ask({ accepted: false, text: '' })).rejects.toMatchObject({ type: 'user_rejected' });
});
