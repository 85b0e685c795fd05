// Each way in which a chat can stand, as words and an icon.
import { Check, CircleHelp, FileDiff, LoaderCircle, type LucideIcon, Pencil, TriangleAlert } from 'lucide-react';
import type { Standing } from '../../store/chat/standing';

export const STANDINGS: Record<Standing, { words: string; icon: LucideIcon; look: string }> = {
  asking: { words: 'Waiting for your answer', icon: CircleHelp, look: 'warning' },
  'in-review': { words: 'Waiting for review', icon: FileDiff, look: 'warning' },
  working: { words: 'Working', icon: LoaderCircle, look: 'muted spin' },
  unfinished: { words: 'Did not finish', icon: TriangleAlert, look: 'warning' },
  finished: { words: 'Finished', icon: Check, look: 'ok' },
  unsent: { words: 'Has an unsent message', icon: Pencil, look: 'muted' },
  drafted: { words: 'Has drafted changes', icon: FileDiff, look: 'muted' },
};
