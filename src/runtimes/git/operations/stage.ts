// Staging: in the draft, and again on the approved bytes.
import { type Bytes, type Hash, hashOf } from '../../../core/bytes';
import { isContent } from '../../../core/change';
import { Failure } from '../../../core/failure';
import { formatSize, plural, someOf } from '../../../core/format';
import { mergeBytes } from '../../../core/merge';
import { mapParallel } from '../../../core/parallel';
import { ancestorsOf, isWithin, type Path } from '../../../core/path';
import type { Intent } from '../../../core/proposal';
import { isScript } from '../../../core/script';
import { ListedSpellings } from '../../../workspace/spellings';
import { isExecutable } from '../../native/modes';
import { runnerOf } from '../../native/runner';
import { bytesIfAny } from '../database/dot-git';
import { blobOid } from '../database/objects';
import { conflictedPaths, isAsDrafted, readIndex, sidesAt, stagedAt, updateIndex } from '../database/staging';
import { type Difference, EXECUTABLE, FILE, isRegular, sameVersion, type Version } from '../database/trees';
import { type Pathspec, requireMatches } from '../pathspec';
import { type Repository, refuseIfBusy } from '../repository';
import { refuseFilter, toObject } from '../worktree/convert';
import { scan } from '../worktree/scan';
import { isOutOfSight, LARGEST_FILE, modeFor, storedForm, unseenWarnings } from '../worktree/working-file';
import type { Approval } from './approval';
import { hasMarkers } from './markers';

/** `content` names the staged bytes in storage. `drafted` says that they had not been approved yet. */
type Staged = Difference & { content?: Hash; drafted: boolean };

export type StageOperation = { kind: 'stage'; entries: Staged[] };

/** `file` is the working file to stage, `version` an object to stage; with neither, the path is removed. */
export type ToStage = { path: Path; file?: Path; version?: Version; mode?: number };

export const filesLabel = (paths: readonly { path: Path }[]): string =>
  `${plural(paths.length, 'file')}: ${someOf(paths.map(({ path }) => path))}`;

export function secretWarnings(repo: Repository, differences: readonly Difference[]): string[] {
  const secrets = differences.filter(({ path, to }) => to && repo.work.workspace.secrets.isSecret(path));
  const names = someOf(secrets.map(({ path }) => path));
  return names ? [`Secret file staged: ${names}. Once committed, its passwords or keys stay in the history.`] : [];
}

/** What `git add` would stage, and what it passes over. */
export async function findToStage(
  repo: Repository,
  spec: Pathspec,
  options: { trackedOnly?: boolean; force?: boolean } = {},
) {
  const { trackedOnly, force } = options;
  const { changed, untracked, ignored, unseen } = await scan(repo, {
    spec,
    untracked: trackedOnly ? 'no' : 'all',
    force,
  });
  const { index } = await readIndex(repo);
  const known = [...index.paths.keys(), ...untracked];
  for (const item of spec.items.filter((one) => one.path && !known.some(one.matches))) {
    if (!item.wild && ignored.some((path) => isWithin(item.path, path.replace(/\/$/, '') as Path))) {
      throw new Failure(
        'invalid',
        `${item.path} is ignored by a .gitignore file. To stage it anyway, run "git add -f".`,
      );
    }
    if ((await repo.files.stat(item.path))?.kind !== 'folder') requireMatches({ ...spec, items: [item] }, []);
  }
  const isFolder = (path: Path) => path.endsWith('/');
  const added = untracked.filter((path) => !isFolder(path)).map((path) => ({ path: spelled(repo, path), file: path }));
  const resolved = await mapParallel(conflictedPaths(index).filter(spec.matches), async (path): Promise<ToStage[]> => {
    // A link or a submodule would be taken for a file that was deleted.
    if (sidesAt(index, path)?.some((side) => side && !isRegular(side)) || (await isOutOfSight(repo, path))) return [];
    return [{ path, file: (await repo.files.stat(path))?.kind === 'file' ? path : undefined }];
  });
  const wanted: ToStage[] = [...changed.map(({ path, file }) => ({ path, file })), ...resolved.flat(), ...added];
  const nested = untracked.filter(isFolder).map((path) => `${path} is another repository, and was left out.`);
  return { wanted, warnings: [...nested, ...unseenWarnings(unseen)] };
}

const spelled = ({ config }: Repository, path: Path) =>
  config.flag('core.precomposeunicode') ? (path.normalize() as Path) : path;

/**
 * Returns what was staged, and what the person should know about it.
 * `drafted` says that the same command changes the working files, so the staging depends on their review.
 */
