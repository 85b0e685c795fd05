import { expect, test } from 'vitest';
import { lexMarkdown } from './lex';

test.each([
  ['a short table whose rows are filled out', `${'|a'.repeat(240)}|\n${'|-'.repeat(240)}|\n${'x\n'.repeat(500)}`],
  ['a long list', '- a\n'.repeat(5000)],
  ['a paragraph of many spans', '`a` '.repeat(6000)],
])('%s is too much to draw, so it stays as written, with what follows it', (_, block) => {
  const rest = `${block}\n\n**The end**`;
  const blocks = lexMarkdown(`# Title\n\n${rest}`);
  expect([blocks[0].type, blocks.at(-1)]).toEqual(['heading', { type: 'as-written', raw: rest }]);
});

test('of thousands of code blocks, only the first few hundred are drawn as such', () => {
  expect(lexMarkdown('```js\na\n```\n'.repeat(5000)).length).toBeLessThan(500);
});
