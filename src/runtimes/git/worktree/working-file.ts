// One working file, as git would see it.
import { type Bytes, hashOf, MB } from '../../../core/bytes';
import { someOf } from '../../../core/format';
import { whyHiddenHere } from '../../../core/names';
import { isInGit, type Path } from '../../../core/path';
import { decodeName, NO_OID } from '../database/binary';
import { blobOid } from '../database/objects';
import { FILE, isRegular, LINK, type Version, versionOf } from '../database/trees';
import type { Repository } from '../repository';
import { filterOf, toObject } from './convert';

export const LARGEST_FILE = 100 * MB;

/** Names that the browser neither lists nor opens. */
export async function isOutOfSight({ work }: Repository, path: Path): Promise<boolean> {
  if (!path.isWellFormed() || path.endsWith('.crswap') || isInGit(path)) return true;
  for (const name of path.split('/')) if (await whyHiddenHere(name, work.workspace.disk)) return true;
  return false;
}

export function unseenWarnings(unseen: readonly Path[]): string[] {
  const names = someOf(unseen.map((path) => path.toWellFormed()));
  return names ? [`The browser hides ${names}, so changes there are neither shown nor committed.`] : [];
}

/** The browser shows no modes, so a file keeps the one that the index has. */
export function modeFor(repo: Repository, staged: Version | null): number {
  const isLinkAsFile = staged?.mode === LINK && repo.config.flag('core.symlinks') === false;
  return staged && (isRegular(staged) || isLinkAsFile) ? staged.mode : FILE;
}

export const storedForm = async (repo: Repository, file: Path, staged: Version | null): Promise<Bytes> =>
  toObject(repo, file, await repo.files.read(file), staged);

/** What the file, which has `size` bytes, would be staged as. One that is too large to read counts as changed. */
export async function workingVersion(
  repo: Repository,
  file: Path,
  size: number,
  staged: Version | null,
): Promise<Version> {
  const mode = modeFor(repo, staged);
  if (size > LARGEST_FILE) return { mode, oid: NO_OID };
  const bytes = await storedForm(repo, file, staged);
  const oid = await blobOid(bytes);
  if (staged && oid !== staged.oid && (await filterOf(repo, file)) === 'Git LFS') {
    const pointer = decodeName((await repo.objects.read(staged.oid)).bytes.subarray(0, 1024));
    if (pointer.includes(`oid sha256:${await hashOf(bytes)}`)) return versionOf(staged);
  }
  return { mode, oid };
}
