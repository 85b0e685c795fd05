// The person's changes to the breakpoints.
import type { Path } from '../../core/path';
import { useDocuments } from '../files/documents';
import { savedLine } from '../files/unsaved-lines';
import { showPanel } from '../layout';
import { report } from '../notices';
import { type Breakpoint, debugApi, useDebug } from './debug';

export const breakpointsIn = (path: Path): Breakpoint[] =>
  useDebug.getState().breakpoints.filter((one) => one.path === path);

/** Shown at once, so that a second click builds on the first. Their lines are those of the editor's text at `textPath`. */
export function setBreakpoints(path: Path, wanted: Breakpoint[], textPath = path): void {
  useDebug.setState(({ breakpoints }) => ({
    breakpoints: [...breakpoints.filter((one) => one.path !== path), ...wanted].sort(
      (a, b) => a.path.localeCompare(b.path) || a.line - b.line,
    ),
  }));
  const inSavedText = wanted.map((one) => ({ ...one, line: savedLine(textPath, one.line) }));
  debugApi.setBreakpoints(path, inSavedText).catch(report);
}

/** Call it before the file's unsaved text follows. */
export function moveBreakpoints(moves: ReadonlyMap<Path, Path>): void {
  for (const [from, to] of moves) {
    const moved = breakpointsIn(from).map((one) => ({ ...one, path: to }));
    if (!moved.length) continue;
    setBreakpoints(from, []);
    setBreakpoints(to, moved, from);
  }
}

const otherThan = (path: Path, line: number) => breakpointsIn(path).filter((one) => one.line !== line);

export function toggleBreakpoint(path: Path, line: number): void {
  const others = otherThan(path, line);
  setBreakpoints(path, others.length < breakpointsIn(path).length ? others : [...others, { path, line }]);
}

export const setCondition = ({ path, line }: Breakpoint, condition: string): void =>
  setBreakpoints(path, [...otherThan(path, line), { path, line, condition: condition.trim() || undefined }]);

// Breakpoints take the lines of unsaved text once that is saved, and go back when it is thrown away.
useDocuments.subscribe(({ documents }, { documents: earlier }) => {
  for (const [path, old] of earlier) {
    const now = documents.get(path);
    const isStillUnsaved = now?.unsaved !== undefined && now.base === old.base;
    if (old.unsaved === undefined || isStillUnsaved || !breakpointsIn(path).length) continue;
    const lineOf = (line: number) => (old.saving ? line : savedLine(path, line, old));
    const moved = breakpointsIn(path).map((one) => ({ ...one, line: lineOf(one.line) }));
    setBreakpoints(path, moved);
  }
});

/** Makes the breakpoint if it is not there, and puts the cursor in its condition. */
export function editCondition(path: Path, line: number): void {
  if (!breakpointsIn(path).some((one) => one.line === line)) toggleBreakpoint(path, line);
  useDebug.setState({ editing: { path, line } });
  showPanel('bottom', 'debug');
}
