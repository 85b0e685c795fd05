// How each chat stands, as far as that is worth showing beside its title.
import { useQuestions } from '../questions';
import { useQueue } from '../review/queue';
import { useParked } from './composer';
import { useChats, useUnseen } from './drawn';

export type Standing = 'asking' | 'in-review' | 'working' | 'unfinished' | 'finished' | 'drafted' | 'unsent';

/** The returned function takes a chat's id. */
export function useStandings(): (chatId: string) => Standing | undefined {
  const { working, drafting } = useChats();
  const reviews = useQueue((queue) => queue.reviews);
  const questions = useQuestions(({ open }) => open);
  const unseen = useUnseen();
  const parked = useParked(({ byChat }) => byChat);
  return (id) => {
    if (questions.some(({ chatId }) => chatId === id)) return 'asking';
    if (reviews.some(({ chatId }) => chatId === id)) return 'in-review';
    if (working.includes(id)) return 'working';
    if (unseen[id]) return unseen[id];
    if (drafting.includes(id)) return 'drafted';
    return parked[id] && 'unsent';
  };
}
