// All that needs Monaco's diff editor: the review, the viewer, and the one editor that they share.
import { useReviewOnScreen } from '../../store/review/queue';
import { useViewer } from '../../store/review/viewer';
import { SharedDiffEditor } from './DiffView';
import { ReviewDialog } from './ReviewDialog';
import './review.css';
import { Viewer } from './Viewer';

/** While another dialog has `covered` the window, the review waits behind it. */
export default function Diffs({ covered }: { covered: boolean }) {
  const review = useReviewOnScreen();
  const shown = useViewer((viewer) => viewer.shown);
  return (
    <>
      <SharedDiffEditor />
      {shown ? <Viewer {...shown} /> : review && !covered && <ReviewDialog key={review.id} review={review} />}
    </>
  );
}
