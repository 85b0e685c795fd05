// What the Git panel and its settings may ask of the executor. It all works on the disk, not on the agent's draft.
import type { ChangeSet } from '../../core/change';
import { Failure } from '../../core/failure';
import { isInGit, type Path, parsePath } from '../../core/path';
import { type GitSettings, hostOf } from '../../runtimes/git/host';
import type { ChangedFile, Overview } from '../../runtimes/git/overview';
import { removeTree } from '../../workspace/tree';
import { beginWork } from '../../workspace/workspace';
import type { Executor } from '../set';

export const DISCARDING = 'Discard changes';

const MOST_DRAFTED_CHARACTERS = 6000;

export function startPanel(executor: Executor) {
  const { workspace } = executor;
  const host = hostOf(workspace);
  host.record = (description, proposal) => executor.writeForPerson(description, proposal);
  const begin = () => beginWork(workspace);
  const views = () => import('../../runtimes/git/overview');
  const engine = () => import('../../runtimes/git/run');
  let running: AbortController | undefined;

  return {
    connect(appUrl: string, keep: (settings: Partial<GitSettings>) => void): void {
      host.appUrl = appUrl;
      host.keep = (settings) => {
        Object.assign(host.settings, settings);
        keep(settings);
      };
    },

    configure(settings: GitSettings): void {
      // Which files count as changed depends on it, as it does on the repository's configuration.
      if (settings.autocrlf !== host.settings.autocrlf) workspace.watch.report([parsePath('.git/config')]);
      host.settings = settings;
    },

    onDiskChange(listener: () => void): void {
      let isDue = false;
      workspace.watch.subscribe((paths) => {
        if (isDue || paths.every((path) => path.startsWith('.git/objects/'))) return;
        isDue = true;
        setTimeout(() => {
          isDue = false;
          listener();
        }, 150);
      });
    },

    overview: async (commitCount: number): Promise<Overview> => (await views()).overviewOf(begin(), commitCount),

    changesOfFile: async (file: ChangedFile, staged: boolean): Promise<ChangeSet> =>
      (await views()).changesOfFile(begin(), file, staged),

    changesOfCommit: async (oid: string): Promise<ChangeSet> => (await views()).changesOfCommit(begin(), oid),

    /** Runs a git command. What it does to working files is reviewed; the rest is written at once. Null if rejected. */
    async run(argv: string[], reviewId: string, progress: (line: string) => void): Promise<string | null> {
      running = new AbortController();
      const work = begin();
      const said = await (await engine()).gitOutput(work, argv, { signal: running.signal, progress });
      const proposal = await work.finish();
      running.signal.throwIfAborted();
      const description = proposal.intents.at(-1)?.label ?? DISCARDING;
      if (proposal.changes.some(({ path }) => !isInGit(path)))
        return (await executor.propose(description, { ...proposal, id: reviewId })) ? said : null;
      // Clicks that stage and unstage would bury the approvals in the history.
      const intents = proposal.intents.map((one) =>
        one.quiet ? { ...one, data: { ...Object(one.data), final: true } } : one,
      );
      if (intents.length) await executor.writeForPerson(description, { changes: [], intents });
      return said;
    },

    /** Resolves once the person has decided on the deletion. */
    async discardUntracked(path: Path, reviewId: string): Promise<boolean> {
      const work = begin();
      await removeTree(work.files, path);
      return executor.propose(DISCARDING, { ...(await work.finish()), id: reviewId });
    },

    cancel: (): void => running?.abort(new Failure('cancelled', 'Cancelled.')),

    /** What a model needs to draft a commit message. Secret files are left out. */
    async describeStaged(): Promise<string> {
      const { gitOutput } = await engine();
      const recent = await gitOutput(begin(), ['log', '-5', '--format=%s']).catch(() => '');
      const diff = await gitOutput(begin(), ['diff', '--cached', '--stat', '--patch']);
      return `${recent && `Recent subjects:\n${recent}\n\n`}Staged changes:\n${diff.slice(0, MOST_DRAFTED_CHARACTERS).toWellFormed()}`;
    },
  };
}
