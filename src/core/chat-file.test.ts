import fc from 'fast-check';
import { expect, test } from 'vitest';
import { promptMessages } from '../agent/prompt';
import { fromJson, toJson, toMarkdown } from './chat-file';
import { Failure } from './failure';

const call = {
  id: 'a',
  name: 'read_file',
  arguments: { path: 'a.md' },
  summary: 'Read a.md',
  state: 'done',
  result: '```\nx',
};
const MESSAGES = [
  { role: 'user', text: 'Hello', attachments: [], images: [], sightings: [] },
  { role: 'assistant', text: 'Hi', thinking: '', calls: [call] },
  { role: 'compaction', from: 1, summary: 'A greeting', pinned: [0], wholeFrom: 1 },
  { role: 'note', forPerson: 'Stopped.' },
];

test('a chat comes back from JSON as it went', () => {
  expect(fromJson(toJson('Title', MESSAGES))).toEqual({ title: 'Title', messages: MESSAGES });
});

test("a plan's steps and a delegate's come back, also from a file that has only the plan's arguments", () => {
  const input = { steps: ['One', 'Two'] };
  const plan = { ...call, name: 'propose_plan', tool: 'propose_plan', arguments: input, input };
  const through = (one) => fromJson(toJson('', [{ ...MESSAGES[1], calls: [one] }])).messages[0].calls[0];
  expect(through({ ...plan, arguments: { plan: 'One, two' } }).input).toEqual(input);
  expect(through({ ...plan, tool: undefined, input: undefined })).toEqual(plan);
  expect(through({ ...call, input: { path: 'a.md' }, steps: MESSAGES })).toEqual({ ...call, steps: [MESSAGES[1]] });
});

test('a call that had not ended is imported as cancelled, with a result and no changes', () => {
  const waiting = { ...call, state: 'in-review', result: undefined, output: { changes: [{ path: 'a' }] } };
  const [{ calls }] = fromJson(toJson('', [{ ...MESSAGES[1], calls: [waiting] }])).messages;
  expect(calls).toEqual([{ ...call, state: 'cancelled', result: expect.stringContaining('cancelled') }]);
});

test('a fence in a result cannot end its block in Markdown', () => {
  expect(toMarkdown('Title', MESSAGES)).toContain('````\n```\nx\n````');
});

test('a damaged file is refused with a reason, or gives a chat that can be sent', () => {
  const places = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  fc.assert(
    fc.property(fc.nat(), fc.jsonValue(), fc.option(fc.nat(600)), (which, junk, length) => {
      const file = JSON.parse(toJson('Title', MESSAGES));
      const all = places(file);
      const [owner, key] = all[which % all.length];
      owner[key] = junk;
      try {
        const { messages } = fromJson(JSON.stringify(file).slice(0, length ?? undefined));
        return promptMessages(messages).every(({ text }) => typeof text === 'string');
      } catch (error) {
        return error instanceof Failure && error.message.includes('not a chat');
      }
    }),
    { numRuns: 1500 },
  );
});
