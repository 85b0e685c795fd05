// Messages that were sent during a turn, and what each waits for.
import { Clock, X } from 'lucide-react';
import { createElement } from 'react';
import { useChats, useOutbox } from '../../store/chat/drawn';
import { withdraw } from '../../store/chat/turn';
import { useQuestions } from '../../store/questions';
import { openDraft } from '../../store/review/decide';
import { useQueue } from '../../store/review/queue';
import { IconButton } from '../kit/Button';

export function WaitingMessages() {
  const { waiting } = useOutbox();
  const id = useChats(({ open }) => open.id);
  const isInReview = useQueue(({ reviews }) =>
    reviews.some(({ origin, chatId }) => origin === 'draft' && chatId === id),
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
      <IconButton icon={X} label="Withdraw this message" onPress={() => withdraw(message)} />,
    ),
  );
}
