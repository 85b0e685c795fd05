import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import '../testing/node-shell.js';
import { interruptionOf } from '../core/chat';
import { deferred } from '../core/deferred';
import { ModelError } from '../core/model';
import { withFileChoice } from '../core/review/choices';
import { edit, lines, read, shell, write } from '../testing/calls.js';
import { callsOf, hang, openApp } from '../testing/node-session.js';

const TEXT = lines(30);
const shout = (line, path = 'a.txt') => edit(path, `line ${line}\n`, `LINE ${line}\n`);
const loud = (...numbers) => numbers.reduce((text, line) => text.replace(`line ${line}\n`, `LINE ${line}\n`), TEXT);

async function inReview(replies, { files = { 'a.txt': TEXT, 'b.txt': TEXT }, ...preferences } = {}) {
  const app = await openApp(files, preferences);
  const chat = app.session.chats.front();
  const turn = app.send(chat, ...replies);
  const review = await app.reviewOf(chat);
  const choose = (path, choice) => app.session.queue.choose(review, (choices) => withFileChoice(choices, path, choice));
  const approve = () => app.session.decideAll(chat.review.waiting(), 'approved');
  return { app, chat, turn, review, choose, approve };
}

test.each(['step', 'end'])('an approval at each %s passes on the instruction and every comment', async (timing) => {
  const { app, chat, turn, review, approve } = await inReview([[shout(3)]], { timing });
  const comment = (text) => ({ path: 'a.txt', line: 3, code: 'LINE 3', text });
  app.session.queue.choose(review, () => ({
    reason: 'Next, b.',
    comments: [comment('Loud')],
    unfinished: comment('Typed'),
  }));
  await approve();
  await turn;
  await app.send(chat);
  expect(app.sentBy(chat)).toMatch(/Next, b\..*> Loud.*> Typed/);
});

test.each([
  ['nothing of it', { text: loud(3) }, { state: 'rejected' }],
  ['a half of it', { text: loud(3, 10) }, { state: 'done', partial: true }],
  ['all of it', { text: loud(10, 20) }, { state: 'done', partial: false }],
  ["the person's version of it", { text: loud(3, 10, 20).replace('LINE 10', 'Ten'), edited: true }, { partial: true }],
])('the card of a call says so when %s landed', async (_, choice, expected) => {
  const both = edit('a.txt', lines(20).slice(lines(9).length), loud(10, 20).slice(lines(9).length, lines(20).length));
  const { chat, choose, approve } = await inReview([[shout(3), both]]);
  choose('a.txt', choice);
  await approve();
  expect(callsOf(chat)[1]).toMatchObject(expected);
});

test('Approve takes back the rejection of a file, but not its unticking', async () => {
  const { app, review, choose } = await inReview([[shout(3), shout(3, 'b.txt'), write('c.txt', 'c')]]);
  await app.session.decideRow(review, 'a.txt', 'rejected');
  choose('b.txt', { decided: 'rejected' });
  for (const row of ['a.txt', 'b.txt', 'c.txt']) await app.session.decideRow(review, row, 'approved');
  expect(app.onDisk()).toEqual({ 'a.txt': loud(3), 'b.txt': TEXT, 'c.txt': 'c' });
});

test('a hand edit outlives Keep drafting, a reload and then a conflict', async () => {
  const { app, chat, choose } = await inReview([[shout(3)]]);
  choose('a.txt', { text: `${loud(3)}MINE\n`, edited: true });
  await chat.keepDrafting();
  await app.reviewOf(chat);
  await app.reload();
  app.writes({ 'a.txt': TEXT.replace('line 3\n', 'theirs\n') });
  const resumed = app.session.chats.front();
  await app.session.decideAll(resumed.review.waiting(), 'approved');
  expect(await app.executor.describe(resumed.review.waiting().changes)).toContain('+MINE');
});

test('Stop and a new message during a slow write wait for it, and the new draft stays', async () => {
  const { app, chat, turn, approve } = await inReview([[shout(3)]]);
  const [begun, slow] = [deferred(), deferred()];
  app.beforeWrite = () => begun.resolve() ?? slow.promise;
  void approve();
  await begun.promise;
  void chat.stop();
  slow.resolve();
  await turn;
  void app.send(chat, [write('late.txt', 'late')]);
  const { changes } = await app.reviewOf(chat);
  expect([changes.map(({ path }) => path), callsOf(chat).map(({ state }) => state)]).toEqual([
    ['late.txt'],
    ['done', 'in-review'],
  ]);
});

test('an approval asks again when another branch has been checked out, and tells of a merge', async () => {
  const files = { 'a.txt': TEXT, '.git/HEAD': 'ref: refs/heads/main\n' };
  const { app, chat, review, approve } = await inReview([[shout(3)]], { files });
  app.writes({ 'a.txt': loud(20), '.git/HEAD': 'ref: refs/heads/release\n' });
  await approve();
  expect([app.queue.getState().problems[review.id], app.onDisk()['a.txt']]).toEqual([
    expect.stringMatching(/main.*release/),
    loud(20),
  ]);
  await approve();
  expect(app.onDisk()['a.txt']).toBe(loud(3, 20));
  expect(JSON.stringify(chat.transcript.messages())).toContain('Both changes were merged');
});

