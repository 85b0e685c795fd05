import { expect, test } from 'vitest';
import { deferred } from '../core/deferred';
import { ModelError } from '../core/model';
import { createSlots } from './slots';

test.each([
  ['turns a second request away', false, 3],
  ['must get one request at a time', true, 2],
])('a chat waits, and says so, for a server that %s', async (_, alone, requests) => {
  const firstReply = deferred();
  const answers = [() => firstReply.promise, () => Promise.reject(new ModelError('busy', 'No slot'))].slice(
    0,
    requests - 1,
  );
  let asked = 0;
  const model = createSlots()({ model: { reply: async () => answers[asked++]?.() ?? 'second' }, server: 'one', alone });
  const { signal } = new AbortController();
  const statuses = [];
  const replies = [model.reply({}, signal, () => {}), model.reply({}, signal, ({ status }) => statuses.push(status))];
  await new Promise(setImmediate);
  expect([asked, statuses]).toEqual([requests - 1, [expect.stringContaining('another chat')]]);
  firstReply.resolve('first');
  expect([await Promise.all(replies), asked, statuses.at(-1)]).toEqual([['first', 'second'], requests, undefined]);
});
