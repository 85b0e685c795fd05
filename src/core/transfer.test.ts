import { transferHandlers } from 'comlink';
import { expect, test } from 'vitest';
import { Failure } from './failure';

const usual = transferHandlers.get('throw');
await import('./transfer');
const ours = transferHandlers.get('throw');

test.each([
  ['between two sides that keep types', ours, ours, { type: 'invalid', message: 'No such class.' }],
  ['to a worker with plain comlink', ours, usual, { message: 'No such class.' }],
  ['from a worker with plain comlink', usual, ours, { type: 'unknown', message: 'No such class.' }],
])('an error keeps its message %s', (_, sender, receiver, expected) => {
  const [sent] = sender?.serialize({ value: new Failure('invalid', 'No such class.') }) ?? [];
  expect(() => receiver?.deserialize(structuredClone(sent))).toThrow(expect.objectContaining(expected));
});
