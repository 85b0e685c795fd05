import { expect, test } from 'vitest';
import { fit } from './fit';

const tokensOf = (text: string) => text.length;
const short = { label: 'short', text: 'x'.repeat(100) };
const long = { label: 'long', text: `start${'-'.repeat(9992)}end` };

test('attachments that fit together are left alone', () => {
  expect(fit([long, short], 10_100, tokensOf)).toEqual([long, short]);
});

test('a long attachment gets the room that the short ones leave, and says what it lost', () => {
  const [cut, whole] = fit([long, short], 1100, tokensOf);
  expect(whole).toBe(short);
  expect(cut?.label).toBe('long (cut)');
  expect(cut?.text).toMatch(/^start-{495}\n\[9,000 characters are left out.*\]\n-{497}end$/);
});
