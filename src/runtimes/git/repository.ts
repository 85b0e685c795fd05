// Opens the folder's repository for one piece of work, and refuses by name what is not supported.
import { Failure } from '../../core/failure';
import type { Files } from '../../core/files';
import { whyHidden } from '../../core/names';
import type { Path } from '../../core/path';
import type { Work } from '../../workspace/workspace';
import { runnerOf } from '../native/runner';
import type { Oid } from './database/binary';
import type { Author } from './database/commits';
import { Config, readConfig } from './database/config';
import { inGit, listIfAny, textIfAny } from './database/dot-git';
import type { MergeState } from './database/merge-state';
import { Objects } from './database/objects';
import { type Index, type Restaging, readIndex } from './database/staging';
import { type Session, sessionOf } from './session';
import type { Attributes } from './worktree/attributes';

export type RefMove = { ref: string; from: Oid | null; to: Oid | null };

export type MergeMove = { from: MergeState | null; to: MergeState | null };

export interface Repository {
  readonly work: Work;
  /** Unguarded: whatever shows content must keep secrets out. */
  readonly files: Files;
  readonly session: Session;
  readonly signal?: AbortSignal;
  readonly config: Config;
  readonly objects: Objects;
  author?: Author;
  /** What was begun and has not been finished, as in "merge". */
  unfinished?: string;
  /** Read on first use, and kept true by whatever writes. */
  readonly loaded: {
    index?: Promise<{ index: Index; time: number }>;
    packedRefs?: Promise<Map<string, Oid>>;
    shallow?: Promise<Set<Oid>>;
    attributes?: Attributes;
    autocrlf?: Promise<'true' | 'input' | 'false'>;
  };
  /** All that was changed since it was opened, from which the inverse is made. */
  readonly journal: { refs: Map<string, RefMove>; index: Map<Path, Restaging>; merge?: MergeMove };
}

const DOT_GIT = '.git' as Path;

const UNFINISHED: Record<string, string> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

const KNOWN_EXTENSIONS = [
  'noop',
  'objectformat',
  'refstorage',
  'worktreeconfig',
  'partialclone',
  'preciousobjects',
  'relativeworktrees',
];

export const unsupported = (what: string) =>
  new Failure('invalid', `Lathe does not support ${what}. Use git on your computer for this.`);

export async function openRepository(
  work: Work,
  signal?: AbortSignal,
  overrides: [string, string][] = [],
): Promise<Repository> {
  const files = work.raw;
  const [listed, configured, head] = await Promise.all([
    listIfAny(files, DOT_GIT),
    readConfig(files),
    textIfAny(files, inGit('HEAD')),
  ]);
  const names = new Set(listed.map(({ name }) => name));
  if (head === null || !names.has('objects')) throw await whyNoRepository(files);
  const config = new Config([...configured.entries, ...overrides]);
  refuseFormat(config);
  const branch = /^ref: *(.+)/.exec(head)?.[1] ?? '';
  if (branch.split('/').some(whyHidden)) throw unsupported(`the branch ${branch}, whose name the browser hides`);
  const session = sessionOf(work.workspace);
  const { settings } = session.host;
  const global = runnerOf(work.workspace).machine?.author;
  const name = config.get('user.name') || global?.name || settings.name;
  const email = config.get('user.email') || global?.email || settings.email;
  return {
    work,
    files,
    session,
    signal,
    config,
    objects: new Objects(files, session.packs),
    author: name && email ? { name, email } : undefined,
    unfinished: Object.entries(UNFINISHED).find(([marker]) => names.has(marker))?.[1],
    loaded: {},
    journal: { refs: new Map(), index: new Map() },
  };
}

/** To be called before anything is changed. The steps that resolve a merge pass `unless merging`. */
export async function refuseIfBusy(repo: Repository, exception?: 'unless merging'): Promise<void> {
  if (repo.unfinished === 'merge') {
    if (exception) return;
    throw new Failure('conflict', 'A merge is in progress. Commit it, or run "git merge --abort".');
  }
  const conflicted = (await readIndex(repo)).index.entries.find(({ stage }) => stage);
  if (!repo.unfinished && !conflicted) return;
  const state = repo.unfinished
    ? `A ${repo.unfinished} is in progress`
    : `${conflicted?.path} has an unresolved merge conflict`;
  throw new Failure(
    'conflict',
    `${state}, which Lathe does not support. Finish or abort it with git on your computer.`,
  );
}

async function whyNoRepository(files: Files): Promise<Failure> {
  const pointer = await textIfAny(files, DOT_GIT);
  if (pointer?.startsWith('gitdir:')) {
    const kind = /[\\/]worktrees[\\/]/.test(pointer) ? 'a linked worktree' : 'a submodule or a separate git folder';
    return unsupported(`${kind}, whose repository is outside the opened folder`);
  }
  return new Failure(
    'not_found',
    'This folder is not a git repository. If the repository is above the opened folder, open that folder instead. ' +
      'To make one, run "git init" on your computer: the browser may not create .git.',
  );
}

function refuseFormat(config: Config): void {
  if ((config.get('extensions.objectformat') ?? 'sha1') !== 'sha1') throw unsupported('SHA-256 repositories');
  if ((config.get('extensions.refstorage') ?? 'files') !== 'files') throw unsupported('refs kept in a reftable');
  if (config.flag('core.bare')) throw unsupported('bare repositories');
  if (config.get('core.worktree')) throw unsupported('a working tree set by core.worktree');
  const unknown = config.entries.find(
    ([key]) => key.startsWith('extensions.') && !KNOWN_EXTENSIONS.includes(key.slice(11)),
  );
  if (unknown) throw unsupported(`repositories with ${unknown[0]}`);
}
