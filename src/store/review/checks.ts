// The checks of a review. They are of what the person has selected in it, and the tests can be run on just that.
import { create } from 'zustand';
import type { ChangeSet } from '../../core/change';
import { toFailure } from '../../core/failure';
import { isInGit, type Path } from '../../core/path';
import type { Finding, TestOffer } from '../../core/proposal';
import { decisionOf, NO_CHOICES, rowsOf } from '../../core/review/choices';
import { onlyPaths } from '../../core/review/items';
import type { ItemSummary, Review } from '../../core/review/review';
import { executor, sets } from '../executor';
import { followDisk } from '../files/disk';
import { logError } from '../notices';
import { useQueue } from './queue';

/** The set whose findings depend on more than the change: on any file that the tests read, and on new runs. */
const TESTS = 'terminal';

/** What approving now would write, before any merge. `counts` has the files that are not as proposed. */
export type Selected = { changes: ChangeSet; counts: ReadonlyMap<Path, ItemSummary['counts']> };

/** Fails if a file's encoding cannot hold what the person typed. */
export async function selectionOf(review: Review): Promise<Selected> {
  const choices = useQueue.getState().choices[review.id] ?? NO_CHOICES;
  const decision = decisionOf(rowsOf(review), choices);
  const changes = await executor.select(review.changes, decision);
  const rewritten = decision.approved.flatMap(({ path, text }) => (text === undefined ? [] : [path]));
  const summaries = await executor.summarize(onlyPaths(changes, rewritten));
  const countsAt = (path: Path) => summaries.find((summary) => summary.path === path)?.counts;
  return { changes, counts: new Map(rewritten.map((path) => [path, countsAt(path)])) };
}

export type Checks = { findings: Finding[]; checking: boolean };

const followers = new Set<() => Promise<void>>();

const checkTestsAgain = () => Promise.all([...followers].map((check) => check()));

followDisk(async (paths) => paths.every(isInGit) || checkTestsAgain());

/** Reports as each check ends, until the returned function is called. */
export function followChecks({ id, chatId }: Review, selection: ChangeSet, onChange: (checks: Checks) => void) {
  const found = new Map<string, Finding[]>();
  const latest = new Map<string, Promise<Finding[]>>();
  const tell = () =>
    followers.has(again) && onChange({ findings: [...found.values()].flat(), checking: latest.size > 0 });

  async function check(name: string): Promise<void> {
    const asked = executor.inspect(name, selection, chatId).catch((error): Finding[] => {
      if (followers.has(again)) logError(error);
      return [{ level: 'info', text: `A check could not be finished: ${toFailure(error).message}` }];
    });
    latest.set(name, asked);
    const findings = await asked;
    if (latest.get(name) !== asked) return;
    latest.delete(name);
    found.set(name, findings);
    tell();
  }

  const again = async () => (useQueue.getState().deciding.includes(id) ? undefined : check(TESTS));
  followers.add(again);
  executor.inspectors().then((names) => Promise.all(names.map(check)), logError);
  return () => void followers.delete(again);
}

/** The run that the person has started from a review. It outlives the dialog, which a question may cover. */
export const useTrial = create<{ trial?: { reviewId: string; offer: TestOffer; error?: string } }>(() => ({}));

export async function runTests({ id, chatId = '' }: Review, offer: TestOffer, selection: ChangeSet): Promise<void> {
  const trial = { reviewId: id, offer };
  useTrial.setState({ trial });
  const failure = await sets.terminal.runTests(offer, selection, chatId).catch(toFailure);
  await checkTestsAgain();
  if (useTrial.getState().trial !== trial) return;
  useTrial.setState({ trial: failure ? { ...trial, error: failure.message } : undefined });
}

export function stopTests(): void {
  useTrial.setState({ trial: undefined });
  sets.terminal.stopTests().catch(logError);
}

useQueue.subscribe(({ reviews }) => {
  const { trial } = useTrial.getState();
  if (trial && !reviews.some(({ id }) => id === trial.reviewId)) stopTests();
});
