// The folder's latest runs of its tests. They are stored, so that a review still has its verdict after a reload.
import type { TestCommand } from '../../../core/proposal';
import { serially } from '../../../core/serial';
import type { Gap } from '../../../runtimes/gaps';
import { keptRecords } from '../../../workspace/kept';
import { namesSecret } from '../../../workspace/secret-values';
import type { Secrets } from '../../../workspace/secrets';
import type { Workspace } from '../../../workspace/workspace';
import type { Evidence } from './evidence';

const MOST = { ofOneChat: 8, inAll: 32 };

export type TestRun = {
  test: TestCommand;
  /** The chat on whose Draft it ran, until that Draft is decided on. */
  chatId?: string;
  exitCode: number;
  /** Why exit code 0 is no pass. */
  doubt?: string;
  gaps: Gap[];
  evidence: Evidence;
  /** Only of a run that the person started: the end of its output, and the failed tests that it named. */
  report?: { output: string; failing: string[] };
};

type Logged = TestRun & { serial: number };

/** A run whose command line holds a secret is not stored at all. */
function withoutSecrets(run: Logged, secrets: Secrets): Logged | undefined {
  const { test, report } = run;
  const holdsSecret = (text: string) => secrets.foundIn(text).size > 0;
  if (holdsSecret(test.argv.join(' '))) return undefined;
  const harmless = Object.entries(test.env).filter(
    ([name, value]) => !namesSecret(name) && !holdsSecret(`${name}=${value}`),
  );
  return {
    ...run,
    test: { ...test, env: Object.fromEntries(harmless) },
    report: report && ![report.output, ...report.failing].some(holdsSecret) ? report : undefined,
  };
}

function createRunLog(workspace: Workspace) {
  const records = keptRecords<Logged>(workspace, 'test-runs');
  const inTurn = serially();
  /** The newest first. */
  let runs: Logged[] = [];

  // A record that cannot be stored costs only a verdict after a reload.
  function replace(next: Logged[]): Promise<unknown> {
    const gone = runs.filter(({ serial }) => !next.some((run) => run.serial === serial));
    const fresh = next.filter((run) => !runs.includes(run));
    runs = next;
    const forgetting = gone.map(({ serial }) => records.forget(String(serial)));
    const storable = fresh.flatMap((run) => withoutSecrets(run, workspace.secrets) ?? []);
    return Promise.allSettled([...forgetting, ...storable.map((run) => records.save(String(run.serial), run))]);
  }

  inTurn(async () => {
    runs = (await records.loadAll()).sort((a, b) => b.serial - a.serial);
  }).catch(() => {});

  return {
    /** The newest first. */
    all: (): Promise<TestRun[]> => inTurn(() => runs),

    /** `inner` are runs that this one started, and speaks for. */
    add: (run: TestRun, inner: readonly TestRun[] = []) =>
      inTurn(() => {
        const others = runs.filter(({ evidence }) => !inner.some((one) => one.evidence === evidence));
        const crowdedOut = others.filter(({ chatId }) => chatId === run.chatId).slice(MOST.ofOneChat - 1);
        const staying = others.filter((other) => !crowdedOut.includes(other)).slice(0, MOST.inAll - 1);
        return replace([{ ...run, serial: (runs[0]?.serial ?? 0) + 1 }, ...staying]);
      }),

    /** The chat's last run stays, as no one's: it names the command, and may tell how the tests stand on disk now. */
    release: (chatId: string) =>
      inTurn(() => {
        const last = runs.find((run) => run.chatId === chatId);
        const staying = runs.filter((run) => run === last || run.chatId !== chatId);
        return replace(staying.map((run) => (run === last ? { ...run, chatId: undefined } : run)));
      }),
  };
}

const logs = new WeakMap<Workspace, ReturnType<typeof createRunLog>>();

export function runLogOf(workspace: Workspace) {
  const log = logs.get(workspace) ?? createRunLog(workspace);
  logs.set(workspace, log);
  return log;
}
