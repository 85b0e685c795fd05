// The approval queue: the reviews that wait, each stored with what the person has chosen in it so far.
import { type Deferred, deferred } from '../core/deferred';
import type { Records } from '../core/records';
import { type Choices, NO_CHOICES } from '../core/review/choices';
import type { Review } from '../core/review/review';
import type { Holder } from './ports';

/** All but `reviews` are by a review's id. */
export type QueueState = {
  reviews: Review[];
  choices: Record<string, Choices | undefined>;
  /** Those that the person has put away to read the chat. */
  aside: string[];
  /** Those whose decision is being carried out. */
  deciding: string[];
  /** Why the last decision did nothing, where the person can mend that and try again. */
  problems: Record<string, string | undefined>;
};

export const EMPTY_QUEUE: QueueState = { reviews: [], choices: {}, aside: [], deciding: [], problems: {} };

/** The reviews that may come on screen while a chat is in front: its own, and the person's. */
export const reviewsBeside = (reviews: readonly Review[], chatId: string): Review[] =>
  reviews.filter((review) => !review.chatId || review.chatId === chatId);

const reviewKey = (id: string) => `queue/${id}`;
const choicesKey = (id: string) => `choices/${id}`;

/** A Draft goes first, since a job that ran on it builds on its changes. */
const inOrder = (reviews: Review[]) =>
  reviews.toSorted((a, b) => Number(b.origin === 'draft') - Number(a.origin === 'draft') || a.at - b.at);

const omit = <T>(byId: Record<string, T>, id: string) =>
  Object.fromEntries(Object.entries(byId).filter(([key]) => key !== id));

export function createQueue(storage: Records, holder: Holder<QueueState>) {
  const state = () => holder.getState();
  const endings = new Map<string, Deferred<boolean>>();
  const decisions = new Map<string, Promise<void>>();

  const find = (id: string) => state().reviews.find((review) => review.id === id);
  const choicesOf = ({ id }: Review) => state().choices[id] ?? NO_CHOICES;

  /** Resolves to whether anything was written. `review` must be in the queue. */
  function ended({ id }: Review): Promise<boolean> {
    const ending = endings.get(id) ?? deferred<boolean>();
    endings.set(id, ending);
    return ending.promise;
  }

  return {
    find,
    choicesOf,
    ended,
    reviews: () => state().reviews,

    draftReviewOf: (chatId: string) =>
      state().reviews.find((review) => review.origin === 'draft' && review.chatId === chatId),

    async load(): Promise<void> {
      const reviews = inOrder(await storage.loadAll<Review>(reviewKey('')));
      const stored = await Promise.all(reviews.map(({ id }) => storage.load<Choices>(choicesKey(id))));
      holder.setState({ reviews, choices: Object.fromEntries(reviews.map(({ id }, at) => [id, stored[at]])) });
    },

    /** Resolves as `ended` does. The review is stored before it is shown, and never pushes aside one that is. */
    async add(content: Omit<Review, 'id' | 'at'> & { id?: string }, startsAside = false): Promise<boolean> {
      const review = { ...content, id: content.id ?? crypto.randomUUID(), at: Date.now() };
      storage.save(reviewKey(review.id), review);
      await storage.settled();
      const ending = ended(review);
      const { reviews, aside } = state();
      holder.setState({ reviews: [...reviews, review], aside: startsAside ? [...aside, review.id] : aside });
      return ending;
    },

    /** Does nothing for a review that has left the queue. */
    update(id: string, change: Partial<Review>): void {
      const old = find(id);
      if (!old) return;
      const review = { ...old, ...change };
      storage.save(reviewKey(id), review);
      holder.setState({ reviews: state().reviews.map((one) => (one === old ? review : one)) });
    },

    close(id: string, wroteAny: boolean): void {
      storage.forget(reviewKey(id));
      storage.forget(choicesKey(id));
      const { reviews, choices, aside, problems } = state();
      holder.setState({
        reviews: inOrder(reviews.filter((review) => review.id !== id)),
        choices: omit(choices, id),
        aside: aside.filter((other) => other !== id),
        problems: omit(problems, id),
      });
      endings.get(id)?.resolve(wroteAny);
      endings.delete(id);
    },

    choose(review: Review, changeOf: (choices: Choices) => Partial<Choices>): void {
      if (!find(review.id)) return;
      const choices = { ...choicesOf(review), ...changeOf(choicesOf(review)) };
      storage.save(choicesKey(review.id), choices);
      holder.setState({ choices: { ...state().choices, [review.id]: choices } });
    },

    /** Of all that may come on screen beside the chat. */
    setAside(chatId: string, isAside: boolean): void {
      const { reviews, aside } = state();
      const ids = reviewsBeside(reviews, chatId).map(({ id }) => id);
      const others = aside.filter((id) => !ids.includes(id));
      holder.setState({ reviews: inOrder(reviews), aside: isAside ? [...others, ...ids] : others });
    },

    setProblem: (id: string, text: string | undefined) =>
      holder.setState({ problems: { ...state().problems, [id]: text } }),

    /** The decision on a review that is being carried out, if one is. It never rejects. */
    decisionOn: (id: string) => decisions.get(id),

    /** Carries out one decision on a review. No other may be under way (see `decisionOn`). */
    whileDeciding(id: string, work: () => Promise<void>): Promise<void> {
      holder.setState({ deciding: [...state().deciding, id], problems: omit(state().problems, id) });
      const done = work().finally(() => {
        decisions.delete(id);
        holder.setState({ deciding: state().deciding.filter((other) => other !== id) });
      });
      decisions.set(
        id,
        done.catch(() => {}),
      );
      return done;
    },
  };
}

export type Queue = ReturnType<typeof createQueue>;
