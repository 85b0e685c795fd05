import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptsIn, printExcerpt, textOf } from './excerpt';

const line = fc.constantFrom('', 'a', '  b(c)', '```', '```js', '````', 'x.js', 'y.js (lines 1-2)', '\t`q`');

const excerpt = fc.record({
  path: fc.constantFrom('a.js', 'my notes (old).md', 'Makefile', 'src/[id].tsx'),
  text: fc.array(line).map(textOf),
  range: fc.option(fc.record({ from: fc.integer({ min: 1, max: 99 }), to: fc.nat(99) }), { nil: undefined }),
  readOnly: fc.constantFrom(true, undefined),
});

test('printed excerpts read back as they were, whatever fences and paths they hold', () => {
  fc.assert(
    fc.property(fc.array(excerpt), (excerpts) => {
      expect(excerptsIn([...excerpts.map(printExcerpt), 'Other files: b.js'].join('\n\n'))).toEqual(excerpts);
    }),
  );
});
