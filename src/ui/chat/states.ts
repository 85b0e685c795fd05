// Each state of a call, as a word and an icon.
import {
  Ban,
  Check,
  CircleHelp,
  CircleX,
  Clock,
  FileDiff,
  LoaderCircle,
  type LucideIcon,
  Square,
  TriangleAlert,
} from 'lucide-react';
import type { Call, CallState } from '../../core/chat';

export const STATES: Record<CallState, { word: string; icon: LucideIcon; look: string }> = {
  queued: { word: 'Queued', icon: Clock, look: 'muted' },
  asking: { word: 'Waiting for you', icon: CircleHelp, look: 'warning' },
  running: { word: 'Running', icon: LoaderCircle, look: 'muted spin' },
  'in-review': { word: 'Drafted', icon: FileDiff, look: 'warning' },
  done: { word: 'Done', icon: Check, look: 'ok' },
  failed: { word: 'Failed', icon: CircleX, look: 'error' },
  rejected: { word: 'Rejected', icon: Ban, look: 'muted' },
  cancelled: { word: 'Cancelled', icon: Square, look: 'muted' },
};

/** A call that is done says more where it can: that its change is on disk, or that its command failed. */
export function lookOf({ state, tool, output, partial }: Call): (typeof STATES)[CallState] {
  if (state !== 'done') return STATES[state];
  const code = tool === 'run_terminal' && /^exit code ([1-9]\d*)/m.exec(output?.text.slice(-200) ?? '')?.[1];
  if (code) return { word: `Exit code ${code}`, icon: TriangleAlert, look: 'warning' };
  if (partial) return { word: 'Applied in part', icon: Check, look: 'warning' };
  return output?.changes.length ? { ...STATES.done, word: 'Applied' } : STATES.done;
}