test('the review of a command that no call waits for also asks again on another branch', async () => {
  const app = await openApp({ '.git/HEAD': 'ref: refs/heads/main\n' });
  const { terminal } = app.executor.sets;
  void terminal.run(await terminal.open(), 'echo made > made.txt');
  const review = await app.until(() => app.session.queue.reviews()[0]);
  app.writes({ '.git/HEAD': 'ref: refs/heads/release\n' });
  await app.session.decideAll(review, 'approved');
  expect([app.queue.getState().problems[review.id], app.onDisk()]).toEqual([
    expect.stringMatching(/main.*release/),
    {},
  ]);
});

test('a file that a partial undo left out is still there to undo', async () => {
  const { app, turn, approve } = await inReview([[shout(3), shout(3, 'b.txt')]]);
  await approve();
  await turn;
  app.writes({ 'b.txt': 'mine\n' });
  await app.session.undoLatest();
  const { entries, paths } = app.obstacle.getState().obstacle;
  await app.session.flipEntries(entries, paths);
  expect(app.onDisk()).toEqual({ 'a.txt': TEXT, 'b.txt': 'mine\n' });
  app.writes({ 'b.txt': loud(3) });
  await app.session.undoLatest();
  expect(app.onDisk()).toEqual({ 'a.txt': TEXT, 'b.txt': TEXT });
});

test('the first Undo of an edit with its commit says that the edit is still in place', async () => {
  const app = await openApp({ 'a.txt': TEXT }, { timing: 'end' });
  const setUp = 'git init -q; git config user.name A; git config user.email a@example.com; git add .; git commit -qm A';
  execSync(setUp, { cwd: app.dir });
  const chat = app.session.chats.front();
  const turn = app.send(chat, [shout(3)], [shell('git commit -am Shout')]);
  await app.session.decideAll(await app.reviewOf(chat), 'approved');
  await turn;
  await app.session.undoLatest();
  expect(chat.transcript.messages().at(-1).forPerson).toContain('The changes to a.txt are still in place');
  await app.session.undoLatest();
  expect(app.onDisk()).toEqual({ 'a.txt': TEXT });
});

test("neither /undo nor Undo turn takes back the person's own work", async () => {
  const { app, chat, turn, approve } = await inReview([[shout(3)]]);
  const turnId = chat.chat().turn.id;
  const folder = (path) => ({ changes: [{ path, before: null, after: 'folder' }], intents: [] });
  void app.session.propose('Your command: mkdir own', folder('own'));
  await app.session.decideAll(await app.until(() => app.session.queue.reviews()[1]), 'approved');
  await approve();
  await turn;
  await app.session.writeForPerson('New folder', folder('saved'));
  await app.session.undoLatestOf(chat.chat().id);
  await app.session.undoTurn(turnId);
  expect(app.history.getState().entries.map(({ undone }) => Boolean(undone))).toEqual([false, true, false]);
});

const plan = [['propose_plan', { steps: ['Shout'] }]];

test('a reload brings back a waiting plan, and keeps a partial reply', async () => {
  const app = await openApp({ 'a.txt': TEXT });
  void app.send(
    app.session.chats.front(),
    plan,
    (signal, onProgress) => onProgress({ text: 'So far' }) ?? hang(signal),
  );
  await app.until(() => app.questions.length);
  await app.reload();
  (await app.until(() => app.questions[0])).answer({ accepted: true, text: '' });
  await app.until(() => app.session.chats.front().live().activity?.progress);
  await app.reload();
  const chat = app.session.chats.front();
  await app.idle(chat);
  expect(callsOf(chat)).toMatchObject([{ state: 'done' }]);
  expect(chat.transcript.messages().slice(-2)).toMatchObject([{ text: 'So far' }, { canContinue: true }]);
});

test.each(['from the review', 'after approving'])(
  'a plan that a server cut short is continued %s, with one review',
  async (when) => {
    const app = await openApp({ 'a.txt': TEXT });
    const chat = app.session.chats.front();
    const turn = app.send(chat, plan, [shout(3)], () => Promise.reject(new ModelError('refused', 'Out of credit')));
    (await app.until(() => app.questions[0])).answer({ accepted: true, text: '' });
    const first = await app.reviewOf(chat);
    if (when === 'after approving') await Promise.all([app.session.decideAll(first, 'approved'), turn]);
    expect(interruptionOf(chat.transcript.messages()).forPerson).toBe('Out of credit');
    app.script(chat, [shout(10)], [shout(20)]);
    void chat.continueTurn();
    await app.until(() => chat.review.waiting() && chat.review.waiting().id !== first.id);
    await app.session.decideAll(chat.review.waiting(), 'approved');
    expect(app.onDisk()['a.txt']).toBe(loud(3, 10, 20));
  },
);

test('a file whose reading was compacted away must be read again before it is rewritten', async () => {
  const app = await openApp({ 'a.txt': TEXT });
  const chat = app.session.chats.front();
  await app.send(chat, [read('a.txt')]);
  await chat.compact();
  void app.send(chat, [write('a.txt', 'new\n')], [read('a.txt')], [write('a.txt', 'new\n')]);
  await app.reviewOf(chat);
  expect(callsOf(chat).map(({ state }) => state)).toEqual(['done', 'failed', 'done', 'in-review']);
});
