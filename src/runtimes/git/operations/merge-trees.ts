// Merges two trees from their base, following renames.
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { ancestorsOf, type Path } from '../../../core/path';
import type { Oid } from '../database/binary';
import type { Sides } from '../database/staging';
import { diffTrees, editTree, isRegular, sameVersion, type Version } from '../database/trees';
import { withRenames } from '../history/renames';
import type { Repository } from '../repository';
import { attributesOf } from '../worktree/convert';
import type { Delta } from '../worktree/scan';
import { mergeLines } from './markers';

/** `name` is what theirs is called in markers. `command` is as in `merge topic`. */
export type Trees = { base: Oid; ours: Oid; theirs: Oid; name: string; command: string };

/** For a path in conflict, `tree` has what its working file should hold. */
export type Merged = { tree: Oid; conflicts: Map<Path, Sides> };

type MergedFile = { version: Version | null; isConflict?: boolean };

export const conflictIn = (paths: Iterable<Path>, wayOut: string) =>
  new Failure('conflict', `Merge conflict in ${someOf([...new Set(paths)], 20)}. Nothing was changed. ${wayOut}`);

export const onYourComputer = (command: string) => `Run "git ${command}" on your computer to resolve it.`;

/** Fails for a conflict that is not within one file, such as two names for it, or a file where a folder goes. */
export async function mergeTrees(repo: Repository, { base, ours, theirs, name, command }: Trees): Promise<Merged> {
  const changesIn = async (tree: Oid) => withRenames(repo, await diffTrees(repo, base, tree));
  const [ourChanges, theirChanges] = [await changesIn(ours), await changesIn(theirs)];
  const origin = ({ renamedFrom, path }: Delta) => renamedFrom ?? path;
  const byOrigin = new Map(ourChanges.map((delta) => [origin(delta), delta]));
  const written = new Map(ourChanges.filter(({ to }) => to).map((delta) => [delta.path, delta]));
  const edits = new Map<Path, Version | null>();
  const conflicts = new Map<Path, Sides>();
  const tangled: Path[] = [];
  for (const their of theirChanges) {
    const our = byOrigin.get(origin(their));
    const path = their.renamedFrom || !our ? their.path : our.path;
    const isTaken = written.has(path) && written.get(path) !== our;
    const sides: Sides = [their.from, our?.to ?? null, their.to];
    const merged = our ? await mergeFile(repo, path, sides, name) : { version: their.to };
    if (!merged || isTaken || (our?.renamedFrom && our.path !== path)) tangled.push(path);
    else edits.set(path, merged.version);
    if (merged?.isConflict) conflicts.set(path, sides);
    if (their.renamedFrom) edits.set(their.renamedFrom, null);
  }
  const result = new Map([...[...written].map(([path, { to }]) => [path, to] as const), ...edits]);
  for (const [path, version] of result) {
    if (version) tangled.push(...ancestorsOf(path).filter((above) => result.get(above)));
  }
  if (tangled.length) throw conflictIn([...tangled, ...conflicts.keys()], onYourComputer(command));
  const changes = [...edits].map(([path, to]) => ({ path, to }));
  return { tree: await editTree(repo, ours, changes), conflicts };
}

/** Undefined where only git itself knows what to do: for links, submodules, filters and merge drivers. */
async function mergeFile(repo: Repository, path: Path, sides: Sides, name: string): Promise<MergedFile | undefined> {
  const [base, ours, theirs] = sides;
  if (sameVersion(ours, theirs)) return { version: ours };
  if (sides.some((side) => side && !isRegular(side))) return undefined;
  if (!ours || !theirs) return { version: ours ?? theirs, isConflict: true };
  const mode = ours.mode === base?.mode ? theirs.mode : ours.mode;
  if (ours.oid === base?.oid) return { version: { mode, oid: theirs.oid } };
  if (theirs.oid === base?.oid) return { version: { mode, oid: ours.oid } };
  if (theirs.oid === ours.oid) return { version: { mode, oid: ours.oid }, isConflict: !base };
  const attributes = await attributesOf(repo, path);
  const driver = attributes.get('merge');
  if (attributes.get('filter') || ![undefined, true, false, 'text', 'binary'].includes(driver)) return undefined;
  const read = async (side: Version | null) => (side ? repo.objects.readAs('blob', side.oid) : new Uint8Array());
  const [old, mine, other] = await Promise.all([read(base), read(ours), read(theirs)]);
  const isBinary = driver === false || driver === 'binary' || [old, mine, other].some((one) => one.includes(0));
  if (isBinary) return { version: ours, isConflict: true };
  const { bytes, hasConflict } = mergeLines(old, mine, other, name);
  return { version: { mode, oid: await repo.objects.write('blob', bytes) }, isConflict: hasConflict };
}
