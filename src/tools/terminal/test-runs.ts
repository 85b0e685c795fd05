// Remembers the last run of the tests and the files that it saw, so that a review can say whether they passed.
import { type Hash, hashOf } from '../../core/bytes';
import { type ChangeSet, isContent, touchesFile } from '../../core/change';
import { someOf } from '../../core/format';
import { mapParallel } from '../../core/parallel';
import { isInGit, MOUNT, type Path } from '../../core/path';
import type { Finding } from '../../core/proposal';
import { type Gap, gapsInWords } from '../../runtimes/gaps';
import type { EndedProgram } from '../../runtimes/shell/run';
import type { Work } from '../../workspace/workspace';

const RUNS_TESTS = [
  /^(npx (-\S+ )*)?(pytest|vitest|jest|mocha)( |$)/,
  /^python3? (-\S+ )*(-m ?(pytest|unittest)|\S*bin\/pytest|\S*manage\.py test)( |$)/,
  /^(node|tsx) (\S+ )*--test( |$)/,
  /^(npm|yarn|pnpm) (-\S+ |(-F|--filter|-w|-?-?workspace) \S+ )*(t|(run(-script)? )?test(:\S+)?)( |$)/,
];
const RUNS_NONE = / (--version|--help|-h|--co|--collect-only|--listTests)( |$)|vitest list/;

/** A test file that is run as a script counts only if it prints a runner's summary, since it may only declare tests. */
const RUNS_TEST_FILE = /^(python3?|node|tsx) (-\S+ )*\S*test\S*( |$)/;
const SUMMARY = /^[ℹ#] pass \d|^Ran \d+ tests? in /m;

/** How each runner ends when it found no test, or skipped all that it found. */
const NONE_PASSED = [
  /^[ℹ#] pass 0$/m,
  /^No test files found|^Tests: (?!.*passed)/m,
  /^Ran (?:0 tests.*\s+OK|(\d+) tests? in .*\s+OK \(skipped=\1\))/m,
  /^(=+ )?(no tests ran|(\d+ (skipped|deselected|xfailed|warnings?),? )+) ?in [\d.]+s/m,
  /^(?:no tests?( specified| yet)?|.*: no test specified)\W*$/im,
];

/** Why a run that ended with exit code 0 is no pass. */
function doubtIn(output: string): string | undefined {
  const ranNone = NONE_PASSED.some((pattern) => pattern.test(output));
  return ranNone ? 'No test ran, since none was found or all were skipped' : undefined;
}

/** `seen` has the version of each drafted file: null for one that was gone. */
type Run = { command: string; exitCode: number; doubt?: string; gaps: Gap[]; seen: Map<Path, Hash | null> };

/** The latest run of each command, the newest last. */
let runs: Run[] = [];

/** It listens to programs and not to lines, since `npm test | tail` ends with the exit code of `tail`. */
export const watchForTests =
  (work: Work) =>
  async ({ argv, cwd, exitCode, lastOutput, gaps }: EndedProgram) => {
    const line = argv.join(' ');
    const runsTests =
      RUNS_TESTS.some((one) => one.test(line)) || (RUNS_TEST_FILE.test(line) && SUMMARY.test(lastOutput));
    if (!runsTests || RUNS_NONE.test(line)) return;
    const command = cwd === MOUNT ? line : `${line} (in ${cwd.replace(`${MOUNT}/`, '')})`;
    const doubt = exitCode ? undefined : doubtIn(lastOutput);
    const paths = work.touched().filter((path) => !isInGit(path));
    const versions = await mapParallel(paths, async (path) => {
      const isFile = (await work.raw.stat(path))?.kind === 'file';
      return [path, isFile ? await hashOf(await work.raw.read(path)) : null] as const;
    });
    runs = [
      ...runs.filter((run) => run.command !== command).slice(-9),
      { command, exitCode, doubt, gaps, seen: new Map(versions) },
    ];
  };

/** Once the person has decided, the draft that was tested is no more. */
export function forgetTestRun(): void {
  runs = [];
}

/** The last run, and any earlier one that failed on the very same files. */
export const testFindings = (changes: ChangeSet): Finding[] =>
  runs.flatMap((run) => findingsOf(run, changes).filter(({ level }) => run === runs.at(-1) || level === 'error'));

function findingsOf({ command, exitCode, doubt, gaps, seen }: Run, changes: ChangeSet): Finding[] {
  const files = changes.filter(touchesFile);
  if (!files.some(({ path }) => seen.has(path))) return [];
  const refused = gapsInWords(gaps, 'refusal');
  if (refused) return [{ level: 'warning', text: `Tests could not run here (${command}): ${refused}.` }];
  if (doubt) return [{ level: 'warning', text: `${doubt}: ${command}` }];
  const untested = files.filter(({ path, after }) => seen.get(path) !== (isContent(after) ? after.hash : null));
  const verdict = exitCode ? `failed with exit code ${exitCode}` : 'passed';
  const different = gapsInWords(gaps, 'difference');
  const caveat = different && ` (${different})`;
  if (!untested.length)
    return [{ level: exitCode ? 'error' : 'ok', text: `Tests ${verdict} on this draft: ${command}${caveat}` }];
  const names = someOf(
    untested.map(({ path }) => path),
    3,
  );
  return [{ level: 'warning', text: `Tests ${verdict} (${command}), but ${names} changed after that run.` }];
}
