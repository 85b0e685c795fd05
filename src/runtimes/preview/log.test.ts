import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withEntry } from './log';

test('a flood of logs pushes out no error, and the log stays bounded', () => {
  const entry = fc.record({ level: fc.constantFrom('log', 'error'), text: fc.nat(200).map(String) });
  fc.assert(
    fc.property(fc.array(entry, { minLength: 500, maxLength: 900 }), (entries) => {
      const log = entries.reduce((earlier, added) => withEntry(earlier, added), []);
      const countErrors = (all) => all.reduce((sum, { level, count = 1 }) => sum + (level === 'error' ? count : 0), 0);
      expect(log.length).toBeLessThanOrEqual(300);
      expect(countErrors(log)).toBe(countErrors(entries));
    }),
    { numRuns: 10 },
  );
});
