// Diagnostics for the person: they work from the disk and the editor's unsaved text, not from the agent's Draft.
import { utf8 } from '../../core/bytes';
import { isInGit, type Path, ROOT } from '../../core/path';
import { check, fixesAt, type Report } from '../../runtimes/diagnostics/check';
import { checkerOf } from '../../runtimes/diagnostics/kinds';
import type { Fix, Problem } from '../../runtimes/diagnostics/problem';
import { shownAt } from '../../workspace/cache/shown';
import { nextTime, Overlay } from '../../workspace/overlay';
import { beginWork, type Workspace } from '../../workspace/workspace';
import type { Executor } from '../set';
import { writeFix } from './fixing';

export type FolderReport = Pick<Report, 'problems' | 'notes'> & {
  checked: number;
  /** Of how many of those nothing but the syntax was. */
  syntaxOnly: number;
  unchecked: number;
  stopped: boolean;
};

function withUnsaved(workspace: Workspace, path: Path, text: string) {
  const raw = new Overlay(workspace.disk);
  const bytes = utf8(text);
  raw.set(path, { kind: 'file', size: bytes.length, modified: nextTime(), load: async () => bytes });
  return { workspace, raw, touched: () => [path] };
}

export function diagnosticsApi({ workspace, propose }: Executor) {
  let running = new AbortController();
  return {
    /** Ends the check before it, which then reports what it has. */
    async checkFolder(): Promise<FolderReport> {
      running.abort();
      running = new AbortController();
      const { signal } = running;
      const work = beginWork(workspace);
      const { problems, notes, checked, syntaxOnly, unchecked } = await check(work, await shownAt(work, ROOT), signal);
      return {
        problems,
        notes,
        checked: checked.length,
        syntaxOnly: syntaxOnly.length,
        unchecked: unchecked.length,
        stopped: signal.aborted,
      };
    },

    stopChecking: (): void => running.abort(),

    async checkText(path: Path, text: string): Promise<Problem[]> {
      if (!checkerOf(path)) return [];
      const place = { files: [path], cached: false };
      return (await check(withUnsaved(workspace, path, text), place, new AbortController().signal)).problems;
    },

    fixesIn: (path: Path, text: string, line: number): Promise<Fix[]> =>
      fixesAt(withUnsaved(workspace, path, text), path, line),

    fixesOnDisk: (path: Path, line: number): Promise<Fix[]> => fixesAt(beginWork(workspace), path, line),

    /** Opens a review of the fix. It is looked up again, in case a file was saved since it was offered. */
    async proposeFix(path: Path, line: number, { title, edits }: Fix): Promise<boolean> {
      const work = beginWork(workspace);
      const isSame = (one: Fix) => JSON.stringify(one.edits) === JSON.stringify(edits);
      const fix = (await fixesAt(work, path, line)).find(isSame);
      if (!fix) return false;
      await writeFix(work.files, fix);
      await propose(title, await work.finish());
      return true;
    },

    /** Calls back when a file that may matter to a check changes on disk. */
    watchSources(listener: () => void): void {
      const mayMatter = (path: Path) => !isInGit(path) && (checkerOf(path) || !/\.\w+$/.test(path));
      workspace.watch.subscribe((paths) => paths.some(mayMatter) && listener());
    },
  };
}
