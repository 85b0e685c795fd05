import { expect, test } from 'vitest';
import { nudgeFor } from './nudges';

const isNudged = (text, mode = 'agent') => Boolean(nudgeFor({ text, thinking: '', calls: [], cutOff: false }, mode));

test.each([
  'The rate is set here. Next I will open the cart to see how it is used:',
  'Found it.\n\n**Now the tests:**\n',
  '接下来我来修改这个文件：',
  'That is the cause. Let me fix src/cart.js.',
  'Now I’ll run the tests to see if they pass...',
  "I'll start by reading the config",
  "Okay, let's take a look at the router.",
])('%j only announces a step', (text) => {
  expect(isNudged(text)).toBe(true);
});

test.each([
  'I changed the rate. Let me know if that is right.',
  "If you like, I'll update the docs too.",
  'Shall I go on? I will add the tests once the schema is agreed.',
  'Let me check. The rate is 4, in rate.js:1.',
  "Understood, I'll use tabs from now on.",
  'The steps:\n1. I will read the file.\n2. I will edit it.',
  'Run this:\n```sh\nnpm test\n```',
])('%j is an answer', (text) => {
  expect(isNudged(text)).toBe(false);
});

test('a plan may end in what will be changed, but not in what is still to be read', () => {
  expect(['Then I will update the cart.', 'I will read the cart.'].map((text) => isNudged(text, 'plan'))).toEqual([
    false,
    true,
  ]);
});
