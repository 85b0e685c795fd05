// Search in files: the question, and its answer, which follows the disk.
import { create } from 'zustand';
import { documentKindOf } from '../../core/document';
import { someOf } from '../../core/format';
import { isInGit, type Path } from '../../core/path';
import { sets } from '../executor';
import { useLayout } from '../layout';
import { notify, report } from '../notices';
import { searchText, type TextQuery, type TextResults } from '../search/search';
import { session } from '../session';
import { followDisk } from './disk';

/** `replacing` holds while the changes are worked out, and `reviewId` from then until their review ends. */
type Find = {
  query: TextQuery;
  results: TextResults | null;
  searching: boolean;
  replacement: string;
  replacing: boolean;
  reviewId?: string;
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
  const { query, results, replacement, replacing, reviewId } = useFind.getState();
  if (replacing || reviewId || !query.pattern) return;
  useFind.setState({ replacing: true });
  const proposal = await sets.search
    .replacement(query, replacement)
    .finally(() => useFind.setState({ replacing: false }));
  const isLeftOut = (path: Path) => documentKindOf(path) && !proposal.changes.some((change) => change.path === path);
  const documents = results?.files.map(({ path }) => path).filter(isLeftOut) ?? [];
  if (documents.length) notify(`Documents are read-only, so nothing is replaced in ${someOf(documents)}.`);
  else if (!proposal.changes.length) notify('That would change nothing.');
  if (!proposal.changes.length) return;

  const id = crypto.randomUUID();
  useFind.setState({ reviewId: id });
  await session
    .propose(`Replace “${query.pattern}” with “${replacement}”`, { ...proposal, id })
    .finally(() => useFind.setState({ reviewId: undefined }));
}

followDisk(async (paths) => {
  const { query, results } = useFind.getState();
  const isWatched = query.pattern && !results?.failure && useLayout.getState().side === 'search';
  if (isWatched && !paths.every(isInGit)) await searchAgain();
});
