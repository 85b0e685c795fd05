// How much one step may change. All of it is held in memory, and stored for undo.
import { MB } from '../core/bytes';
import { Failure } from '../core/failure';
import { formatCount, formatSize } from '../core/format';

export const MOST_PATHS = 20_000;
const MOST_BYTES = 512 * MB;

export function checkStepSize(paths: number, bytes = 0): void {
  if (paths <= MOST_PATHS && bytes <= MOST_BYTES) return;
  const limits = `${formatCount(MOST_PATHS)} paths and ${formatSize(MOST_BYTES)}`;
  throw new Failure('too_large', `One step may change at most ${limits}, so that it can be undone. Do it in parts.`);
}
