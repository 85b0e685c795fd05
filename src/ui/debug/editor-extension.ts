// Breakpoints in the editor's gutter, and the line at which the program is paused.
import type { Path } from '../../core/path';
import { breakpointsIn, editCondition, setBreakpoints, toggleBreakpoint } from '../../store/debug/breakpoints';
import { isDebuggable, pauseOf, startRun, useDebug } from '../../store/debug/debug';
import { lineInEditor } from '../../store/files/unsaved-lines';
import { monaco } from '../code/monaco';
import './gutter.css';

type Options = monaco.editor.IModelDecorationOptions;

const onLine = (line: number, options: Options) => ({ range: new monaco.Range(line, 1, line, 1), options });

export default function debugInEditor(editor: monaco.editor.IStandaloneCodeEditor, path: Path): () => void {
  if (!isDebuggable(path)) return () => {};
  editor.updateOptions({ glyphMargin: true });
  const marks = editor.createDecorationsCollection();
  const current = editor.createDecorationsCollection();
  const offer = editor.createDecorationsCollection();

  function drawMarks() {
    const className = (condition?: string) => `debug-mark${condition ? ' conditional' : ''}`;
    marks.set(
      breakpointsIn(path).map(({ line, condition }) => onLine(line, { glyphMarginClassName: className(condition) })),
    );
  }

  function drawCurrent() {
    const state = useDebug.getState();
    const frame = pauseOf(state)?.frames[state.frame];
    const options = { isWholeLine: true, className: 'debug-line', glyphMarginClassName: 'debug-arrow' };
    current.set(frame?.path === path && !frame.drafted ? [onLine(lineInEditor(path, frame.line), options)] : []);
  }

  function scrollToCurrent() {
    const state = useDebug.getState();
    const frame = pauseOf(state)?.frames[state.frame];
    if (frame?.path !== path) return;
    editor.layout();
    editor.revealLineInCenterIfOutsideViewport(lineInEditor(path, frame.line), monaco.editor.ScrollType.Immediate);
  }

  /** A breakpoint stays with its code as lines are typed or deleted above it. */
  function follow({ isFlush }: monaco.editor.IModelContentChangedEvent) {
    // Lines that the model gave already count the edit that is arriving from the disk.
    if (isFlush || !editor.hasWidgetFocus()) return draw();
    const before = breakpointsIn(path);
    const after = before.map((one, at) => ({ ...one, line: marks.getRange(at)?.endLineNumber ?? one.line }));
    if (after.some(({ line }, at) => line !== before[at]?.line)) setBreakpoints(path, after);
  }

  const gutterLine = ({ target }: monaco.editor.IEditorMouseEvent) =>
    target.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN && !target.detail.isAfterLines
      ? target.position.lineNumber
      : 0;

  const action = (id: string, label: string, run: (line: number) => void, ...keybindings: number[]) =>
    editor.addAction({
      id: `debug.${id}`,
      label,
      keybindings,
      contextMenuGroupId: 'debug',
      run: () => run(editor.getPosition()?.lineNumber ?? 1),
    });

  function draw() {
    drawMarks();
    drawCurrent();
  }

  const { F9 } = monaco.KeyCode;
  const held = [
    editor.onDidChangeModelContent(follow),
    editor.onMouseLeave(() => offer.clear()),
    editor.onMouseMove((event) => {
      const line = gutterLine(event);
      const free = line && !breakpointsIn(path).some((one) => one.line === line);
      offer.set(free ? [onLine(line, { glyphMarginClassName: 'debug-mark offered' })] : []);
    }),
    editor.onMouseDown((event) => {
      const line = gutterLine(event);
      if (!line || !event.event.leftButton) return;
      offer.clear();
      (event.event.shiftKey ? editCondition : toggleBreakpoint)(path, line);
    }),
    action('toggle', 'Toggle Breakpoint', (line) => toggleBreakpoint(path, line), F9),
    action('condition', 'Conditional Breakpoint…', (line) => editCondition(path, line), monaco.KeyMod.Shift | F9),
    action('start', 'Save and Debug This File', () => startRun(path)),
  ];
  const unsubscribe = useDebug.subscribe((now, before) => {
    if (now.breakpoints !== before.breakpoints) drawMarks();
    if (pauseOf(now)?.serial !== pauseOf(before)?.serial || now.frame !== before.frame) drawCurrent();
    if (now.choices !== before.choices) scrollToCurrent();
  });
  draw();
  scrollToCurrent();

  return () => {
    unsubscribe();
    for (const one of held) one.dispose();
    for (const drawn of [marks, current, offer]) drawn.clear();
    editor.updateOptions({ glyphMargin: false });
  };
}
