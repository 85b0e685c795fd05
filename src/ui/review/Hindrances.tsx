// What the person should know before they decide: a write that failed, a conflict, or a turn that was cut short.
import { Play } from 'lucide-react';
import { interruptionOf } from '../../core/chat';
import { someOf } from '../../core/format';
import type { Review } from '../../core/review/review';
import { useTranscript } from '../../store/chat/drawn';
import { continueTurn } from '../../store/chat/turn';
import { report } from '../../store/notices';
import { sendConflictsBack, showChangedOnDisk } from '../../store/review/decide';
import { useChoices, useIsDeciding, useProblem } from '../../store/review/queue';
import { Button } from '../kit/Button';
import { Notice } from '../kit/status';

export function Hindrances({ review }: { review: Review }) {
  const busy = useIsDeciding(review);
  const interruption = useTranscript(({ messages }) => review.origin === 'draft' && interruptionOf(messages));
  const goOn = (
    <Button icon={Play} isDisabled={busy} onPress={continueTurn}>
      Continue
    </Button>
  );
  return (
    <>
      <WriteHindrances review={review} />
      {interruption && (
        <Notice level="warning" action={goOn}>
          The turn did not finish, so this may be only a part of the work. {interruption.forPerson}
        </Notice>
      )}
    </>
  );
}

/** What has kept the review from being written, or would. */
export function WriteHindrances({ review }: { review: Review }) {
  const { files } = useChoices(review);
  const conflicts = (review.conflicts ?? []).filter((path) => files.get(path)?.decided !== 'rejected');
  const problem = useProblem(review);
  const busy = useIsDeciding(review);
  const redo = review.origin === 'draft' && (
    <Button isDisabled={busy} onPress={sendConflictsBack}>
      Send the conflict back
    </Button>
  );
  return (
    <>
      {problem && <Notice level="error">{problem}</Notice>}
      {conflicts.length > 0 && (
        <Notice level="warning" action={redo}>
          Conflict: {someOf(conflicts)} changed on disk in the same lines, so this cannot be written as it is.{' '}
          <button type="button" className="link" onClick={() => showChangedOnDisk(review, conflicts).catch(report)}>
            Show what changed
          </button>
        </Notice>
      )}
    </>
  );
}
