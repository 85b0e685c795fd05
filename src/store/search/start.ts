// Follows the cache's progress.
import { proxy } from 'comlink';
import type { CacheProgress } from '../../workspace/cache/cache';
import { sets } from '../executor';
import { useSearchProgress } from './search';

export default function start(): void {
  const show = (progress: CacheProgress) => useSearchProgress.setState(progress);
  sets.search.watchProgress(proxy(show));
}
