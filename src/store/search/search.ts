// Search for the page: paths by a few letters, text by a pattern, and how far the cache has come.
import { create } from 'zustand';
import type { Path } from '../../core/path';
import type { TextQuery, TextResults } from '../../tools/search/api';
import type { CacheProgress } from '../../workspace/cache/cache';
import { sets } from '../executor';

export type { TextQuery, TextResults };

/** While the state is `filling`, `total` still grows. */
export const useSearchProgress = create<CacheProgress>(() => ({ state: 'filling', done: 0, total: 0, bytes: 0 }));

/** Files and folders, best first. */
export const findEntries = (query: string, most: number) => sets.search.findPaths(query, most, true);

/** Files only, best first. */
export const findFiles = async (query: string, most: number): Promise<Path[]> =>
  (await sets.search.findPaths(query, most, false)).map(({ path }) => path);

/** Best first. */
export const findFolders = (query: string, most: number): Promise<Path[]> => sets.search.findFolders(query, most);

/** Each search cancels the one before it. */
export const searchText = (query: TextQuery): Promise<TextResults> => sets.search.searchText(query);
