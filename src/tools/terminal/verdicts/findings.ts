// What a review says of the tests. A verdict holds only while all that its run saw is what approving would leave.
import { type ChangeSet, touchesFile } from '../../../core/change';
import { isProseFile } from '../../../core/direct/wish';
import { someOf } from '../../../core/format';
import { MOUNT } from '../../../core/path';
import type { Finding, TestCommand } from '../../../core/proposal';
import type { Person } from '../../../core/question';
import { gapsInWords } from '../../../runtimes/gaps';
import { DEFAULT_ENV } from '../../../runtimes/shell/machine';
import { beginWork, type Workspace } from '../../../workspace/workspace';
import { plan } from '../../../workspace/writer/plan';
import { differences, untestedIn } from './evidence';
import { runLogOf, type TestRun } from './run-log';

const MOST_NAMED = 8;
const ASKS_NOBODY: Person = { allow: async () => false, fill: async () => null };

function commandOf({ test: { argv, cwd } }: Pick<TestRun, 'test'>): string {
  const line = argv.join(' ');
  return cwd === MOUNT ? line : `${line} (in ${cwd.replace(`${MOUNT}/`, '')})`;
}

const outcomeOf = ({ exitCode }: TestRun) => (exitCode ? `failed with exit code ${exitCode}` : 'passed');

/** Why the run is neither a pass nor a failure, if it is neither. */
function whyNoVerdict(run: TestRun): string | undefined {
  const refused = gapsInWords(run.gaps, 'refusal');
  if (refused) return `Tests could not run here (${commandOf(run)}): ${refused}.`;
  return run.doubt && `${run.doubt}: ${commandOf(run)}`;
}

export const hasFailed = (run: TestRun): boolean => run.exitCode !== 0 && !whyNoVerdict(run);

export async function testFindings(workspace: Workspace, changes: ChangeSet, chatId: string): Promise<Finding[]> {
  const { disk, blobs } = workspace;
  const all = await runLogOf(workspace).all();
  const files = changes.filter(touchesFile);
  if (!files.length) return [];
  const related = all.filter(({ evidence }) => files.some(({ path }) => evidence.drafted.has(path)));
  const ofChat = related.filter((run) => run.chatId === chatId);
  const own = ofChat.find(({ evidence }) => !untestedIn(evidence, changes).length) ?? ofChat[0];
  const latest = own ?? all.find((run) => run.chatId === chatId) ?? all[0];
  const isCode = files.some(({ path }) => !isProseFile(path));
  const test = latest?.test ?? (isCode && (await usualCommand(workspace)));
  if (!test) return [];
  const offer = { kind: 'run', test } as const;
  const notRun: Finding = { level: 'info', text: `Not tested yet: ${commandOf({ test })}`, offer };
  if (!related.length) return [notRun];

  // Approving merges in what others have saved meanwhile.
  const landing = await plan(changes, disk, blobs);
  const holding = landing.conflicts.length ? [] : await latestHolding(related, landing.changes, workspace);
  const shown = holding.filter((run, at) => at === 0 || hasFailed(run));
  if (shown.length) return Promise.all(shown.map((run) => verdictOf(run, all, workspace)));
  if (!own) return [notRun];

  const paths = landing.conflicts.length ? landing.conflicts : await differences(own.evidence, landing.changes, disk);
  const outdated = `Tests ${outcomeOf(own)} (${commandOf(own)}), but ${someOf(paths, 3)} changed after that run.`;
  return [{ level: 'warning', text: whyNoVerdict(own) ?? outdated, offer }];
}

/** For a folder in which no tests have been run yet. */
async function usualCommand(workspace: Workspace): Promise<TestCommand | undefined> {
  const { openProject, testCommandOf } = await import('../../../runtimes/finding/engine');
  const work = beginWork(workspace, { person: ASKS_NOBODY });
  const line = await testCommandOf(await openProject(work, new AbortController().signal));
  return line ? { argv: line.split(' '), cwd: MOUNT, env: DEFAULT_ENV } : undefined;
}

/** Of each command, the newest run that saw exactly the disk with `changes`. `runs` must have the newest first. */
async function latestHolding(runs: TestRun[], changes: ChangeSet, { disk }: Workspace): Promise<TestRun[]> {
  const byCommand = new Map<string, TestRun>();
  for (const run of runs) {
    if (byCommand.has(commandOf(run))) continue;
    if (!(await differences(run.evidence, changes, disk)).length) byCommand.set(commandOf(run), run);
  }
  return [...byCommand.values()];
}

async function verdictOf(run: TestRun, all: TestRun[], workspace: Workspace): Promise<Finding> {
  const output = run.report?.output;
  const doubt = whyNoVerdict(run);
  if (doubt) return { level: 'warning', text: doubt, output };
  const different = gapsInWords(run.gaps, 'difference');
  const text = `Tests ${outcomeOf(run)} on this draft: ${commandOf(run)}${different && ` (${different})`}`;
  if (!run.exitCode) return { level: 'ok', text };

  const alike = all.filter((other) => commandOf(other) === commandOf(run));
  const [before] = await latestHolding(alike, [], workspace);
  const isExplained = before && (!hasFailed(before) || (before.report && run.report));
  const offer = isExplained ? undefined : ({ kind: 'compare', test: run.test } as const);
  return { level: 'error', text: before ? `${text}\n${comparison(run, before)}` : text, output, offer };
}

/** `run` must have failed. `before` ran without the change. */
function comparison(run: TestRun, before: TestRun): string {
  if (whyNoVerdict(before)) return `Without this change: ${whyNoVerdict(before)}`;
  if (!before.exitCode) return 'Without this change they pass, so none was failing before.';
  const [now = [], then = []] = [run.report?.failing, before.report?.failing];
  if (!now.length || !then.length) return 'They fail without this change too, though perhaps for another reason.';
  // Tests in different files can have the same name.
  const [counts, earlierCounts] = [countsOf(now), countsOf(then)];
  const fresh = [...counts.keys()].filter((name) => (counts.get(name) ?? 0) > (earlierCounts.get(name) ?? 0));
  const old = [...counts.keys()].filter((name) => earlierCounts.has(name));
  return [
    fresh.length ? `Newly failing: ${someOf(fresh, MOST_NAMED, '; ')}` : 'No test is newly failing.',
    old.length
      ? `Failing before this change too: ${someOf(old, MOST_NAMED, '; ')}`
      : 'Only others were failing before.',
  ].join('\n');
}

function countsOf(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
