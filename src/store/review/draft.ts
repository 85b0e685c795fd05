// The Draft of the chat in front, for drawing.
import { create } from 'zustand';
import { NOTHING } from '../../conversation/draft';
import type { Proposal } from '../../core/proposal';

export const useDraft = create<Proposal>(() => NOTHING);
