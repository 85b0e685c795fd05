// Messages that were sent during a turn, and what each waits for.
import { Clock, X } from 'lucide-react';
import { createElement } from 'react';
import { useChats, useOutbox } from '../../store/chat/drawn';
import { withdraw } from '../../store/chat/turn';
import { useDebug } from '../../store/debug/debug';
import { useQuestions } from '../../store/questions';
import { openDraft } from '../../store/review/decide';
import { useQueue } from '../../store/review/queue';
import { IconButton } from '../kit/Button';

export function WaitingMessages() {
  const { waiting } = useOutbox();
  const id = useChats(({ open }) => open.id);
  // The model waits for the review of what a debugged program wrote, but not for a background command's.
  const ofRun = useDebug(({ run }) => run?.reviewId);
  const isInReview = useQueue(({ reviews }) =>
    reviews.some((review) => review.chatId === id && (review.origin === 'draft' || review.id === ofRun)),
  );
  const isAsking = useQuestions(({ open }) => open.some(({ chatId }) => chatId === id));
  const when = isInReview ? (
    <>
      Waits for{' '}
      <button type="button" className="link" onClick={openDraft}>
        your review
      </button>
    </>
  ) : isAsking ? (
    'Waits for your answer above'
  ) : (
    'Goes with the next step'
  );
  return waiting.map((message, key) =>
    createElement(
      'div',
      { key, className: 'row muted waiting-message' },
      <Clock />,
      <span className="clip grow">
        {when}: {message.text || 'an attachment'}
      </span>,
      <IconButton
        icon={X}
        label="Withdraw this message"
        hint="Take it back into the box"
        onPress={() => withdraw(message)}
      />,
    ),
  );
}
