import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '../testing/node-workspace.js';
import { applyHunks, diffLines, unifiedDiff } from './diff';

const lines = fc.array(fc.constantFrom(...'aabbcdefghij', ''), { maxLength: 30, size: 'max' });

test('all hunks give the new text and none the old, also when there is no time', () => {
  fc.assert(
    fc.property(lines, lines, fc.constantFrom(0, 1000), (before, after, timeout) => {
      const hunks = diffLines(before, after, timeout);
      expect(applyHunks(before, after, hunks)).toEqual(after);
      expect(applyHunks(before, after, [])).toEqual(before);
      for (const [at, hunk] of hunks.entries())
        expect(hunk.beforeStart).toBeGreaterThan(hunks[at - 1]?.beforeEnd ?? -1);
    }),
  );
});

test('any subset of hunks gives what applying them one by one shows', () => {
  fc.assert(
    fc.property(lines, lines, fc.infiniteStream(fc.boolean()), (before, after, picks) => {
      const chosen = diffLines(before, after).filter(() => picks.next().value);
      const shown = [...before];
      for (const { beforeStart, beforeEnd, afterStart, afterEnd } of chosen.toReversed()) {
        shown.splice(beforeStart, beforeEnd - beforeStart, ...after.slice(afterStart, afterEnd));
      }
      expect(applyHunks(before, after, chosen)).toEqual(shown);
    }),
  );
});

test('without time, scattered changes in a long file are still told apart', () => {
  const before = Array.from({ length: 80_000 }, (_, at) => `${at}`);
  const after = before.map((line, at) => (at % 2 ? line : `${line}!`));
  expect(diffLines(before, after, 0)).toHaveLength(40_000);
});

const long = Array.from({ length: 30 }, (_, at) => (at % 10 ? `  line ${at}\n` : `def f${at}():\n`)).join('');

test.each([
  ['', 'a\n'],
  ['a\n', ''],
  ['a\nb', 'a\nb\n'],
  ['a\r\nb\r\n', 'a\r\nc\r\n'],
  [long, long],
  [long, long.replace('line 5', 'five').replace('line 12', 'twelve').replace('  line 27\n', '')],
])('a unified diff is what git prints (%#)', (before, after) => {
  const { stdout } = spawnSync('git', ['diff', '--no-index', 'a', 'b'], { cwd: tempFolder({ a: before, b: after }) });
  expect(unifiedDiff(before, after)).toBe(/^@@.*/ms.exec(stdout.toString())?.[0] ?? '');
});
