// The folder's problems for the person, kept up to date while something shows them.
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../core/failure';
import type { Path } from '../../core/path';
import type { Fix, Problem } from '../../runtimes/diagnostics/problem';
import type { FolderReport } from '../../tools/diagnostics/api';
import { sets } from '../executor';
import { notify, report } from '../notices';

export type { Fix, Problem };

const SETTLE_MS = 400;

export const useProblems = create<{ found: FolderReport | null; checking: boolean; failure: string | null }>(() => ({
  found: null,
  checking: false,
  failure: null,
}));

const listeners = new Set<() => void>();
let watching = false;
let latest = 0;

/** Calls back once files have stopped changing on disk for a moment. */
export function onSourcesChange(listener: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(listener, SETTLE_MS);
  };
  const tellAll = () => {
    for (const one of listeners) one();
  };
  if (!watching) sets.diagnostics.watchSources(proxy(tellAll)).catch(report);
  watching = true;
  listeners.add(later);
  return () => {
    clearTimeout(timer);
    listeners.delete(later);
  };
}

export async function checkFolder(): Promise<void> {
  const own = ++latest;
  useProblems.setState({ checking: true, failure: null });
  const outcome = await sets.diagnostics.checkFolder().then(
    (found) => ({ found }),
    (error) => ({ failure: messageOf(error) }),
  );
  if (own === latest) useProblems.setState({ ...outcome, checking: false });
}

export const stopChecking = (): void => void sets.diagnostics.stopChecking();

/** Checks now and after each change, until the function that it returns is called. */
export function followProblems(): () => void {
  const unsubscribe = onSourcesChange(checkFolder);
  checkFolder();
  return () => {
    unsubscribe();
    latest++;
    stopChecking();
  };
}

/** `text` is the editor's, saved or not, with LF endings. */
export const problemsIn = (path: Path, text: string): Promise<Problem[]> => sets.diagnostics.checkText(path, text);

const startingAt = (column: number) => (fixes: Fix[]) => fixes.filter(({ columns }) => columns.includes(column));

/** For the problem that starts at that place. */
export const fixesIn = (path: Path, text: string, line: number, column: number): Promise<Fix[]> =>
  sets.diagnostics.fixesIn(path, text, line).then(startingAt(column));

export const fixesFor = ({ path, line, column }: Problem): Promise<Fix[]> =>
  sets.diagnostics.fixesOnDisk(path, line).then(startingAt(column));

/** Opens a review of the fix. */
export function proposeFix({ path, line }: Problem, fix: Fix): void {
  sets.diagnostics
    .proposeFix(path, line, fix)
    .then((offered) => offered || notify('The file has changed, and this fix no longer applies.'), report);
}
