// Reads the names of the failed tests from a runner's output. Each has its suites before it, since names repeat.
import { withoutColours } from '../../../runtimes/colours';

const LONGEST_LINE = 400;
const MOST_NAMES = 2000;
const MOST_SUITES = 20;

/** Of the runners that give the whole name on one line. */
const NAMING_LINES = Object.values({
  vitest: /^ FAIL +(\S.* > .+|\S+(?= \[ ))/,
  pytest: /^(?:FAILED|ERROR) (\S+\.py(?:::[^[ ]+(?:\[.*?\])?)?)(?: - .*)?$/,
  unittest: /^(?:FAIL|ERROR): (\S+ \(.+?\))/,
  go: /^\s*--- FAIL: (\S+)/,
  goBuild: /^FAIL\t(\S+ \[(?:build|setup) failed\])/,
  cargo: /^test (.+) \.\.\. FAILED$/,
  maven: /^(?:\[ERROR\] )?(\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
});

const namedInOneLine = (lines: string[]) =>
  lines.flatMap((line) => NAMING_LINES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean) ?? []);

/** Node's spec and TAP reporters indent a suite's tests, and then fail the suite for them. */
function namedByNode(lines: string[]): string[] {
  const names: string[] = [];
  let suites: { indent: number; name: string; isExplained: boolean }[] = [];
  for (const [at, line] of lines.entries()) {
    const indent = line.length - line.trimStart().length;
    const begun = /^\s*(?:▶|# Subtest:) (.+)/.exec(line)?.[1];
    const failed = (/^\s*✖ (.+) \([\d.]+ms\)$/.exec(line) ?? /^\s*not ok \d+ - ((?:\\.|[^#\\])+)$/.exec(line))?.[1];
    const isRepeat = lines[at - 1]?.startsWith('test at ');
    if (isRepeat || !(begun || failed)) continue;
    const own = suites.find((suite) => suite.indent === indent && suite.name === failed);
    suites = suites.filter((suite) => suite.indent < indent);
    if (begun) suites.push({ indent, name: begun, isExplained: false });
    if (!failed) continue;
    if (!own?.isExplained) names.push([...suites.map(({ name }) => name), failed].join(' > '));
    for (const suite of suites) suite.isExplained = true;
  }
  return names.map((name) => name.replace(/\\([\\#])/g, '$1'));
}

/** Jest names a file, and then its tests. After many files it says it all again. */
function namedByJest(lines: string[]): string[] {
  const names = new Set<string>();
  let file = '';
  for (const line of lines) {
    file = /^ ?FAIL +(.+?)(?: \([\d.]+ m?s\))?$/.exec(line)?.[1] ?? file;
    const name = /^ {2}● (?!Console$|Deprecation Warning|Validation Warning)(.+)/.exec(line)?.[1];
    if (file && name) names.add(`${file} › ${name}`);
  }
  return [...names];
}

/** Mocha numbers its failures after the counts, with a line for each suite and a colon after the test. */
function namedByMocha(lines: string[]): string[] {
  const names: string[] = [];
  let next = 0;
  for (const [at, line] of lines.entries()) {
    if (/^ {2}\d+ failing$/.test(line)) next = 1;
    const number = `  ${next}) `;
    if (!next || !line.startsWith(number)) continue;
    const parts = [line.slice(number.length), ...lines.slice(at + 1, at + MOST_SUITES)].map((part) => part.trim());
    const title = parts.slice(0, parts.findIndex((part) => part.endsWith(':')) + 1).join(' > ');
    if (title) names.push(title.slice(0, -1));
    next++;
  }
  return names;
}

/** Lathe's own stand-in for Vitest, Jest and Mocha. */
function namedByStandIn(lines: string[]): string[] {
  if (!lines.some((line) => /^Duration: \d+ms$/.test(line))) return [];
  return lines.flatMap((line) => /^FAIL (.+)/.exec(line)?.[1] ?? []);
}

/** Tests in different files can have the same name, which then comes once for each. */
export function failingTestsIn(output: string): string[] {
  const lines = output.split('\n').map((line) => withoutColours(line.slice(0, LONGEST_LINE)).trimEnd());
  const byStandIn = namedByStandIn(lines);
  const ofJavaScript = byStandIn.length
    ? byStandIn
    : [namedByNode, namedByJest, namedByMocha].flatMap((read) => read(lines));
  return [...ofJavaScript, ...namedInOneLine(lines)].slice(0, MOST_NAMES);
}
