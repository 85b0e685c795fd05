// Search, the checkers and the debugger count the lines of the saved file. The editor shows the unsaved text.
import { diffLines, type Hunk } from '../../core/diff';
import { mapLine } from '../../core/line-map';
import type { Path } from '../../core/path';
import { splitLines } from '../../core/text/lines';
import { openFile } from '../layout';
import { type Document, useDocuments } from './documents';

const DIFF_MS = 100;

const diffs = new WeakMap<Document, Hunk[]>();

function unsavedHunks(document: Document | undefined): Hunk[] {
  if (document?.base.kind !== 'text' || document.unsaved === undefined) return [];
  const hunks = diffs.get(document) ?? diffLines(splitLines(document.base.text), splitLines(document.unsaved), DIFF_MS);
  diffs.set(document, hunks);
  return hunks;
}

const documentAt = (path: Path) => useDocuments.getState().documents.get(path);

/** Lines count from 1. */
export const lineInEditor = (path: Path, savedLine: number): number =>
  mapLine(unsavedHunks(documentAt(path)), savedLine - 1) + 1;

export const openSavedLine = (path: Path, line?: number): void => openFile(path, line && lineInEditor(path, line));

/** For a line that is not saved yet, the next one that is. */
export function savedLine(path: Path, line: number, document = documentAt(path)): number {
  const reversed = unsavedHunks(document).map(({ beforeStart, beforeEnd, afterStart, afterEnd }) => ({
    beforeStart: afterStart,
    beforeEnd: afterEnd,
    afterStart: beforeStart,
    afterEnd: beforeEnd,
  }));
  return mapLine(reversed, line - 1) + 1;
}
