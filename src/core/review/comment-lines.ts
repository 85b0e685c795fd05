// Keeps comments on their lines while the person leaves out hunks or edits.
import { diffLines } from '../diff';
import { mapLine } from '../line-map';
import type { Path } from '../path';
import { splitLines } from '../text/lines';
import { type Choices, type Comment, type FileChoice, withFileChoice } from './choices';

const DIFF_MS = 100;

/** `change.text` is the file's new text, or undefined if it is to be as `proposed`. */
export function withText(choices: Choices, path: Path, proposed: string, change: FileChoice): Partial<Choices> {
  const { comments, unfinished } = choices;
  const chosen = withFileChoice(choices, path, change);
  if (![...comments, unfinished].some((comment) => comment?.path === path)) return chosen;
  const old = choices.files.get(path)?.text ?? proposed;
  const lines = splitLines(change.text ?? proposed);
  const hunks = diffLines(splitLines(old), lines, DIFF_MS);
  const moved = (comment: Comment) => {
    if (comment.path !== path) return comment;
    const line = mapLine(hunks, comment.line - 1) + 1;
    return { ...comment, line: Math.max(1, Math.min(line, lines.length)) };
  };
  return { ...chosen, comments: comments.map(moved), unfinished: unfinished && moved(unfinished) };
}
