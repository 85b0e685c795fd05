// Ends a loop that never lets the page go on. Adapted scripts call `turn` in the body of every loop.
import { now } from './host';

const LONGEST_MS = 4000;
const TURNS_BETWEEN_CHECKS = 256;

let turns = 0;
let busySince: number | undefined;

// A message, since the timers of a tab in the background are late.
const nextTask = new MessageChannel();
nextTask.port1.onmessage = () => {
  busySince = undefined;
};

export function turn(): void {
  if (++turns < TURNS_BETWEEN_CHECKS) return;
  if (busySince === undefined) {
    busySince = now();
    nextTask.port2.postMessage(null);
  }
  // The count stays, so that a loop around a `catch` ends at its next turn.
  if (now() - busySince > LONGEST_MS) {
    throw new RangeError(`A loop kept the page busy for ${LONGEST_MS / 1000} s, so the preview stopped it.`);
  }
  turns = 0;
}
