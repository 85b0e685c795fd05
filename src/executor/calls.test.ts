import 'fake-indexeddb/auto';
import '../testing/node-shell.js';
import { expect, test } from 'vitest';
import { lines, read, shell, write } from '../testing/calls.js';
import { put } from '../testing/disk.js';
import { newDraft, nodeWorkspace, tempFolder } from '../testing/node-workspace.js';
import { filesSet } from '../tools/files/set';
import { Registry } from '../tools/registry';
import { terminalSet } from '../tools/terminal/set';
import { valuesIn } from '../workspace/secret-values';
import { Calls } from './calls';
import { prepare } from './prepare';

function open(files) {
  const dir = tempFolder(files);
  const person = { says: true, asked: [], allow: async ({ rule }) => person.asked.push(rule) && person.says };
  const workspace = nodeWorkspace(dir, person);
  const executor = { workspace, registry: new Registry() };
  const sets = [filesSet(), terminalSet(executor)];
  for (const { name, tools } of sets) for (const tool of tools) executor.registry.register(tool, name);
  const draft = newDraft(workspace);
  const calls = new Calls(executor, [], draft, { allow: person.allow, output() {} });
  async function run([name, input]) {
    const outcome = await calls.run('call', prepare(executor.registry, name, input).call, { limit: 10_000 });
    if (outcome.ok) draft.update(outcome.proposal.changes);
    return outcome.ok ? outcome.text : `Refused: ${outcome.failure.message}${outcome.failure.output ?? ''}`;
  }
  return { dir, person, workspace, draft, run, panel: sets[1].api };
}

const TEXT = lines(12);
const MINE = TEXT.replace('line 1\n', 'first\n');
const heredoc = (path = 'a.txt') => shell(`cat > ${path} <<'E'\n${MINE}E`);

const READS = [
  read('a.txt'),
  shell('cat a.txt'),
  shell('cat -n a.txt'),
  shell('head -6 a.txt; tail -n +7 a.txt'),
  shell(`awk '{ print NR " | " $0 }' a.txt`),
];
const WRITES = [write('a.txt', MINE), heredoc(), shell(`${heredoc('/tmp/b')[1].command}\nmv /tmp/b a.txt`)];

test.each(READS.flatMap((one) => WRITES.map((other) => [one, other])))(
  'after %j, a save is not dropped by %j',
  async (reading, writing) => {
    const { dir, run } = open({ 'a.txt': TEXT });
    await run(reading);
    put(dir, { 'a.txt': `${TEXT}saved\n` });
    expect(await run(writing)).toMatch(/^Refused: a\.txt has changed since you read it/);
    await run(reading);
    expect(await run(writing)).not.toMatch(/Refused/);
  },
);

test.each([
  ['cp a.txt /tmp/old', 'sed 1d /tmp/old > a.txt'],
  ['OLD=$(cat a.txt)', 'echo "$OLD" | sed 1d > a.txt'],
])('a save after `%s` is not dropped by `%s`', async (copying, writing) => {
  const { dir, run } = open({ 'a.txt': TEXT });
  await run(shell(copying));
  put(dir, { 'a.txt': `${TEXT}saved\n` });
  expect(await run(shell(writing))).toMatch(/^Refused: a\.txt has changed since you read it/);
});

test('counting the lines of a file is no reading of it, and does not stand in the way of a rewrite', async () => {
  const { dir, run } = open({ 'a.txt': TEXT, 'b.txt': TEXT });
  await run(read('a.txt'));
  put(dir, { 'a.txt': `${TEXT}saved\n` });
  await run(shell('wc -l a.txt b.txt'));
  expect(await run(heredoc())).toMatch(/^Refused/);
  await run(shell('sed -i 1d b.txt'));
  expect(await run(write('b.txt', MINE))).not.toMatch(/Refused/);
});

test('a part that a command printed is not the whole, but what the model did itself leaves its reading good', async () => {
  const { dir, run } = open({ 'a.txt': TEXT, 'b.txt': TEXT, 'c.txt': TEXT });
  await run(shell('head -5 a.txt; wc -l c.txt'));
  expect(await run(heredoc())).toMatch(/only a part.*from line 6/);
  const allowed = [shell('seq 9 > a.txt'), shell('seq 7 > a.txt'), shell('cat b.txt'), shell('sed -i 3d b.txt')];
  for (const call of [...allowed, heredoc('b.txt'), read('c.txt')]) expect(await run(call)).not.toMatch(/Refused/);
  put(dir, { 'c.txt': `${TEXT}saved\n` });
  expect(await run(shell('echo more >> c.txt; sed -i 1d c.txt; tail -2 c.txt'))).toMatch(/^saved\nmore/);
});

const KEY = 'sk_live_4eC39HqLyjWD';
const ENV = { '.env': `export KEY=${KEY}\nMODE=production\n` };

test.each([
  ['cp .env copy.txt', 'cat copy.txt'],
  ['grep KEY < .env > part.txt', 'cat part.txt'],
  ['cp .env /tmp/copy', 'cat /tmp/copy'],
  ['. ./.env', 'echo $KEY'],
])('after `%s`, a later turn must ask for `%s`', async (first, later) => {
  const { run, person, draft } = open(ENV);
  await run(shell(first));
  expect(await run(shell(later))).toContain(KEY);
  expect(person.asked).toHaveLength(1);
  draft.secrets.forgetAnswers();
  person.says = false;
  expect(await run(shell(later))).not.toContain(KEY);
  expect(person.asked).toHaveLength(2);
});

test('only a file that holds a value becomes secret', async () => {
  const { run, workspace } = open({ ...ENV, 'old.txt': '', 'notes.txt': 'notes\n', 'had.txt': `${KEY}\n` });
  await run(shell('cat .env >> notes.txt; echo more >> had.txt; base64 .env > coded.txt'));
  expect(['notes.txt', 'coded.txt', 'had.txt'].map(workspace.secrets.isSecret)).toEqual([true, true, false]);
  await run(shell('cp .env old.txt; cp .env new.txt; sed "s/KEY=.*/KEY=/" .env > blank.txt'));
  expect(['old.txt', 'new.txt', 'blank.txt'].map(workspace.secrets.isSecret)).toEqual([true, true, false]);
});

test("what the person printed in their own terminal is not the model's to read", async () => {
  const { run, person, panel } = open(ENV);
  const id = await panel.open();
  await panel.run(id, 'cat .env');
  person.says = false;
  expect(await run(['get_terminal_output', { id }])).toContain('KEY=[withheld: a value of .env]\nMODE=production');
});

test.each([
  ['TOKEN="a1b2c3d4" # mine', ['a1b2c3d4']],
  ['  "client_secret": "GOCSPX-abc",', ['GOCSPX-abc']],
  ['//registry.example/:_authToken=npm_a1b2c3', ['npm_a1b2c3']],
  ['DB=postgres://me:pw@db/shop', ['postgres://me:pw@db/shop']],
  ['DB_PASSWORD=postgres', ['DB_PASSWORD=postgres']],
  ['-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B==\n-----END KEY-----', ['MIIEvQIBADANBgkqhkiG9w0B==']],
  ['# Settings for development\nPORT=3000\nURL=http://localhost:3000\nAUTH=true\nKEY=', []],
])('the values of %j are %j', (text, values) => expect(valuesIn(text)).toEqual(values));
