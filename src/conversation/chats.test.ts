import { expect, test } from 'vitest';
import { withFileChoice } from '../core/review/choices';
import { usageOf } from '../core/usage';
import { edit, lines, read, write } from '../testing/calls.js';
import { callsOf, hang, openApp } from '../testing/node-session.js';

const TEXT = lines(30);
const shout = (line, path = 'a.txt') => edit(path, `line ${line}\n`, `LINE ${line}\n`);
const loud = (...numbers) => numbers.reduce((text, line) => text.replace(`line ${line}\n`, `LINE ${line}\n`), TEXT);
const statesOf = (chat) => callsOf(chat).map(({ state }) => state);

test('two chats go through an edit, a partial rejection, a write, a reload and an undo', async () => {
  const app = await openApp({ 'a.txt': TEXT, 'b.txt': TEXT });
  const [first, second] = [app.session.chats.create(), app.session.chats.create()];
  const firstTurn = app.send(first, [shout(3), shout(15), shout(3, 'b.txt')]);
  const review = await app.reviewOf(first);
  void app.send(second, [read('a.txt')], [shout(28)]);
  await app.reviewOf(second);
  expect(callsOf(second)[0].result).not.toContain('LINE');
  expect(app.onDisk()).toEqual({ 'a.txt': TEXT, 'b.txt': TEXT });

  app.session.queue.choose(review, (choices) => withFileChoice(choices, 'a.txt', { text: loud(3) }));
  app.session.queue.choose(review, (choices) => withFileChoice(choices, 'b.txt', { decided: 'rejected' }));
  await app.session.decideAll(review, 'approved');
  await firstTurn;
  expect(app.onDisk()).toEqual({ 'a.txt': loud(3), 'b.txt': TEXT });
  expect(statesOf(first)).toEqual(['done', 'rejected', 'rejected']);
  await app.until(async () => (await app.executor.detail(second.review.waiting().changes[0])).before === loud(3));

  await app.reload();
  const resumed = await app.session.chats.open(second.chat().id);
  const waiting = await app.reviewOf(resumed);
  expect(await app.executor.detail(waiting.changes[0])).toMatchObject({ before: loud(3), after: loud(3, 28) });
  await app.session.decideAll(waiting, 'approved');
  await app.idle(resumed);
  expect(app.onDisk()['a.txt']).toBe(loud(3, 28));
  expect(app.sentBy(resumed)).toContain('Applied: a.txt');

  await app.session.undoLatestOf(first.chat().id);
  expect(app.onDisk()).toEqual({ 'a.txt': loud(28), 'b.txt': TEXT });
  const told = await app.session.chats.messagesOf(first.chat().id);
  expect(told.at(-1).forModel).toContain('undid');
});

test("a conflict with another chat's approval is shown, and can be sent back to the model", async () => {
  const app = await openApp({ 'a.txt': TEXT, 'b.txt': TEXT }, { timing: 'end' });
  const [first, second] = [app.session.chats.create(), app.session.chats.create()];
  void app.send(first, [shout(3)]);
  void app.send(second, [edit('a.txt', 'line 3\n', 'three\n')], [shout(9, 'b.txt')]);
  await app.reviewOf(second);
  await app.session.decideAll(await app.reviewOf(first), 'approved');
  await app.until(() => second.review.waiting().conflicts?.includes('a.txt'));

  const [saved] = await app.executor.changedOnDisk(second.review.waiting().changes.slice(0, 1));
  expect(await app.executor.describe([saved])).toContain('-line 3\n+LINE 3');

  app.script(second, [edit('a.txt', 'LINE 3\n', 'THREE\n')]);
  await second.sendConflictsBack();
  await app.session.decideAll(await app.reviewOf(second), 'approved');
  expect(app.sentBy(second)).toMatch(/cannot be merged.*\+three/);
  expect(statesOf(second)).toEqual(['failed', 'done', 'done']);
  expect(app.onDisk()).toEqual({ 'a.txt': TEXT.replace('line 3\n', 'THREE\n'), 'b.txt': loud(9) });
});

