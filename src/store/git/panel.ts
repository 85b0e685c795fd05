// The Git panel's state and actions.
import { proxy } from 'comlink';
import { create } from 'zustand';
import { type FailureData, toFailure } from '../../core/failure';
import { serially } from '../../core/serial';
import type { ChangedFile, LoggedCommit, Overview } from '../../runtimes/git/overview';
import { askModel } from '../chat/ask-model';
import { sets } from '../executor';
import { keptForFolder } from '../kept';
import { notify, report } from '../notices';
import { showChanges } from '../review/viewer';
import { onSetAside, rejectReview, useIsOffScreen } from '../review/waiting';
import { useFolderGitSettings, useGitSettings } from './settings';

export type { ChangedFile, LoggedCommit, Overview };

type State = {
  overview: Overview | null;
  /** Why there is no overview. */
  unavailable: FailureData | null;
  /** What is under way. `slow` work shows its progress, and can be cancelled. A review that it opens has `reviewId`. */
  busy: { text: string; slow: boolean; reviewId: string } | null;
  /** Why the last action failed. It goes when the repository or the settings change, or the panel closes. */
  error: string | null;
};

const COMMITS_AT_A_TIME = 30;

const DRAFT_PROMPT =
  'Write a git commit message for the staged changes. Reply with the message alone: an imperative subject of at most ' +
  '60 characters in the style of the recent ones, and, only if needed, a blank line and a short body that says why.';

const api = sets.git;

export const useGit = create<State>(() => ({ overview: null, unavailable: null, busy: null, error: null }));

export const useCommitMessage = keptForFolder('commit-message', { text: '', drafted: '' });

let commitCount = COMMITS_AT_A_TIME;
let isShown = false;
let isWatching = false;
let refreshing = Promise.resolve();
let isQueued = false;
let drafting: AbortController | undefined;

/** One look at a time, with at most one more waiting. */
export function refresh(): Promise<void> {
  if (isQueued) return refreshing;
  isQueued = true;
  refreshing = refreshing.then(async () => {
    isQueued = false;
    try {
      const overview = await api.overview(commitCount);
      if (JSON.stringify(overview) !== JSON.stringify(useGit.getState().overview)) dismissError();
      useGit.setState({ overview, unavailable: null });
    } catch (error) {
      useGit.setState({ overview: null, unavailable: toFailure(error) });
    }
  });
  return refreshing;
}

/** Keeps the overview fresh until the returned function is called. */
export function keepFresh(): () => void {
  isShown = true;
  if (!isWatching) api.onDiskChange(proxy(() => void (isShown && refresh()))).catch(report);
  isWatching = true;
  refresh();
  return () => {
    isShown = false;
    dismissError();
  };
}

export function showMoreCommits(): void {
  commitCount += COMMITS_AT_A_TIME;
  refresh();
}

const inTurn = serially();

/** Clicks that wait their turn are dropped when this rises: on Cancel, and when a review is set aside. */
let cancellations = 0;

onSetAside((id) => {
  if (id === useGit.getState().busy?.reviewId) cancellations++;
});

/** The action under way waits for a review that was set aside, so the panel takes no other. */
export const useIsWaiting = (): boolean => useIsOffScreen(useGit(({ busy }) => busy?.reviewId));

/** Actions take turns, so that quick clicks all count. Resolves to null if it failed. */
function act<T>(text: string, slow: boolean, work: (reviewId: string) => Promise<T>): Promise<T | null> {
  const cancellationsBefore = cancellations;
  return inTurn(async () => {
    if (cancellations !== cancellationsBefore) return null;
    const reviewId = crypto.randomUUID();
    let error: string | null = null;
    useGit.setState({ busy: { text, slow, reviewId }, error });
    try {
      return await work(reviewId);
    } catch (thrown) {
      const { type, message } = toFailure(thrown);
      if (type !== 'cancelled' && type !== 'user_rejected') error = message;
      return null;
    } finally {
      await refresh();
      useGit.setState({ busy: null, error });
    }
  });
}

const showProgress = (text: string) => useGit.setState(({ busy }) => ({ busy: busy && { ...busy, text } }));

const git = (text: string, argv: string[], slow = false) =>
  act(text, slow, (reviewId) => api.run(argv, reviewId, proxy(showProgress)));

const pathsOf = (file?: ChangedFile) =>
  file ? [file.path, file.renamedFrom].flatMap((path) => (path ? [`:(top,literal)${path}`] : [])) : ['.'];

/** Without a file, all of them. */
export const stage = (file?: ChangedFile) => git('Staging…', ['add', '--', ...pathsOf(file)]);

export const unstage = (file?: ChangedFile) => git('Unstaging…', ['reset', '--', ...pathsOf(file)]);

export const discard = (file: ChangedFile) =>
  file.state === 'untracked'
    ? act('Discarding…', false, (reviewId) => api.discardUntracked(file.path, reviewId))
    : git('Discarding…', ['restore', '--', ...pathsOf(file)]);

export const switchTo = (branch: string) => git(`Switching to ${branch}…`, ['switch', '--', branch], true);

/** Makes a branch of the same name from one such as `origin/topic`. */
export const switchToRemote = (name: string) =>
  git(`Switching to ${name}…`, ['switch', '--track', `refs/remotes/${name}`], true);

export const startBranch = (name: string) => git('Creating the branch…', ['switch', `--create=${name.trim()}`]);

export const abortMerge = () => git('Aborting the merge…', ['merge', '--abort']);

/** A merge may go without a message, and then gets the one that git proposes. */
export async function commit(): Promise<void> {
  const { text } = useCommitMessage.getState();
  if ((await git('Committing…', ['commit', text.trim() ? `--message=${text}` : '--no-edit'])) === null) return;
  if (useCommitMessage.getState().text === text) useCommitMessage.setState({ text: '' });
}

export async function sync(verb: 'fetch' | 'pull' | 'push'): Promise<void> {
  const said = await git(`Starting to ${verb}…`, [verb], true);
  if (said) notify(said.split('\n', 1)[0] ?? '');
}

export const draftMessage = () =>
  act('The model is drafting a message…', true, async () => {
    drafting = new AbortController();
    const reply = await askModel(DRAFT_PROMPT, await api.describeStaged(), drafting.signal);
    drafting.signal.throwIfAborted();
    const text = reply
      .trim()
      .replace(/^```\w*\n|\n```$/g, '')
      .trim();
    if (!text) throw new Error('The model gave no message. Try again, or write one.');
    // What the person has typed stays, above it. An earlier draft that they left as it was does not.
    const { text: inBox, drafted } = useCommitMessage.getState();
    const typed = drafted && inBox.endsWith(drafted) ? inBox.slice(0, -drafted.length) : inBox;
    useCommitMessage.setState({ text: [typed.trimEnd(), text].filter(Boolean).join('\n\n'), drafted: text });
  });

export function cancel(): void {
  cancellations++;
  drafting?.abort();
  rejectReview(useGit.getState().busy?.reviewId ?? '');
  api.cancel().catch(report);
}

export const dismissError = (): void => useGit.setState({ error: null });

useGitSettings.subscribe(dismissError);
useFolderGitSettings.subscribe(dismissError);

export const showFile = (file: ChangedFile, staged: boolean) =>
  api
    .changesOfFile(file, staged)
    .then((changes) => showChanges(`${staged ? 'Staged' : 'Not staged'}: ${file.path}`, changes), report);

export const showCommit = ({ oid, subject }: LoggedCommit) =>
  api.changesOfCommit(oid).then((changes) => showChanges(`${oid.slice(0, 7)} ${subject}`, changes), report);
