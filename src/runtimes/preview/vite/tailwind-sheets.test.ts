import { expect, test } from 'vitest';
import { tailwindSheets } from './tailwind-sheets';

const failing = { tailwind: () => Promise.reject(new Error('Cannot apply unknown utility class `p-huge`')) };

test.each([
  ['@import "tailwindcss";', true],
  ['a { color: theme(colors.brand) }', true],
  ['@media screen(md) { a { top: 0 } }', true],
  ['@media screen and (width > 9px) { a { color: var(--theme) } } /* @apply */', false],
])('whether %s is left to Tailwind is %s', (css, isLeft) => {
  expect(tailwindSheets(failing).stylesOf('a.css', css)).toBe(isLeft ? '' : css);
});

test("Tailwind's error names the sheet and the line", async () => {
  const sheets = tailwindSheets(failing);
  sheets.stylesOf('a.css', 'a {\n  @apply p-huge;\n}');
  const fault = { path: 'a.css', line: 2, text: 'Tailwind failed: Cannot apply unknown utility class `p-huge`' };
  await expect(sheets.update([])).rejects.toMatchObject({ fault });
});