export async function stage(repo: Repository, wanted: readonly ToStage[], options: { drafted?: boolean } = {}) {
  await refuseIfBusy(repo, 'unless merging');
  const { work } = repo;
  const { index } = await readIndex(repo);
  const touched = new Set(work.touched());
  const contents = new Map<Hash, Bytes>();
  const scripts: Path[] = [];
  const unresolved: Path[] = [];
  const takes: Intent['takes'] = [];
  // A file that was only renamed is still executable.
  const removed = wanted.filter(({ file, version }) => !file && !version).map(({ path }) => stagedAt(index, path));
  const executables = new Set(removed.filter((old) => old?.mode === EXECUTABLE).map((old) => old?.oid));
  const all = await mapParallel(wanted, async ({ path, file, version, mode }): Promise<Staged> => {
    repo.signal?.throwIfAborted();
    const from = stagedAt(index, path);
    const drafted = options.drafted ?? touched.has(path);
    const bytes = file
      ? await readToStage(repo, file, from)
      : version && (await repo.objects.readAs('blob', version.oid));
    if (!bytes) return { path, from, to: null, drafted };
    const [oid, content] = await Promise.all([blobOid(bytes), hashOf(bytes)]);
    contents.set(content, bytes);
    if (index.paths.get(path)?.stage && hasMarkers(bytes)) unresolved.push(path);
    if (drafted && file) {
      const working = await repo.files.read(file);
      const hash = await hashOf(working);
      contents.set(hash, working);
      if (oid !== from?.oid) takes.push({ path, content: { hash, size: working.length } });
    }
    const to = {
      oid,
      mode: mode ?? version?.mode ?? (!from && executables.has(oid) ? EXECUTABLE : modeFor(repo, from)),
    };
    if (!from && !mode && to.mode === FILE && isScript(bytes)) {
      const executable = version ? undefined : await isExecutable(runnerOf(work.workspace), path);
      if (executable) to.mode = EXECUTABLE;
      else if (executable === undefined && !drafted) scripts.push(path);
    }
    return { path, from, to, content, drafted };
  });
  const isOpen = (path: Path) => index.paths.get(path)?.intentToAdd || index.paths.get(path)?.stage;
  const entries = all.filter(({ path, from, to }) => !sameVersion(from, to) || isOpen(path));
  const warnings = secretWarnings(repo, entries);
  if (unresolved.length) warnings.push(`Staged with conflict markers still in it: ${someOf(unresolved)}.`);
  if (scripts.length) {
    warnings.push(
      `The browser cannot see whether ${someOf(scripts)} is executable. If so, run "git add --chmod=+x" on it.`,
    );
  }
  if (!entries.length) return { entries, warnings };
  await work.workspace.blobs.put(contents);
  const operation: StageOperation = { kind: 'stage', entries };
  await applyStage(repo, operation, undefined, contents);
  work.intend({ label: `Stage ${filesLabel(entries)}`, warnings, quiet: true, takes, data: operation });
  return { entries, warnings };
}

export async function readToStage(repo: Repository, file: Path, staged: Version | null): Promise<Bytes> {
  if (await isOutOfSight(repo, file)) throw new Failure('invalid', `${file} cannot be staged under that name.`);
  await refuseFilter(repo, file);
  const found = await repo.files.stat(file);
  if (found?.kind === 'file' && found.size > LARGEST_FILE) {
    const limit = formatSize(LARGEST_FILE);
    throw new Failure('too_large', `${file} is over ${limit}, the most that Lathe stages. Use git on your computer.`);
  }
  return storedForm(repo, file, staged);
}

export async function applyStage(
  repo: Repository,
  { entries }: StageOperation,
  approval?: Approval,
  atHand?: ReadonlyMap<Hash, Bytes>,
): Promise<void> {
  const { blobs } = repo.work.workspace;
  const { index } = await readIndex(repo);
  const updates = await mapParallel(await unlessRestaged(repo, entries, approval), async (entry) => {
    const { path, from, to, content, drafted } = entry;
    const staged = content ? (atHand?.get(content) ?? (await blobs.get(content))) : null;
    const bytes = approval && drafted ? await asApproved(repo, approval, entry, staged) : staged;
    if (bytes && bytes !== staged && index.paths.get(path)?.stage && hasMarkers(bytes)) throw stillMarked(path);
    const version = bytes && { mode: to?.mode ?? modeFor(repo, from), oid: await repo.objects.write('blob', bytes) };
    return [path, version] as const;
  });
  // A removal that was rejected leaves a file where the draft had put a folder.
  const files = new Set(updates.filter(([, version]) => version).map(([path]) => path));
  const clash = [...files].find((path) => ancestorsOf(path).some((above) => files.has(above)));
  if (clash) throw new Failure('conflict', `${clash} cannot be staged below a file. Approve or reject both changes.`);
  await updateIndex(repo, new Map(updates));
}

const stillMarked = (path: Path) =>
  new Failure(
    'conflict',
    `As approved, ${path} still has conflict markers, so it was not staged and nothing was written. Resolve all of it.`,
  );

/** The staged bytes, less what the person took out of the file in its review, and with what they put in. */
async function asApproved(repo: Repository, approval: Approval, { path, from }: Staged, staged: Bytes | null) {
  const last = approval.proposed.get(path);
  if (last === undefined) return staged;
  const stored = async (bytes: Bytes | null) => bytes && toObject(repo, path, bytes, from);
  const proposed = await stored(isContent(last) ? await repo.work.workspace.blobs.get(last.hash) : null);
  // After a rename that changes only case, the disk still answers to the old name.
  const found = await bytesIfAny(repo.files, path);
  const isTwin = found && last === null && !(await new ListedSpellings(repo.files).has(path));
  const approved = isTwin ? null : await stored(found);
  const [stagedOid, proposedOid, approvedOid] = await Promise.all(
    [staged, proposed, approved].map((one) => one && blobOid(one)),
  );
  if (proposedOid === approvedOid) return staged;
  if (proposedOid === stagedOid || !approval.approved.has(path)) return approved;
  const merged = proposed && staged && approved && mergeBytes(proposed, staged, approved);
  if (merged) return merged;
  throw new Failure(
    'conflict',
    `${path} was staged, edited again and then only partly approved, so it is unclear what to stage. Approve or reject all of it.`,
  );
}

/** Leaves out the paths for which the person staged something else during the review. */
export async function unlessRestaged<Entry extends Omit<Difference, 'to'>>(
  repo: Repository,
  entries: Entry[],
  approval?: Approval,
) {
  const { index } = await readIndex(repo);
  const restaged = new Set(entries.filter(({ path, from }) => !isAsDrafted(repo, index, path, from)));
  const names = someOf([...restaged].map(({ path }) => path));
  if (names) approval?.notes.push(`The user's own staging of ${names} was kept.`);
  return entries.filter((entry) => !restaged.has(entry));
}
