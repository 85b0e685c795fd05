// Which git branch is checked out, without loading the git engine.
import type { Reader } from '../core/files';
import type { Path } from '../core/path';

const HEAD = '.git/HEAD' as Path;

/** Undefined outside a repository. */
export async function branchOf(disk: Reader): Promise<string | undefined> {
  const bytes = await disk.read(HEAD).catch(() => undefined);
  if (!bytes) return undefined;
  return /^ref: refs\/heads\/(.+)/.exec(new TextDecoder().decode(bytes))?.[1] ?? 'a detached HEAD';
}
