// For what waits for a review of its own: a command in a terminal, or an action of the Git panel.
import { attendTo } from '../chat/chats';
import { useChats } from '../chat/drawn';
import { session } from '../session';
import { useQueue } from './queue';

/** Also true for the review of a chat in the background. */
export function useIsOffScreen(reviewId: string | undefined): boolean {
  const frontId = useChats(({ open }) => open.id);
  return useQueue(({ reviews, aside }) =>
    reviews.some(({ id, chatId = frontId }) => id === reviewId && (aside.includes(id) || chatId !== frontId)),
  );
}

export function onSetAside(listener: (reviewId: string) => void): void {
  useQueue.subscribe(({ aside }, before) => {
    for (const id of aside) if (!before.aside.includes(id)) listener(id);
  });
}

export async function openReview(reviewId: string): Promise<void> {
  const chat = session.chats.find(session.queue.find(reviewId)?.chatId);
  if (chat) return attendTo(chat.chat());
  useQueue.setState(({ aside }) => ({ aside: aside.filter((id) => id !== reviewId) }));
}

export function rejectReview(reviewId: string): void {
  const review = session.queue.find(reviewId);
  if (review) void session.decideAll(review, 'rejected');
}
