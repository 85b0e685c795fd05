// Marks problems in the person's editor as they type, and offers quick fixes there.
import type { Path } from '../../core/path';
import { logError } from '../../store/notices';
import { type Fix, fixesIn, onSourcesChange, type Problem, problemsIn } from '../../store/problems/problems';
import { monaco } from '../code/monaco';

const OWNER = 'problems';
const PAUSE_MS = 350;

export default function markProblems(editor: monaco.editor.ICodeEditor, path: Path): () => void {
  const model = editor.getModel();
  if (!model) return () => {};
  const text = () => model.getValue(monaco.editor.EndOfLinePreference.LF);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latest = 0;

  const mark = () => {
    const own = ++latest;
    problemsIn(path, text()).then((problems) => {
      if (own === latest && !model.isDisposed()) monaco.editor.setModelMarkers(model, OWNER, problems.map(markerOf));
    }, logError);
  };
  const cancel = () => {
    latest++;
    clearTimeout(timer);
  };
  const typing = model.onDidChangeContent(() => {
    cancel();
    timer = setTimeout(mark, PAUSE_MS);
  });
  const fixing = monaco.languages.registerCodeActionProvider('*', {
    async provideCodeActions(asked, _range, { markers }) {
      if (asked !== model || !markers.length) return undefined;
      const [versionId, fixed] = [model.getVersionId(), text()];
      const places = new Map(markers.map((marker) => [`${marker.startLineNumber}:${marker.startColumn}`, marker]));
      const asking = [...places.values()].map((at) => fixesIn(path, fixed, at.startLineNumber, at.startColumn));
      const fixes = (await Promise.all(asking).catch(() => [])).flat();
      // A fix that reaches into other files needs a review, so the Problems panel offers it.
      const own = fixes.filter(({ edits }) => edits.every((edit) => edit.path === path));
      return { actions: own.map((fix) => actionOf(fix, fixed, model.uri, versionId)), dispose() {} };
    },
  });
  const unsubscribe = onSourcesChange(mark);
  mark();

  return () => {
    cancel();
    unsubscribe();
    typing.dispose();
    fixing.dispose();
  };
}

const markerOf = (problem: Problem): monaco.editor.IMarkerData => ({
  startLineNumber: problem.line,
  startColumn: problem.column,
  endLineNumber: problem.endLine,
  endColumn: problem.endColumn,
  severity: problem.severity === 'error' ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
  code: problem.code,
  message: problem.message,
});

function actionOf({ title, edits }: Fix, text: string, resource: monaco.Uri, versionId: number) {
  const placeOf = (offset: number) => {
    const lines = text.slice(0, offset).split('\n');
    return new monaco.Position(lines.length, (lines.at(-1)?.length ?? 0) + 1);
  };
  const textEdits = edits.map((edit) => ({
    resource,
    versionId,
    textEdit: { range: monaco.Range.fromPositions(placeOf(edit.from), placeOf(edit.to)), text: edit.text },
  }));
  return { title, kind: 'quickfix', edit: { edits: textEdits } };
}
