// One text file under review: its diff, a checkbox for each hunk, the person's own edits, and their comments.

import { MessageSquarePlus, Pencil, RotateCcw } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import { applyHunks, type Hunk } from '../../core/diff';
import { commentsOf, type FileChoice, isIndivisible } from '../../core/review/choices';
import { withText } from '../../core/review/comment-lines';
import type { ItemDetail, ItemSummary, Review } from '../../core/review/review';
import { splitLines } from '../../core/text/lines';
import { adopt } from '../../core/text/rewrite';
import { choose, chooseFor } from '../../store/review/decide';
import { useChoices } from '../../store/review/queue';
import { Button } from '../kit/Button';
import { Checkbox } from '../kit/fields';
import { Comments } from './Comments';
import { type DiffControls, DiffView, type Spot } from './DiffView';
import { Counts, ItemHead } from './ItemHead';

type Props = { review: Review; item: ItemSummary; detail: ItemDetail & { kind: 'text' }; locked: boolean; spot?: Spot };

/** Why the hunks' checkboxes are off. */
const LOCKS = {
  indivisible: 'These changes belong to a git operation, so they are approved or rejected together.',
  edited: 'Changes cannot be unticked, since your own text is what gets written. Discard my edits frees them.',
  editing: 'Changes cannot be unticked while you edit, since your own text is what gets written.',
};

const growthOf = (hunk: Hunk) => hunk.afterEnd - hunk.afterStart - (hunk.beforeEnd - hunk.beforeStart);

export function TextReview({ review, item, detail: { before, after, hunks }, locked, spot }: Props) {
  const { path } = item;
  const { files, comments } = useChoices(review);
  const { decided, leftOut = [], text = after, edited } = files.get(path) ?? {};
  const marked = useMemo(
    () => comments.filter((comment) => comment.path === path).map(({ line }) => line),
    [comments, path],
  );
  const diff = useRef<DiffControls>(undefined);
  /** The text when editing began: lines that the person leaves alone keep their endings from it. */
  const [editBase, setEditBase] = useState<string>();
  // A file that comes or goes is one change, so its checkbox is the file's.
  const isWhole = !item.before || !item.after;

  const withOnly = (out: number[]) =>
    out.length
      ? applyHunks(
          splitLines(before),
          splitLines(after),
          hunks.filter((_, at) => !out.includes(at)),
        ).join('')
      : undefined;
  const chooseText = (change: FileChoice) => choose(review, (choices) => withText(choices, path, after, change));
  /** Where a hunk begins in the file as it is shown, which lacks the hunks above it that are left out. */
  const lineOf = (index: number) =>
    hunks
      .filter((_, at) => at < index && leftOut.includes(at))
      .reduce((line, hunk) => line - growthOf(hunk), (hunks[index]?.afterStart ?? 0) + 1);
  function tick(index: number, checked: boolean) {
    if (isWhole) return chooseFor(review, path, { decided: checked ? undefined : 'rejected', byButton: false });
    const out = checked ? leftOut.filter((other) => other !== index) : [...leftOut, index];
    chooseText({ leftOut: out, text: withOnly(out) });
    requestAnimationFrame(() => diff.current?.reveal(lineOf(index)));
  }
  function discardEdits() {
    setEditBase(undefined);
    chooseText({ edited: false, text: withOnly(leftOut) });
  }
  function comment(line = diff.current?.caretLine() ?? 1) {
    const unfinished = { path, line, code: diff.current?.lineText(line) ?? '', text: '' };
    choose(review, (choices) => ({ comments: commentsOf(choices), unfinished }));
  }
  const editing = editBase !== undefined && !locked;
  const whyLocked = isIndivisible(review) ? LOCKS.indivisible : edited ? LOCKS.edited : editing && LOCKS.editing;

  return (
    <>
      <ItemHead item={item}>
        <Button variant="quiet" icon={MessageSquarePlus} onPress={() => comment()}>
          Comment
        </Button>
        {edited && (
          <Button variant="quiet" icon={RotateCcw} isDisabled={locked} onPress={discardEdits}>
            Discard my edits
          </Button>
        )}
        {item.after && (
          <Button
            variant="quiet"
            icon={Pencil}
            aria-pressed={editing}
            isDisabled={locked}
            onPress={() => setEditBase(editing ? undefined : text)}
          >
            Edit manually
          </Button>
        )}
      </ItemHead>
      {hunks.length > 0 && (
        <ul className="plain-list hunks" aria-label="Changes in this file">
          {hunks.map((hunk, index) => (
            <li key={hunk.afterStart + hunk.beforeStart} className="row">
              <Checkbox
                checked={isWhole ? decided !== 'rejected' : !leftOut.includes(index)}
                disabled={locked || edited || editing}
                onChange={(checked) => tick(index, checked)}
              >
                Change {index + 1}
              </Checkbox>
              <button type="button" className="link" onClick={() => diff.current?.reveal(lineOf(index))}>
                line {lineOf(index)}
              </button>
              {hunks.length > 1 && (
                <Counts
                  counts={{ added: hunk.afterEnd - hunk.afterStart, removed: hunk.beforeEnd - hunk.beforeStart }}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      {hunks.length > 0 && whyLocked && <p className="muted same-text">{whyLocked}</p>}
      {before === after && (
        <p className="muted same-text">{before ? 'The text stays the same.' : 'The file is empty.'}</p>
      )}
      <div className={editing ? 'diff-slot editing' : 'diff-slot'}>
        <DiffView
          ref={diff}
          path={path}
          before={before}
          after={text}
          removed={hunks.reduce((sum, { beforeStart, beforeEnd }) => sum + beforeEnd - beforeStart, 0)}
          marked={marked}
          spot={spot}
          onEdit={editing ? (typed) => chooseText({ edited: true, text: adopt(editBase, typed) }) : undefined}
          onMarginClick={editing ? undefined : comment}
        />
      </div>
      <Comments review={review} path={path} />
    </>
  );
}
