// Monaco's diff editor. One is made and kept: it moves into whichever dialog shows a diff, so each opens warm.
import { DiffEditor } from '@monaco-editor/react';
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { languageOf } from '../../core/language';
import { toLf } from '../../core/text/lines';
import { useSettings } from '../../store/settings';
import { useTheme } from '../../store/theme';
import { EDITOR_OPTIONS, monaco, themeName } from '../code/monaco';

const OPTIONS: monaco.editor.IDiffEditorConstructionOptions = {
  ...EDITOR_OPTIONS,
  readOnly: true,
  ignoreTrimWhitespace: false,
  renderSideBySideInlineBreakpoint: 640,
  renderMarginRevertIcon: false,
  renderGutterMenu: false,
  renderOverviewRuler: false,
  renderControlCharacters: true,
  // Nothing of a change may hide past the edge, however long its line.
  wordWrap: 'on',
  stopRenderingLineAfter: -1,
  maxComputationTime: 3000,
  glyphMargin: true,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 20,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  quickSuggestions: false,
  occurrencesHighlight: 'off',
  links: false,
};

/** Inline, Monaco draws every removed line at once, and many would freeze the page. Side by side it draws those in view. */
export const MOST_REMOVED_INLINE = 2000;

const REMOVED_LINE = {
  isWholeLine: true,
  className: 'line-delete',
  marginClassName: 'gutter-delete',
  linesDecorationsClassName: 'delete-sign codicon codicon-diff-remove',
};

const home = Object.assign(document.createElement('div'), { className: 'diff-editor' });
const useShared = create<{ editor?: monaco.editor.IStandaloneDiffEditor }>(() => ({}));

function share(editor: monaco.editor.IStandaloneDiffEditor): void {
  keepLabel(editor.getOriginalEditor(), 'Before the change');
  keepLabel(editor.getModifiedEditor(), 'After the change');
  // Once it has been inline, the diff editor would never wrap the old side again.
  const original = editor.getOriginalEditor();
  const wrapAgain = () =>
    original.getOption(monaco.editor.EditorOption.wordWrapOverride2) === 'off' &&
    original.updateOptions({ wordWrapOverride2: 'inherit' });
  original.onDidChangeConfiguration(wrapAgain);
  wrapAgain();
  useShared.setState({ editor });
}

/** The diff editor blanks the labels of its sides whenever it lays them out anew. */
function keepLabel(side: monaco.editor.ICodeEditor, ariaLabel: string): void {
  side.updateOptions({ ariaLabel });
  side.onDidChangeConfiguration(
    () => side.getOption(monaco.editor.EditorOption.ariaLabel) || side.updateOptions({ ariaLabel }),
  );
}

export function SharedDiffEditor() {
  const dark = useTheme((theme) => theme.dark);
  return createPortal(<DiffEditor options={OPTIONS} theme={themeName(dark)} onMount={share} />, home);
}

export type DiffControls = { reveal(line: number): void; caretLine(): number; lineText(line: number): string };

/** A line of the new side to go to. It is a new object for each request. */
export type Spot = { line: number };

type Props = {
  path: string;
  before: string;
  after: string;
  /** How many lines the change removes. */
  removed?: number;
  /** Makes the new side editable. It is given the whole text, with LF endings. */
  onEdit?(text: string): void;
  /** Lines of the new side that have a comment. */
  marked?: readonly number[];
  spot?: Spot;
  onMarginClick?(line: number): void;
  ref?: Ref<DiffControls | undefined>;
};

