// The review: every proposed change, and the person's decision on it.

import { useMemo, useState } from 'react';
import { formatCount, plural } from '../../core/format';
import type { Path } from '../../core/path';
import { commentsOf, isIndivisible, REPOSITORY, rowsOf } from '../../core/review/choices';
import type { Review } from '../../core/review/review';
import { openSavedLine } from '../../store/files/unsaved-lines';
import { choose, chooseFor, decideAll, decideRow, keepDrafting, sendBack, setAside } from '../../store/review/decide';
import { useChoices, useIsDeciding } from '../../store/review/queue';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { Checkbox, TextField } from '../kit/fields';
import { Notice } from '../kit/status';
import { ReviewTabs } from '../preview/ReviewTabs';
import { useArmedKeys } from './armed-keys';
import { FileList } from './FileList';
import { Counts, ItemHead } from './ItemHead';
import { useItems } from './items';
import { NotText } from './NotText';
import { Intents, Overview } from './Overview';
import { useSelection, withSelectedCounts } from './selection';
import { TextReview } from './TextReview';
import { WriteProgress } from './WriteProgress';

export function ReviewDialog({ review }: { review: Review }) {
  const rows = useMemo(() => rowsOf(review), [review]);
  const choices = useChoices(review);
  const { files, reason } = choices;
  const comments = commentsOf(choices);
  const busy = useIsDeciding(review);
  const [row, setRow] = useState(() => rows.find((path) => !files.get(path)?.decided) ?? rows[0] ?? REPOSITORY);
  const { items: proposed, detail, error, summaries } = useItems(review.changes, row);
  const selection = useSelection(review);
  const items = withSelectedCounts(proposed, choices, selection);
  const item = items.get(row);
  const several = rows.length > 1;
  const locked = busy || isIndivisible(review);
  const isTicked = (path: Path) => files.get(path)?.decided !== 'rejected';
  const ticked = rows.filter(isTicked).length;
  // Nothing can be approved before it is on screen, with its cautions.
  const canApprove = !busy && Boolean(summaries) && (!item || Boolean(detail));

  const [spot, setSpot] = useState<{ path: Path; line: number }>();
  /** A file that the change leaves alone is shown in the editor, so the review steps aside. */
  function goTo(path: Path, line?: number) {
    if (items.has(path)) {
      setRow(path);
      setSpot(line ? { path, line } : undefined);
    } else {
      setAside(true);
      openSavedLine(path, line);
    }
  }
  const move = (step: number) => setRow(rows.at((rows.indexOf(row) + step) % rows.length) ?? row);
  const decide = (decided: 'approved' | 'rejected') => {
    const later = [...rows.slice(rows.indexOf(row) + 1), ...rows];
    setRow(later.find((path) => path !== row && !files.get(path)?.decided) ?? row);
    void decideRow(review, row, decided);
  };
  useArmedKeys({
    approve: () => canApprove && decide('approved'),
    approveAll: () => canApprove && decideAll(review, 'approved'),
    reject: () => busy || decide('rejected'),
    next: () => move(1),
    previous: () => move(-1),
  });

  const total = summaries && {
    added: [...items.values()].reduce((sum, { counts }) => sum + (counts?.added ?? 0), 0),
    removed: [...items.values()].reduce((sum, { counts }) => sum + (counts?.removed ?? 0), 0),
  };
  const tools = (
    <>
      {items.size > 1 && <Counts counts={total} />}
      {review.origin === 'draft' && (
        <Button variant="quiet" isDisabled={busy} onPress={keepDrafting}>
          Keep drafting
        </Button>
      )}
      <Button variant="quiet" onPress={() => setAside(true)}>
        Set aside
      </Button>
    </>
  );
  const actions = (
    <>
      <WriteProgress />
      <TextField
        label="Reason"
        hideLabel
        className="review-reason"
        placeholder="Reason or instruction for the model (optional)"
        value={reason}
        onChange={(text) => choose(review, () => ({ reason: text }))}
      />
      {review.origin === 'draft' && (comments.length > 0 || reason.trim()) && (
        <Button isDisabled={busy} onPress={sendBack}>
          {comments.length ? `Send back with ${plural(comments.length, 'comment')}` : 'Send back'}
        </Button>
      )}
      <Button variant="danger" isDisabled={busy} onPress={() => decide('rejected')}>
        Reject
      </Button>
      <Button variant={several ? undefined : 'primary'} isDisabled={!canApprove} onPress={() => decide('approved')}>
        Approve
      </Button>
      {several && (
        <span className="row for-all">
          <Button variant="danger" isDisabled={busy} onPress={() => decideAll(review, 'rejected')}>
            Reject all
          </Button>
          <Button variant="primary" isDisabled={!canApprove} onPress={() => decideAll(review, 'approved')}>
            Approve all ({ticked < rows.length && `${formatCount(ticked)} of `}
            {formatCount(rows.length)})
          </Button>
        </span>
      )}
    </>
  );
  const checkbox = (path: Path) => (
    <Checkbox
      label={`Include ${path === REPOSITORY ? 'the repository changes' : path}`}
      checked={isTicked(path)}
      disabled={locked}
      onChange={(checked) => chooseFor(review, path, { decided: checked ? undefined : 'rejected', byButton: false })}
    />
  );

  const title = items.size > 1 ? `Review changes to ${plural(items.size, 'file')}` : 'Review this change';
  return (
    <Dialog
      title={title}
      size="full"
      bare
      onClose={() => setAside(true)}
      closeLabel={null}
      tools={tools}
      actions={actions}
    >
      <Overview review={review} selection={selection} summaries={summaries} onPick={goTo} />
      <div className="changes">
        {several && (
          <FileList
            rows={rows}
            items={items}
            current={row}
            onPick={setRow}
            lead={checkbox}
            isApproved={(path) => files.get(path)?.decided === 'approved'}
          />
        )}
        <ReviewTabs review={review} row={row} spot={spot} onPick={goTo}>
          <div className="change-pane">
            {!isTicked(row) && (
              <Notice>
                {files.get(row)?.byButton
                  ? 'You rejected this. Approve takes that back.'
                  : 'This is unticked, so it is left out whichever button you press.'}
              </Notice>
            )}
            {!item ? (
              <Intents review={review} />
            ) : detail?.kind === 'text' ? (
              <TextReview
                key={row}
                review={review}
                item={item}
                detail={detail}
                locked={locked}
                spot={spot?.path === row ? spot : undefined}
              />
            ) : (
              <>
                <ItemHead item={item} />
                <NotText item={item} detail={detail} error={error} />
              </>
            )}
          </div>
        </ReviewTabs>
      </div>
    </Dialog>
  );
}
