// Creating, moving and deleting in the file tree.
import { untilAborted } from '../../core/abort';
import { type ChangeSet, isContent } from '../../core/change';
import { Failure } from '../../core/failure';
import type { Files, Listed, Reader } from '../../core/files';
import { canMoveTo } from '../../core/moves';
import { mapParallel } from '../../core/parallel';
import { isInGit, type Path, parentOf } from '../../core/path';
import { mayBeExecutable } from '../../core/script';
import { MOST_PATHS } from '../../workspace/limits';
import { moveTree, removeTree, walk } from '../../workspace/tree';
import { beginWork } from '../../workspace/workspace';
import type { Executor } from '../set';

export function entriesApi({ workspace, writeForPerson }: Executor) {
  const { disk } = workspace;
  let latest = new AbortController();

  async function write(description: string, change: (files: Files, signal: AbortSignal) => Promise<void>) {
    latest = new AbortController();
    const { signal } = latest;
    const work = beginWork(workspace);
    const proposal = change(work.files, signal).then(work.finish);
    await writeForPerson(description, await untilAborted(proposal, signal));
  }

  return {
    create: (path: Path, kind: Listed['kind']) =>
      write(`Create ${path}`, async (files) => {
        refuseGit(path);
        if (await files.stat(path)) throw new Failure('exists', `${path} already exists. Choose another name.`);
        await (kind === 'file' ? files.write(path, new Uint8Array()) : files.makeFolder(path));
      }),

    move: (from: Path, to: Path) =>
      write(`Move ${from} to ${to}`, async (files, signal) => {
        refuseGit(to);
        await refuseClone(disk, from, 'move', signal);
        await moveTree(files, from, to, signal);
      }),

    remove: (path: Path) =>
      write(`Delete ${path}`, async (files, signal) => {
        await refuseClone(disk, path, 'delete', signal);
        await removeTree(files, path, signal);
      }),

    /** Makes the latest of these fail as `cancelled`, unless the writer has it by now. */
    cancel: (): void => latest.abort(),

    /** Of files that have just appeared: the scripts that were written anew, and not moved with their mode. */
    async scriptsWithoutMode(appeared: ChangeSet): Promise<Path[]> {
      const written = appeared.filter(
        ({ path, after, movedFrom }) => isContent(after) && !(movedFrom && canMoveTo(path)),
      );
      const scripts = await mapParallel(written, async ({ path }) => {
        const start = (await disk.stat(path))?.kind === 'file' && (await (await disk.open(path)).slice(0, 4).text());
        return start && mayBeExecutable(path, start) ? [path] : [];
      });
      return scripts.flat().sort();
    },
  };
}

function refuseGit(path: Path): void {
  if (isInGit(path)) throw new Failure('security', 'The name .git belongs to git. Choose another.');
}

async function refuseClone(disk: Reader, path: Path, verb: string, signal: AbortSignal): Promise<void> {
  if ((await disk.stat(path))?.kind !== 'folder') return;
  const keep = (entry: { path: Path }) => !isInGit(parentOf(entry.path));
  const git = (await walk(disk, path, { keep, signal, most: MOST_PATHS })).find((entry) => isInGit(entry.path));
  if (!git) return;
  const clone = parentOf(git.path);
  const what = clone === path ? `${path} is a git repository` : `${path} holds the git repository ${clone}`;
  throw new Failure('security', `${what}, which Lathe does not ${verb}. Use your file manager or your own terminal.`);
}
