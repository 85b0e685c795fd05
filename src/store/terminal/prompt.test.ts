import { expect, test } from 'vitest';
import { completed, EMPTY, edit, wordAt } from './prompt';

const [UP, DOWN, LEFT, HOME, BACKSPACE, WORD_BACK] = ['\x1b[A', '\x1b[B', '\x1b[D', '\x1b[H', '\x7f', '\x17'];

test.each([
  [['ls', LEFT, 'x'], 'lx|s'],
  [['a👩‍💻', BACKSPACE], 'a|'],
  [['git log  ', WORD_BACK], 'git |'],
  [['ab', HOME, LEFT, BACKSPACE], '|ab'],
  [['new', UP], 'second|'],
  [['new', UP, UP, UP], 'first|'],
  [['new', UP, DOWN, DOWN], 'new|'],
  [['a\rb\x07\r'], 'a\nb\n|'],
  [['\x1b[15~'], '|'],
])('the keys %j leave %j', (keys, expected) => {
  const { before, after } = keys.reduce((prompt, key) => edit(prompt, key, ['first', 'second']), EMPTY);
  expect(`${before}|${after}`).toBe(expected);
});

test.each([
  ['gre', ['grep'], 'grep ', true],
  ['ls | so', ['sort', 'source'], 'ls | so', true],
  ['cat s', ['src/'], 'cat src/', false],
  ['cat ', ['a1', 'a2'], 'cat a', false],
  ['cat my\\ n', ['my notes $(x).txt'], 'cat my\\ notes\\ \\$\\(x\\).txt ', false],
  ['cat "my n', ['my notes $x.txt'], 'cat "my notes \\$x.txt" ', false],
  ["cat 'my d", ['my docs/'], "cat 'my docs/", false],
  ["echo 'a | b' 'it", ["it's"], "echo 'a | b' 'it'\\''s' ", false],
  ['cat "my docs"/a', ['my docs/a b'], 'cat my\\ docs/a\\ b ', false],
])('%j completes with %j to %j', (before, candidates, expected, isCommand) => {
  expect(completed({ before, after: '' }, candidates).before).toBe(expected);
  expect(candidates[0].startsWith(wordAt({ before, after: '' }).word)).toBe(true);
  expect(wordAt({ before, after: '' }).isCommand).toBe(isCommand);
});
