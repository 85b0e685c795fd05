import { expect, test } from 'vitest';
import { pathsIn, wishOf } from './wish';

test.each([
  ['Why does the cart use a Map?', 'question'],
  ['Explain how to add a coupon', 'question'],
  ['Which file should I read first?', 'question'],
  ['Can you make the button red?', 'change'],
  ['Why is the total wrong? Fix it.', 'change'],
  ['The badge should be green', 'change'],
  ['In a.js, sort the names', 'change'],
  ['Thanks!', 'unclear'],
  ['Ändere den Port auf 8080', 'unclear'],
])('"%s" is taken for: %s', (text, kind) => expect(wishOf(text).kind).toBe(kind));

test.each([
  ['Rename the function calc to total everywhere', { from: 'calc', to: 'total' }],
  ['rename `getUser()` to `loadUser`', { from: 'getUser', to: 'loadUser' }],
  ['Rename parse_row in io.py to read_row.', { from: 'parse_row', to: 'read_row' }],
  ['Rename utils.js to format.js', undefined],
])('"%s" renames %o', (text, renaming) => expect(wishOf(text).renaming).toEqual(renaming));

test('paths are found in a sentence, however they are marked', () => {
  expect(pathsIn('See @src/a.ts, (./b.py) and `.gitignore`; then the Makefile and docs\\c.md.')).toEqual([
    'src/a.ts',
    'b.py',
    '.gitignore',
    'Makefile',
    'docs/c.md',
  ]);
});

test.each([
  ['Run the tests and fix what fails', { onlyAboutTests: true, runs: false }],
  ['Round the total, so that the tests pass', { onlyAboutTests: false, aboutFailingTests: true }],
  ['Review my uncommitted changes', { kind: 'question', aboutUncommitted: true }],
  ['Add the changes to the log', { aboutUncommitted: false }],
])('"%s" means %o', (text, meaning) => expect(wishOf(text)).toMatchObject(meaning));
