// Notices a reply that would not end by itself: one that repeats a passage over and over, or thinks past its budget.
import type { Runaway } from '../core/model';
import type { Arriving } from './protocols/adapter';
import type { ModelSettings } from './server';

/** In tokens, by the Thinking setting. A model that cannot stop thinking gets the least when it is told to. */
const THINKING_BUDGETS = { off: 1024, low: 1024, medium: 4096, high: 16_384 };
const CHARACTERS_PER_TOKEN = 4;

const PROBE = 300;
const LOOKED_AT = 40_000;
const FEWEST_REPEATS = 4;
const SHORTEST_LOOP = 2000;
/** A file may hold a run of equal lines. One that arrives in a burst costs nothing, so only a lasting one is stopped. */
const LOOP_PATIENCE_MS = 3000;

/** In characters. */
export const thinkingBudgetOf = (level: ModelSettings['thinking']): number =>
  THINKING_BUDGETS[level ?? 'medium'] * CHARACTERS_PER_TOKEN;

/** If `text` ends in one passage many times over, the number of characters after its first copy. Otherwise 0. */
export function surplusOf(text: string): number {
  const tail = text.slice(-LOOKED_AT);
  if (tail.length < SHORTEST_LOOP) return 0;
  const earlier = tail.lastIndexOf(tail.slice(-PROBE), tail.length - PROBE - 1);
  if (earlier < 0) return 0;
  const period = tail.length - PROBE - earlier;
  let start = text.length - period;
  while (start > 0 && text[start - 1] === text[start - 1 + period]) start--;
  const span = text.length - start;
  return span >= Math.max(SHORTEST_LOOP, FEWEST_REPEATS * period) ? span - period : 0;
}

const callText = ({ name, arguments: input }: Arriving['calls'][number]) =>
  name + (typeof input === 'string' ? input : JSON.stringify(input));

/** `shown` is the reply with its thinking split off. The returned function is to be called whenever it has grown. */
export function watchForRunaway(reply: Arriving, thinkingBudget: number) {
  let loopingSince: number | undefined;
  return (shown: { text: string; thinking: string; calling?: string }): Runaway | undefined => {
    const isThinking = !shown.text.trim() && shown.calling === undefined;
    if (isThinking && shown.thinking.length > thinkingBudget) return 'thinking';
    // Thoughts that differ only in a counter are a loop too. The lines of a file are not.
    const growing = isThinking
      ? [shown.thinking.slice(-LOOKED_AT).replace(/\d+/g, '0')]
      : [reply.text, reply.calls.map(callText).join('')];
    loopingSince = growing.some(surplusOf) ? (loopingSince ?? performance.now()) : undefined;
    return loopingSince !== undefined && performance.now() - loopingSince > LOOP_PATIENCE_MS ? 'repetition' : undefined;
  };
}

/** Keeps one copy of what was repeated, so that the history does not lead the model into the same loop. */
export function dropRepeats(reply: Arriving): void {
  const once = (text: string) => text.slice(0, text.length - surplusOf(text)).toWellFormed();
  reply.text = once(reply.text);
  reply.thinking = once(reply.thinking);
  reply.calls = [...new Map(reply.calls.map((call) => [callText(call), call])).values()];
}
