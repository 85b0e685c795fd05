// A small change, reviewed in its card with the whole of its diff shown there.
import type { Call } from '../../core/chat';
import type { Review } from '../../core/review/review';
import { smallDiffOf } from '../../store/review/contents';
import { decideAll } from '../../store/review/decide';
import { useChoices, useIsDeciding, useReviewInCard } from '../../store/review/queue';
import { Button } from '../kit/Button';
import { useLoaded } from '../kit/loaded';
import { Checking, Findings } from '../review/Findings';
import { WriteHindrances } from '../review/Hindrances';
import { useChecks } from '../review/selection';
import { DiffLines } from './DiffLines';

export function CardReview({ call }: { call: Call }) {
  const review = useReviewInCard(call.id);
  return review && <SmallReview review={review} />;
}

function CardChecks({ review }: { review: Review }) {
  const { findings, checking } = useChecks(review, review);
  return (
    <>
      <Findings review={review} selection={review.changes} findings={findings} />
      {checking && <Checking />}
    </>
  );
}

function SmallReview({ review }: { review: Review }) {
  const { value: lines } = useLoaded(smallDiffOf, review);
  const busy = useIsDeciding(review);
  // With choices of the person's own, the card's diff would not be what is written.
  const isAltered = useChoices(review).files.size > 0;
  if (!lines || isAltered) return null;
  return (
    <div className="card-part card-details stack">
      <DiffLines lines={lines} />
      <CardChecks review={review} />
      <WriteHindrances review={review} />
      <div className="row card-buttons">
        <Button variant="danger" isDisabled={busy} onPress={() => decideAll(review, 'rejected')}>
          Reject
        </Button>
        <Button variant="primary" isDisabled={busy} onPress={() => decideAll(review, 'approved')}>
          Approve
        </Button>
      </div>
    </div>
  );
}
