// The files by which git knows that a merge has begun and is not yet committed.
import { utf8 } from '../../../core/bytes';
import type { Repository } from '../repository';
import type { Oid } from './binary';
import { inGit, textIfAny } from './dot-git';

/** `heads` are the commits that are being merged in. `message` is the one that git proposes. */
export type MergeState = { heads: Oid[]; message: string };

const FILES = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE', 'AUTO_MERGE'];

export async function readMergeState({ files, unfinished }: Repository): Promise<MergeState | null> {
  if (unfinished !== 'merge') return null;
  const heads = (await textIfAny(files, inGit('MERGE_HEAD')))?.match(/[\da-f]{40}/g) ?? [];
  return { heads, message: (await textIfAny(files, inGit('MERGE_MSG'))) ?? '' };
}

export const isSameMerge = (a?: MergeState | null, b?: MergeState | null): boolean =>
  a?.heads.join() === b?.heads.join();

/** Without the comments that git adds for an editor. */
export const messageOf = ({ message }: MergeState): string => message.replace(/^#.*\n?/gm, '').trim();

export async function writeMergeState(repo: Repository, state: MergeState | null): Promise<void> {
  const { files, journal } = repo;
  journal.merge = { from: journal.merge ? journal.merge.from : await readMergeState(repo), to: state };
  repo.unfinished = state ? 'merge' : undefined;
  for (const path of FILES.map(inGit)) if (await files.stat(path)) await files.remove(path);
  if (!state) return;
  await files.write(inGit('MERGE_HEAD'), utf8(state.heads.map((oid) => `${oid}\n`).join('')));
  await files.write(inGit('MERGE_MSG'), utf8(state.message));
  await files.write(inGit('MERGE_MODE'), new Uint8Array());
}
