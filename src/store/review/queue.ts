// The approval queue, which is kept in IndexedDB, and which of its reviews is on screen.
import { create } from 'zustand';
import { EMPTY_QUEUE, type QueueState, reviewsBeside } from '../../conversation/queue';
import { type Choices, NO_CHOICES } from '../../core/review/choices';
import type { Review } from '../../core/review/review';
import { useChats } from '../chat/drawn';
import { drawNow } from '../frame';

export const useQueue = create<QueueState>(() => EMPTY_QUEUE);

// A review never opens over a chat that does not show its calls yet.
useQueue.subscribe(({ reviews }, before) => reviews !== before.reviews && drawNow());

/** The review of a chat in the background never comes on screen by itself. */
export function useReviewOnScreen(): Review | undefined {
  const chatId = useChats(({ open }) => open.id);
  return useQueue(({ reviews, aside }) => reviewsBeside(reviews, chatId).find(({ id }) => !aside.includes(id)));
}

/** How many wait beside the chat in front. */
export function useReviewCount(): number {
  const chatId = useChats(({ open }) => open.id);
  return useQueue(({ reviews }) => reviewsBeside(reviews, chatId).length);
}

/** The review that waits in the card of a call of the chat in front. */
export function useReviewInCard(callId: string): Review | undefined {
  const chatId = useChats(({ open }) => open.id);
  return useQueue(({ reviews, aside }) =>
    reviews.find((review) => review.chatId === chatId && review.onlyCall === callId && aside.includes(review.id)),
  );
}

export const useChoices = ({ id }: Review): Choices => useQueue(({ choices }) => choices[id] ?? NO_CHOICES);

export const useIsDeciding = ({ id }: Review): boolean => useQueue(({ deciding }) => deciding.includes(id));

export const useProblem = ({ id }: Review): string | undefined => useQueue(({ problems }) => problems[id]);