test('a secret that one chat may read is asked for again by another, and Stop stops only its own chat', async () => {
  const app = await openApp({ '.env': 'KEY=made-up\n' });
  const [first, second] = [app.session.chats.create(), app.session.chats.create()];
  const firstTurn = app.send(first, [read('.env')], hang);
  (await app.until(() => app.questions[0])).answer(true);
  await app.until(() => app.requestsOf(first).length === 2);
  const secondTurn = app.send(second, [read('.env')]);
  const question = await app.until(() => app.questions[1]);
  await first.stop();
  await firstTurn;
  expect([question.chatId, statesOf(second)]).toEqual([second.chat().id, ['asking']]);
  question.answer(false);
  await secondTurn;
  expect([app.sentBy(first).includes('made-up'), app.sentBy(second).includes('made-up')]).toEqual([true, false]);
});

test('a fork has the messages and the Draft up to its place, and goes on by itself', async () => {
  const app = await openApp({ 'a.txt': TEXT }, { timing: 'end' });
  const source = app.session.chats.create();
  void app.send(source, [shout(3)], [shout(15)]);
  await app.reviewOf(source);
  const firstReply = source.transcript.messages().findIndex(({ role }) => role === 'assistant');
  const fork = app.session.chats.fork(source, firstReply + 1);
  void app.send(fork, [shout(28)]);
  await app.session.decideAll(await app.reviewOf(fork), 'approved');
  expect(app.onDisk()).toEqual({ 'a.txt': loud(3, 28) });
  expect([statesOf(fork), statesOf(source)]).toEqual([
    ['done', 'done'],
    ['in-review', 'in-review'],
  ]);
});

test('a fork says what was applied after its place, and does not count the tokens of the other chat', async () => {
  const app = await openApp({ 'a.txt': TEXT });
  const source = app.session.chats.create();
  source.transcript.add({ role: 'assistant', text: 'Hi.', thinking: '', calls: [], usage: { input: 9, output: 1 } });
  void app.send(source, [shout(3)]);
  await app.session.decideAll(await app.reviewOf(source), 'approved');
  await app.idle(source);
  const messages = app.session.chats.fork(source, 1).transcript.messages();
  expect(messages.at(-1).forPerson).toContain('went on to change a.txt');
  expect([usageOf(messages), usageOf(source.transcript.messages()).input]).toEqual([undefined, 9]);
});

const delegate = [['delegate', { task: 'Look.' }]];

test('a delegate sees the Draft, can neither change it nor delegate, and gives back only its answer', async () => {
  const app = await openApp({ 'a.txt': TEXT }, { timing: 'end' });
  const chat = app.session.chats.create();
  void app.send(chat, [shout(3)], delegate, [read('a.txt'), write('b.txt', 'b'), ...delegate], 'It is loud.');
  const review = await app.reviewOf(chat);
  const { steps, result } = callsOf(chat)[1];
  const [reading, ...refused] = steps.flatMap(({ calls = [] }) => calls);
  expect([result, reading.result]).toEqual(['It is loud.', expect.stringContaining('LINE 3')]);
  expect(refused.map(({ failure }) => failure.type)).toEqual(['permission', 'permission']);
  expect(review.changes.map(({ path }) => path)).toEqual(['a.txt']);
  expect(app.sentBy(chat)).not.toContain('line 20');
});

test("Stop ends a delegate's request", async () => {
  const app = await openApp({});
  const chat = app.session.chats.create();
  const signals = [];
  const turn = app.send(chat, delegate, (signal) => signals.push(signal) && hang(signal));
  await app.until(() => signals.length);
  await chat.stop();
  await turn;
  expect([signals[0].aborted, statesOf(chat)]).toEqual([true, ['cancelled']]);
});

test('a chat in which only the mode was changed keeps that over a reload, and is not left behind', async () => {
  const app = await openApp({});
  app.session.chats.front().update({ mode: 'plan' });
  const { id } = app.session.chats.front().chat();
  expect(app.session.chats.all()).toEqual([]);
  await app.reload();
  expect(app.session.chats.front().chat()).toMatchObject({ id, mode: 'plan' });
  app.session.chats.show(app.session.chats.create());
  await app.reload();
  expect(await app.session.chats.open(id)).toBeUndefined();
});
