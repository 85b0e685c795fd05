import { expect, test } from 'vitest';
import { describeUsage, usageOf } from './usage';

const reply = (usage, steps) => ({ role: 'assistant', calls: steps ? [{ steps }] : [], usage });

test.each([
  [[reply({ input: 900, output: 40 }), reply()], '940 tokens'],
  [[reply({ input: 2000, output: 0, cached: 0 })], '2K tokens · 0% cached'],
  [
    [
      reply({ input: 10_000, output: 500, cached: 0, cost: 0.03 }, [
        reply({ input: 30_000, output: 500, cached: 30_000, cost: 0.0012 }),
      ]),
    ],
    '41K tokens · 75% cached · $0.0312',
  ],
])("a chat's use is the sum of what its servers counted, its delegates' too (%#)", (messages, brief) => {
  expect(describeUsage(usageOf(messages)).brief).toBe(brief);
});
