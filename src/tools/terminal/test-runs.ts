// Notices the runs of tests among a command's programs, and records each with what it saw.
import type { EndedProgram } from '../../runtimes/shell/run';
import type { Work } from '../../workspace/workspace';
import {
  LACKED_A_DOWNLOAD,
  NO_TOOLCHAIN_TEST_PASSED,
  RUNS_NO_TOOLCHAIN_TEST,
  RUNS_TOOLCHAIN_TESTS,
} from './toolchain-tests';
import { observe } from './verdicts/evidence';
import { runLogOf, type TestRun } from './verdicts/run-log';

const RUNS_TESTS = [
  ...RUNS_TOOLCHAIN_TESTS,
  /^(npx (-\S+ )*)?(pytest|vitest|jest|mocha)( |$)/,
  /^python3? (-\S+ )*(-m ?(pytest|unittest)|\S*bin\/pytest|\S*manage\.py test)( |$)/,
  /^(node|tsx) (\S+ )*--test( |$)/,
  /^(npm|yarn|pnpm) (-\S+ |(-F|--filter|-w|-?-?workspace) \S+ )*(t|(run(-script)? )?test(:\S+)?)( |$)/,
];
/** The machine's programs are also called by a path, or through the project's environment. */
const WAY_TO_PROGRAM = /^\S*\/|^(uv run|poetry run|pnpm exec) |^(pnpm|yarn) (?=vitest|jest|mocha)/;

const RUNS_NONE = / (--version|--help|-h|--co|--collect-only|--listTests)( |$)|vitest list/;

/** A test file that is run as a script counts only if it prints a runner's summary, since it may only declare tests. */
const RUNS_TEST_FILE = /^(python3?|node|tsx) (-\S+ )*\S*test\S*( |$)/;
const SUMMARY = /^[ℹ#] pass \d|^Ran \d+ tests? in /m;

/** How each runner ends when it found no test, or skipped all that it found. */
const NONE_PASSED = [
  ...NO_TOOLCHAIN_TEST_PASSED,
  /^[ℹ#] pass 0$/m,
  /^No test files found|^Tests: (?!.*passed)/m,
  /^Ran (?:0 tests.*\s+OK|(\d+) tests? in .*\s+OK \(skipped=\1\))/m,
  /^(=+ )?(no tests ran|(\d+ (skipped|deselected|xfailed|warnings?),? )+) ?in [\d.]+s/m,
  /^(?:no tests?( specified| yet)?|.*: no test specified)\W*$/im,
];

/** Why the exit code is no verdict, if it is none. */
function doubtAbout(exitCode: number, output: string): string | undefined {
  if (exitCode === 127) return 'The tests did not run, since a program is missing';
  if (exitCode && LACKED_A_DOWNLOAD.some((pattern) => pattern.test(output)))
    return 'The tests did not run, since a package could not be downloaded';
  const ranNone = !exitCode && NONE_PASSED.some((pattern) => pattern.test(output));
  return ranNone ? 'No test ran, since none was found or all were skipped' : undefined;
}

function runsTests({ argv, lastOutput }: EndedProgram): boolean {
  const line = argv.join(' ').replace(WAY_TO_PROGRAM, '');
  if (RUNS_NONE.test(line) || RUNS_NO_TOOLCHAIN_TEST.test(line)) return false;
  return RUNS_TESTS.some((one) => one.test(line)) || (RUNS_TEST_FILE.test(line) && SUMMARY.test(lastOutput));
}

/**
 * The command must run with the `work` and `onProgram` that are returned. It listens to programs and not to lines,
 * since `npm test | tail` ends with the exit code of `tail`. With `onTrial`, the command's writes are to be thrown
 * away, and its runs go there in place of the log.
 */
export function watchForTests(given: Work, onTrial?: (run: TestRun) => void) {
  const { work, evidence } = observe(given);
  let earlier: { run: TestRun; depth: number }[] = [];

  async function onProgram(ended: EndedProgram): Promise<void> {
    if (!runsTests(ended)) return;
    const { argv, cwd, env, depth, exitCode, lastOutput, gaps } = ended;
    const doubt = doubtAbout(exitCode, lastOutput);
    const seen = await evidence(!onTrial);
    const chatId = seen.drafted.size ? work.draft?.id : undefined;
    const run = { test: { argv, cwd, env }, chatId, exitCode, doubt, gaps, evidence: seen };
    if (onTrial) return onTrial(run);
    // A failure that a script swallows, as in `jest || true`, stays on record.
    const inner = earlier.filter((one) => one.depth > depth && (exitCode || !one.run.exitCode)).map((one) => one.run);
    earlier = [...earlier.filter((one) => one.depth <= depth), { run, depth }];
    await runLogOf(work.workspace).add(run, inner);
  }

  return { work, onProgram };
}
