// Tells the page's stores of each write that has reached the disk, whoever asked for it.
import type { Decided, Receipt, WriteOutcome } from '../../core/review/outcome';
import { logError } from '../notices';

type Listener = (receipt: Receipt) => unknown;

const listeners: Listener[] = [];

export const onWritten = (listener: Listener): void => void listeners.push(listener);

export function announced<Outcome extends Decided | WriteOutcome>(outcome: Outcome): Outcome {
  if ('receipt' in outcome) for (const listener of listeners) Promise.try(listener, outcome.receipt).catch(logError);
  return outcome;
}
