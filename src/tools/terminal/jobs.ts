// Commands that no tool call waits for. Each has a layer of its own, which is reviewed by itself when it ends.

import type { ChangeSet } from '../../core/change';
import { Failure, messageOf } from '../../core/failure';
import type { Path } from '../../core/path';
import type { Draft } from '../../workspace/draft';
import { beginWork, type Work } from '../../workspace/workspace';
import type { Executor } from '../set';
import type { ToolContext } from '../tool';
import type { Terminal } from './terminal';
import { terminals } from './terminals';
import { watchForTests } from './test-runs';

const MOST_RUNNING = 6;
const MOST_KEPT = 12;
const DRAFT_CHECK_MS = 200;

/** The drafted paths that each job started from, until its own changes are put up for review. */
const foundations = new Map<Terminal, Set<Path>>();

export function startJob(
  executor: Executor,
  command: string,
  seconds: number,
  { draft, readOnly }: ToolContext,
): Terminal {
  const jobs = terminals.all('background');
  if (jobs.filter(({ busy }) => busy).length >= MOST_RUNNING) {
    throw new Failure('too_large', `${MOST_RUNNING} background commands are running. End one with kill_terminal.`);
  }
  for (const old of jobs.slice(0, 1 - MOST_KEPT)) if (!foundations.has(old)) terminals.close(old.id);
  const { workspace } = executor;
  const job = terminals.add('background', terminals.agentOf(draft).shell, draft);
  const foundation = new Set(draft.files.paths);
  foundations.set(job, foundation);
  const work = beginWork(workspace, { draft, readOnly, isJob: true });

  const finish = async () => {
    const watched = watchForTests(work);
    await job.run(watched.work, command, { seconds, onProgram: watched.onProgram });
    const { changes, intents } = await work.finish();
    if (!changes.length && !intents.length) return;
    // Its changes may build on the draft's, so the person decides on those first.
    const exit = job.status;
    job.report(`${exit}; its changes wait for the review of the draft`);
    while (foundations.has(job) && [...foundation].some(draft.files.covers)) {
      await new Promise((resolve) => setTimeout(resolve, DRAFT_CHECK_MS));
    }
    if (foundations.delete(job)) await review(executor, job, work, exit);
    else job.report(`${exit}; its changes were discarded, because the draft that it started from was rejected`);
  };
  finish()
    .catch((error) => job.report(messageOf(error)))
    .finally(() => {
      foundations.delete(job);
      job.note(`[${job.status}]`);
    });
  return job;
}

export function cancelJobsOn(rejected: ChangeSet, draft?: Draft): void {
  for (const [job, foundation] of foundations) {
    if (job.draft !== draft || !rejected.some(({ path }) => foundation.has(path))) continue;
    foundations.delete(job);
    job.stop('Cancelled, because the draft that it started from was rejected.');
  }
}

/** The person's commands work from the disk. Resolves once their changes, if any, have been decided on. */
export async function runForPerson(executor: Executor, terminal: Terminal, command: string): Promise<void> {
  const work = beginWork(executor.workspace);
  try {
    await terminal.run(work, command);
    const exit = terminal.status;
    const written = await review(executor, terminal, work, exit);
    if (written !== undefined) terminal.note(written ? '[Changes applied]' : '[Changes not applied]');
  } catch (error) {
    terminal.note(`[${messageOf(error)}]`);
  }
}

/** Resolves to whether anything was written, or to nothing if there was nothing to review. */
async function review(executor: Executor, terminal: Terminal, work: Work, exit: string): Promise<boolean | undefined> {
  const proposal = await work.finish();
  if (!proposal.changes.length && !proposal.intents.length) return undefined;
  const id = crypto.randomUUID();
  terminal.report(`${exit}; its changes are in review`, id);
  const whose = terminal.kind === 'person' ? 'Your command' : 'Background command';
  const written = await executor.propose(`${whose}: ${terminal.command}`, { ...proposal, id }, work.draft);
  terminal.report(`${exit}; its changes were ${written ? 'applied' : 'not applied'}`);
  return written;
}
