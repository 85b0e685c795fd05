// The debugger as the person sees and drives it.
import { create } from 'zustand';
import type { Path } from '../../core/path';
import type { DebugView, Driver, RunView } from '../../runtimes/debug/debugger';
import type { StepAction, Variable } from '../../runtimes/debug/protocol';
import type { Breakpoint, Pause, RunFrame } from '../../runtimes/debug/run';
import { sets } from '../executor';
import { saveFile } from '../files/documents';
import { lineInEditor, savedLine } from '../files/unsaved-lines';
import { bringToFront, showPanel, useLayout, useOpenFiles } from '../layout';
import { report } from '../notices';

export { isDebuggable } from '../../runtimes/debug/debuggable';
export type { Breakpoint, RunFrame, RunView, StepAction, Variable };

type State = DebugView & {
  /** The chosen frame of the stack. */
  frame: number;
  /** Counts the times that a frame was chosen, for the editor to scroll to it. */
  choices: number;
  /** Grows whenever the values on show may have changed. */
  epoch: number;
  /** The breakpoint whose condition the person has asked to write. */
  editing?: Breakpoint;
};

export const useDebug = create<State>(() => ({ breakpoints: [], frame: 0, choices: 0, epoch: 0 }));

export const debugApi = sets.debug;

export const pauseOf = ({ run }: DebugView): Pause | undefined => (run?.state.is === 'paused' ? run.state : undefined);

const lastAnswer = ({ run }: DebugView) => run?.console.findLast(({ kind }) => kind === 'answer')?.id;

/** The executor counts saved lines, and the page the editor's. One that is `drawn` on an unsaved line stays there. */
const inEditor = (saved: readonly Breakpoint[], drawn: readonly Breakpoint[]): Breakpoint[] =>
  saved.flatMap((one) => {
    const known = drawn.filter(({ path, line }) => path === one.path && savedLine(path, line) === one.line);
    return known.length > 1 ? known : { ...one, line: known[0]?.line ?? lineInEditor(one.path, one.line) };
  });

export function receive(view: DebugView): void {
  const before = useDebug.getState();
  const pause = pauseOf(view);
  const moved = pause && pause.serial !== pauseOf(before)?.serial;
  const breakpoints = inEditor(view.breakpoints, before.breakpoints);
  const same = JSON.stringify(breakpoints) === JSON.stringify(before.breakpoints);
  useDebug.setState({
    run: view.run,
    breakpoints: same ? before.breakpoints : breakpoints,
    frame: moved ? 0 : before.frame,
    epoch: before.epoch + Number(moved || lastAnswer(view) !== lastAnswer(before)),
  });
  if (view.run && view.run.id !== before.run?.id && !useLayout.getState().bottom) showPanel('bottom', 'debug');
  // The editor follows the person's own steps. The model's do not take it away from them.
  if (moved && view.run?.driver === 'person') chooseFrame(0);
}

export function chooseFrame(frame: number): void {
  useDebug.setState(({ choices }) => ({ frame, choices: choices + 1 }));
  const path = pauseOf(useDebug.getState())?.frames[frame]?.path;
  if (!path) return;
  // Not `openFile`, which would move the focus from a step button or the console into the text.
  useOpenFiles.setState(({ paths }) => ({ paths: paths.includes(path) ? paths : [...paths, path], active: path }));
  bringToFront('editor');
}

/** The file is saved first, so that what runs is what the editor shows. */
export function startRun(program: Path, args = ''): void {
  showPanel('bottom', 'debug');
  saveFile(program)
    .then((saved) => (saved ? debugApi.start(program, args) : undefined))
    .catch(report);
}

export function restartRun({ program }: RunView): void {
  saveFile(program as Path)
    .then((saved) => (saved ? debugApi.restart() : undefined))
    .catch(report);
}

export const step = (action: StepAction): void => void debugApi.step(action).catch(report);

export const pauseRun = (): void => void debugApi.pause().catch(report);

export const stopRun = (): void => void debugApi.stop().catch(report);

export const handTo = (driver: Driver): void => void debugApi.handTo(driver).catch(report);

export const evaluate = (expression: string): void =>
  void debugApi.evaluate(expression, useDebug.getState().frame).catch(report);

/** The members of a value, or else the variables of the chosen frame. Null if the program has moved on. */
export const lookUp = (ref?: number): Promise<Variable[] | null> =>
  debugApi
    .look(ref === undefined ? { do: 'variables', frame: useDebug.getState().frame } : { do: 'members', ref })
    .catch(() => null);