export function DiffView(props: Props) {
  const { path, before, after: newText, removed = 0, onEdit, marked, spot, onMarginClick, ref } = props;
  const { editor } = useShared();
  const sideBySide = useSettings((settings) => settings.sideBySide);
  const slot = useRef<HTMLDivElement>(null);
  const diffed = useRef<Promise<void>>(undefined);
  const editable = Boolean(onEdit);
  // With no new side, the old text is shown against itself, and all of it is marked as removed.
  const allRemoved = before !== '' && newText === '' && !editable;
  const after = allRemoved ? before : newText;
  const isLarge = removed > MOST_REMOVED_INLINE;
  const twoSided = (sideBySide || isLarge) && before !== '' && !allRemoved;
  const edited = useEffectEvent((text: string) => onEdit?.(text));
  const clicked = useEffectEvent((line: number) => onMarginClick?.(line));
  const hasSpot = useEffectEvent(() => Boolean(spot));
  const initialText = useEffectEvent(() => toLf(after));

  useLayoutEffect(() => {
    editor?.updateOptions({
      renderSideBySide: twoSided,
      useInlineViewWhenSpaceIsLimited: !isLarge,
      hideUnchangedRegions: { enabled: !allRemoved, contextLineCount: 4, minimumLineCount: 12 },
      readOnly: !editable,
      tabFocusMode: !editable,
    });
  }, [editor, twoSided, isLarge, allRemoved, editable]);

  useLayoutEffect(() => {
    if (!editor) return;
    slot.current?.append(home);
    const original = monaco.editor.createModel(toLf(before), languageOf(path));
    const modified = monaco.editor.createModel(initialText(), languageOf(path));
    const view = editor.createViewModel({ original, modified });
    editor.setModel(view);
    editor.layout();
    diffed.current = view.waitForDiff();
    if (!hasSpot()) editor.revealFirstDiff();
    const { GUTTER_GLYPH_MARGIN, GUTTER_LINE_NUMBERS } = monaco.editor.MouseTargetType;
    const listeners = [
      modified.onDidChangeContent(({ isFlush }) => isFlush || edited(textOf(modified))),
      editor.getModifiedEditor().onMouseDown(({ target: { type, position } }) => {
        if (position && (type === GUTTER_GLYPH_MARGIN || type === GUTTER_LINE_NUMBERS)) clicked(position.lineNumber);
      }),
    ];
    return () => {
      editor.setModel(null);
      for (const part of [...listeners, view, original, modified]) part.dispose();
      home.remove();
    };
  }, [editor, path, before]);

  useLayoutEffect(() => {
    const model = editor?.getModifiedEditor().getModel();
    if (model && textOf(model) !== toLf(after)) model.setValue(toLf(after));
  }, [editor, after]);

  useLayoutEffect(() => {
    const model = editor?.getModifiedEditor().getModel();
    if (!model || !allRemoved) return;
    const range = new monaco.Range(1, 1, model.getLineCount() - Number(/[\r\n]$/.test(before)), 1);
    const marks = editor?.getModifiedEditor().createDecorationsCollection([{ range, options: REMOVED_LINE }]);
    return () => marks?.clear();
  }, [editor, path, before, allRemoved]);

  useEffect(() => {
    if (editable) editor?.getModifiedEditor().focus();
  }, [editor, editable]);

  useEffect(() => {
    const options = { isWholeLine: true, className: 'commented-line', glyphMarginClassName: 'codicon codicon-comment' };
    const decorations = editor
      ?.getModifiedEditor()
      .createDecorationsCollection(marked?.map((line) => ({ range: new monaco.Range(line, 1, line, 1), options })));
    return () => decorations?.clear();
  }, [editor, marked]);

  useEffect(() => {
    const side = editor?.getModifiedEditor();
    if (!side || !spot) return;
    const range = new monaco.Range(spot.line, 1, spot.line, 1);
    const mark = side.createDecorationsCollection([{ range, options: { isWholeLine: true, className: 'spot-line' } }]);
    // Unchanged lines are folded once the diff is known, and open again where the cursor goes.
    void diffed.current?.then(() => {
      if (!mark.length) return;
      side.setPosition(range.getStartPosition());
      side.revealLineInCenter(spot.line);
    });
    return () => mark.clear();
  }, [editor, spot]);

  useImperativeHandle(ref, () => {
    const side = editor?.getModifiedEditor();
    return (
      side && {
        reveal(lineNumber) {
          side.setPosition({ lineNumber, column: 1 });
          side.revealLineInCenter(lineNumber);
        },
        caretLine: () => side.getPosition()?.lineNumber ?? 1,
        lineText: (line) => side.getModel()?.getLineContent(line) ?? '',
      }
    );
  }, [editor]);

  return <div ref={slot} className="diff-slot" data-only={allRemoved ? 'removed' : before ? undefined : 'added'} />;
}

const textOf = (model: monaco.editor.ITextModel) => model.getValue(monaco.editor.EndOfLinePreference.LF, true);
