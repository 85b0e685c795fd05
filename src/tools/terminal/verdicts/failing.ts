// Reads the names of the failed tests from a runner's output.

const LONGEST_LINE = 400;
const MOST_NAMES = 2000;
const COLOUR = /\p{Cc}\[[\d;]*m/gu;

const NAMING_LINES = Object.values({
  nodeSpec: /^\s*✖ (.+) \([\d.]+ms\)$/,
  tap: /^\s*not ok \d+ - ([^#]+)$/,
  vitest: /^\s*FAIL +(\S.* > .+|\S+(?= \[ ))/,
  jest: /^\s*● (?!Console$|Deprecation Warning|Validation Warning)(.+)/,
  mocha: /^ {4,}\d+\) (.+)/,
  pytest: /^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?$/,
  unittest: /^(?:FAIL|ERROR): (\S+ \(.+?\))/,
  go: /^\s*--- FAIL: (\S+)/,
  cargo: /^test (.+) \.\.\. FAILED$/,
});

/** A name comes once for each line that reports it. */
export function failingTestsIn(output: string): string[] {
  const names = output.split('\n').flatMap((line) => {
    const plain = line.slice(0, LONGEST_LINE).replace(COLOUR, '').trimEnd();
    return NAMING_LINES.map((pattern) => pattern.exec(plain)?.[1]).find(Boolean) ?? [];
  });
  return names.slice(0, MOST_NAMES);
}
