// The workbench's dialogs, and the shortcuts that work anywhere in it.

import { lazy, useEffect, useState } from 'react';
import { useChats } from '../../store/chat/drawn';
import { useFolder } from '../../store/folder/folder';
import { report } from '../../store/notices';
import { useQuestions } from '../../store/questions';
import { useObstacle } from '../../store/review/history';
import { useQueue } from '../../store/review/queue';
import { useViewer } from '../../store/review/viewer';
import { Boundary } from '../kit/Boundary';
import { matches } from '../kit/keys';
import { COMMANDS } from './commands';
import { LostFolder } from './LostFolder';
import { useIsTyping } from './typing';

/** Monaco loads this long after the chat is ready, so that it is warm for the first review. */
const WARM_UP_MS = 400;

const Diffs = lazy(() => import('../review/Diffs'));
const Question = lazy(() => import('../questions/Question'));
const Obstacle = lazy(() => import('../history/Obstacle'));
const Pickers = lazy(() => import('./Pickers'));

function onKey(event: KeyboardEvent): void {
  const command = COMMANDS.find(({ keys }) => keys && matches(event, keys));
  if (!command) return;
  event.preventDefault(); // Also under a dialog, where Chrome would offer to print the page.
  if (document.querySelector('[role=dialog]')) return;
  event.stopPropagation();
  Promise.try(command.run).catch(report);
}

export function Overlays() {
  const frontId = useChats(({ open }) => open.id);
  const question = useQuestions(({ open }) =>
    open.find(({ kind, chatId = frontId }) => kind !== 'card' && chatId === frontId),
  );
  const obstacle = useObstacle((state) => state.obstacle);
  const lost = useFolder((state) => state.lost);
  const hasReview = useQueue(({ reviews }) => reviews.length > 0);
  const isViewing = useViewer(({ shown }) => shown !== null);
  const isTyping = useIsTyping();
  const [warm, setWarm] = useState(false);
  if (!warm && (hasReview || isViewing)) setWarm(true);

  useEffect(() => {
    const timer = setTimeout(() => setWarm(true), WARM_UP_MS);
    addEventListener('keydown', onKey, true);
    return () => {
      clearTimeout(timer);
      removeEventListener('keydown', onKey, true);
    };
  }, []);

  return (
    <>
      <Boundary name="The review" fallback={null}>
        {warm && <Diffs covered={Boolean(lost || question) || isTyping} />}
      </Boundary>
      <Boundary name="The picker" fallback={null}>
        <Pickers />
      </Boundary>
      <Boundary name="The dialog" fallback={null}>
        {obstacle && !lost && <Obstacle obstacle={obstacle} />}
        {question && !isTyping && <Question key={question.id} question={question} />}
        {lost && <LostFolder by={lost} />}
      </Boundary>
    </>
  );
}
