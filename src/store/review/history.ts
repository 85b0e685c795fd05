// The undo history, which is kept in IndexedDB, and what stood in the way of the last undo.
import { create } from 'zustand';
import type { HistoryState } from '../../conversation/history';
import type { ObstacleState } from '../../conversation/undo';

export type { Obstacle } from '../../conversation/undo';

export const useHistory = create<HistoryState>(() => ({ entries: [] }));

export const useObstacle = create<ObstacleState>(() => ({ obstacle: null }));

export const dismissObstacle = (): void => useObstacle.setState({ obstacle: null });
