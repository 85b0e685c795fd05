// Says what waits for a review that is not on screen, and leads to it.
import type { ReactNode } from 'react';
import { report } from '../../store/notices';
import { openReview, rejectReview, useIsOffScreen } from '../../store/review/waiting';
import { Button } from '../kit/Button';
import { Notice } from '../kit/status';

export function Waiting({ reviewId, children }: { reviewId?: string; children: ReactNode }) {
  if (!useIsOffScreen(reviewId) || !reviewId) return null;
  return (
    <Notice level="warning">
      <div className="row wrap">
        <span role="status">{children}</span>
        <span className="row">
          <Button onPress={() => openReview(reviewId).catch(report)}>Review it</Button>
          <Button onPress={() => rejectReview(reviewId)}>Cancel it</Button>
        </span>
      </div>
    </Notice>
  );
}
