// Runs the tests for the person, on what they have selected in a review or without it. What the run writes is dropped.
import type { ChangeSet } from '../../../core/change';
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import type { TestCommand, TestOffer } from '../../../core/proposal';
import { outsideGit } from '../../../core/review/items';
import { serially } from '../../../core/serial';
import { shellWord } from '../../../core/shell-word';
import { borrowMirror } from '../../../runtimes/native/mirroring';
import { Draft } from '../../../workspace/draft';
import { beginWork, type Workspace } from '../../../workspace/workspace';
import { plan } from '../../../workspace/writer/plan';
import { Terminal } from '../terminal';
import { watchForTests } from '../test-runs';
import { failingTestsIn } from './failing';
import { hasFailed } from './findings';
import { runLogOf, type TestRun } from './run-log';

const LONGEST_OUTPUT = 20_000;

export function createTrials(workspace: Workspace) {
  const draft = new Draft(workspace, 'trial');
  const inTurn = serially();
  let underWay = new AbortController();

  async function runOn(changes: ChangeSet, test: TestCommand, signal: AbortSignal, chatId?: string): Promise<TestRun> {
    draft.update(changes, draft.files.paths);
    const runs: TestRun[] = [];
    const watched = watchForTests(beginWork(workspace, { draft }), (run) => runs.push(run));
    const terminal = new Terminal('trial', 'person', () => {}, { cwd: test.cwd, env: test.env });
    const line = test.argv.map(shellWord).join(' ');
    const { output } = await terminal.run(watched.work, line, { signal, onProgram: watched.onProgram });
    const outermost = runs.at(-1);
    if (!outermost) throw new Failure('invalid', `${line} ran no tests. ${output.slice(-500)}`);
    const report = { output: output.slice(-LONGEST_OUTPUT), failing: failingTestsIn(output) };
    const run = { ...outermost, test, chatId, report };
    await runLogOf(workspace).add(run);
    return run;
  }

  const stopTests = (): void => underWay.abort(new Failure('cancelled', 'Stopped.'));

  return {
    stopTests,

    /** Ends the one before it. Afterwards, the review's findings have the outcome. */
    runTests({ kind, test }: TestOffer, selection: ChangeSet, chatId: string): Promise<void> {
      stopTests();
      underWay = new AbortController();
      const { signal } = underWay;
      return inTurn(async () => {
        draft.secrets.forgetAnswers();
        borrowMirror(draft, chatId);
        // If they also fail without the change, only the whole output of both runs tells which.
        if (kind === 'compare' && !hasFailed(await runOn([], test, signal))) return;
        const { changes, conflicts } = await plan(outsideGit(selection), workspace.disk, workspace.blobs);
        if (conflicts.length) {
          throw new Failure(
            'conflict',
            `${someOf(conflicts)} changed on disk in the same lines. Leave that out first.`,
          );
        }
        await runOn(changes, test, signal, chatId);
      });
    },
  };
}
