// Search in files: the question, and its answer, which follows the disk.
import { create } from 'zustand';
import { isInGit } from '../../core/path';
import { sets } from '../executor';
import { useLayout } from '../layout';
import { notify, report } from '../notices';
import { searchText, type TextQuery, type TextResults } from '../search/search';
import { session } from '../session';
import { followDisk } from './disk';

/** `replacing` holds while the changes are worked out, until their review opens. */
type Find = {
  query: TextQuery;
  results: TextResults | null;
  searching: boolean;
  replacement: string;
  replacing: boolean;
};

export const useFind = create<Find>(() => ({
  query: { pattern: '' },
  results: null,
  searching: false,
  replacement: '',
  replacing: false,
}));

export async function searchAgain(): Promise<void> {
  const { query } = useFind.getState();
  const results = await searchText(query);
  if (query !== useFind.getState().query || results.failure?.type === 'cancelled') return;
  useFind.setState({ results: query.pattern ? results : null, searching: false });
}

export function ask(change: Partial<TextQuery>): void {
  useFind.setState(({ query }) => ({ query: { ...query, ...change }, searching: true }));
  searchAgain().catch(report);
}

export async function replaceAll(): Promise<void> {
  const { query, replacement, replacing } = useFind.getState();
  if (replacing || !query.pattern) return;
  useFind.setState({ replacing: true });
  const proposal = await sets.search
    .replacement(query, replacement)
    .finally(() => useFind.setState({ replacing: false }));
  if (proposal.changes.length) await session.propose(`Replace “${query.pattern}” with “${replacement}”`, proposal);
  else notify('That would change nothing.');
}

followDisk(async (paths) => {
  const { query, results } = useFind.getState();
  const isWatched = query.pattern && !results?.failure && useLayout.getState().side === 'search';
  if (isWatched && !paths.every(isInGit)) await searchAgain();
});
