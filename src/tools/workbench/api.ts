// The person's own work on files. It is done on the disk, not on the Draft, and goes through the writer.
import type { ChangeSet } from '../../core/change';
import { Failure } from '../../core/failure';
import type { Listed } from '../../core/files';
import { mergeBytes } from '../../core/merge';
import { type Path, parsePath } from '../../core/path';
import { Ignores } from '../../workspace/ignore/ignores';
import type { DiskListener } from '../../workspace/watch';
import { beginWork } from '../../workspace/workspace';
import type { Executor } from '../set';
import { bytesFor, type TextVersion, textVersion, type Unsaved, versionAt } from './version';

export type TreeEntry = Listed & { ignored: boolean };

export function workbenchApi({ workspace, writeForPerson }: Executor) {
  const { disk } = workspace;
  // Nothing is shown before the watch has started, or a change could fall between the two and never show.
  const watched = workspace.watch.isLive();

  return {
    watch: (listener: DiskListener): void => void workspace.watch.subscribe(listener),

    /** Empty for a folder that is not there. */
    async list(folder: Path): Promise<TreeEntry[]> {
      await watched;
      if ((await disk.stat(folder))?.kind !== 'folder') return [];
      const entries = (await disk.list(folder)).filter(({ name }) => name !== '.git');
      const shown = new Set((await new Ignores(disk).list(folder)).map(({ name }) => name));
      return entries.map((entry) => ({ ...entry, ignored: !shown.has(entry.name) }));
    },

    /** The file that `typed` names exactly, if there is one. Unlike search, this finds ignored files too. */
    async fileNamed(typed: string): Promise<Path[]> {
      try {
        const path = parsePath(typed);
        return (await disk.stat(path))?.kind === 'file' ? [path] : [];
      } catch {
        return []; // Most of what is typed on the way is no path.
      }
    },

    exists: async (path: Path): Promise<boolean> => Boolean(await disk.stat(path)),

    open: (path: Path, hint?: string) => watched.then(() => versionAt(disk, path, hint)),

    /** From now on, the editor, the file tools, search and reviews all read the file in this encoding. */
    async chooseEncoding(path: Path, encoding: string): Promise<void> {
      await workspace.encodings.choose(path, encoding);
      workspace.watch.report([path]);
    },

    /**
     * Merges with what was saved meanwhile, and fails with `conflict` where it cannot, unless told to `overwrite`.
     * Returns the person's text as a version of its own, without what was merged in.
     */
    async save(path: Path, unsaved: Unsaved, overwrite: boolean): Promise<TextVersion | null> {
      const mine = bytesFor(unsaved);
      const work = beginWork(workspace);
      const theirs = !overwrite && (await disk.stat(path)) ? await work.raw.read(path) : unsaved.base.bytes;
      const merged = mergeBytes(unsaved.base.bytes, mine, theirs);
      if (!merged) throw new Failure('conflict', `${path} was changed on disk in the same lines, so it was not saved.`);
      await work.files.write(path, merged);
      const proposal = await work.finish();
      if (proposal.changes.length) await writeForPerson(`Save ${path}`, proposal);
      const encoding = unsaved.asUtf8 ? undefined : unsaved.base.encoding;
      if (unsaved.asUtf8 && disk.encodingOf?.(path)) await workspace.encodings.choose(path, 'utf-8');
      return textVersion(mine, encoding, encoding);
    },

    /** What overwriting the file would change. */
    async compare(path: Path, unsaved: Unsaved): Promise<ChangeSet> {
      const work = beginWork(workspace);
      await work.files.write(path, bytesFor(unsaved));
      return (await work.finish()).changes;
    },
  };
}
