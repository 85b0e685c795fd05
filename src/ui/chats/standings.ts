// Each way in which a chat can stand, as words and an icon.
import { CircleHelp, FileDiff, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { Standing } from '../../store/chat/standing';

export const STANDINGS: Record<Standing, { words: string; icon: LucideIcon; look: string }> = {
  asking: { words: 'Waiting for your answer', icon: CircleHelp, look: 'warning' },
  'in-review': { words: 'Waiting for review', icon: FileDiff, look: 'warning' },
  working: { words: 'Working', icon: LoaderCircle, look: 'muted spin' },
  drafted: { words: 'Has drafted changes', icon: FileDiff, look: 'muted' },
};
