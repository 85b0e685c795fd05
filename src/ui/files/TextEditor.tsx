// The person's Monaco editor, with the extensions that other features bring.
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { isInGit, type Path } from '../../core/path';
import { attachSelection, type Selection, select } from '../../store/files/selection';
import { useView } from '../../store/layout';
import { logError } from '../../store/notices';
import { EDITOR_OPTIONS, monaco } from '../code/monaco';
import { modelOf } from './models';

type CodeEditor = monaco.editor.IStandaloneCodeEditor;

/** Applied each time a file comes to the front. It returns what takes it off again. */
type Extension = (editor: CodeEditor, path: Path) => () => void;

const EXTENSIONS = Object.values(
  import.meta.glob<Extension>('../*/editor-extension.ts', { eager: true, import: 'default' }),
);

/** Each request to go somewhere is carried out once, not again when its tab comes back. */
let revealed: unknown;

type Props = { path: Path; text: string; isDocument?: boolean };

export default function TextEditor({ path, text, isDocument }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<CodeEditor>();
  const reveal = useView((state) => state.reveal);
  const leave = useRef<() => void>(undefined);

  useLayoutEffect(() => {
    if (!host.current) return;
    const made = monaco.editor.create(host.current, { ...EDITOR_OPTIONS, model: null, fixedOverflowWidgets: true });
    setEditor(made);
    return () => {
      leave.current?.();
      leave.current = undefined;
      made.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    const { model } = modelOf(path, text);
    if (!editor || editor.getModel() === model) return;
    leave.current?.();
    leave.current = show(editor, path, text);
  }, [editor, path, text]);

  useLayoutEffect(
    () => editor?.updateOptions({ readOnly: isDocument || isInGit(path), wordWrap: isDocument ? 'on' : 'off' }),
    [editor, path, isDocument],
  );

  useEffect(() => {
    if (!editor || reveal?.path !== path || reveal === revealed) return;
    revealed = reveal;
    if (reveal.line) {
      editor.layout();
      const line = Math.min(reveal.line, editor.getModel()?.getLineCount() ?? 1);
      const start = editor.getModel()?.getLineFirstNonWhitespaceColumn(line) || 1;
      const { column, length } = reveal.span ?? { column: start, length: 0 };
      const range = new monaco.Range(line, column, line, column + length);
      editor.setSelection(range);
      editor.revealRangeInCenterIfOutsideViewport(range, monaco.editor.ScrollType.Immediate);
    }
    editor.focus();
  }, [editor, path, reveal]);

  return <div ref={host} className="text-editor" />;
}

/** Returns what to do when the file leaves the front. */
function show(editor: CodeEditor, path: Path, text: string): () => void {
  const held = modelOf(path, text);
  editor.setModel(held.model);
  editor.restoreViewState(held.view ?? null);
  editor.updateOptions({ ariaLabel: `Text of ${path}` });
  const removers = [shareSelection, ...EXTENSIONS].map((extend) => attempt(() => extend(editor, path)));
  return () => {
    held.view = editor.saveViewState();
    for (const remove of removers) if (remove) attempt(remove);
  };
}

/** A broken extension must not take the editor with it. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    logError(error);
    return undefined;
  }
}

/** With nothing selected, it is the cursor's line. */
function selectionIn(editor: CodeEditor, path: Path): Selection {
  const range = editor.getSelection() ?? new monaco.Selection(1, 1, 1, 1);
  const [from, model] = [range.startLineNumber, editor.getModel()];
  const to = Math.max(from, range.endLineNumber - (range.endColumn === 1 ? 1 : 0));
  const read = () => (range.isEmpty() ? model?.getLineContent(from) : model?.getValueInRange(range)) ?? '';
  return { path, from, to, read };
}

const shareSelection: Extension = (editor, path) => {
  const share = () => select(editor.getSelection()?.isEmpty() ? null : selectionIn(editor, path));
  share();
  const listener = editor.onDidChangeCursorSelection(share);
  const action = editor.addAction({
    id: 'attach-selection',
    label: 'Add to chat',
    keybindings: [monaco.KeyMod.CtrlCmd | monaco.KeyCode.KeyL],
    contextMenuGroupId: 'navigation',
    run: () => attachSelection(selectionIn(editor, path)),
  });
  return () => {
    listener.dispose();
    action.dispose();
    select(null);
  };
};
