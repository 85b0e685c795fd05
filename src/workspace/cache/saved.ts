// The cache between visits, in shards so that one edit rewrites little. Its own database keeps it out of chats' way.
import { createStore, del, get, set } from 'idb-keyval';
import type { Path } from '../../core/path';
import type { Text } from './text';

/** Raise this when `Text`, the filter or the sharding changes. Shards of another format are read again from disk. */
const FORMAT = 2;

export const SHARDS: readonly number[] = Array.from({ length: 64 }, (_, shard) => shard);

type Shard = { format: number; texts: [Path, Text][] };

const store = createStore('lathe-cache', 'shards');

export function shardOf(path: Path): number {
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) >>> 0;
  return hash % SHARDS.length;
}

export async function loadShard(folderId: string, shard: number): Promise<[Path, Text][]> {
  const saved = await get<Shard>(`${folderId}/${shard}`, store);
  return saved?.format === FORMAT ? saved.texts : [];
}

export const saveShard = (folderId: string, shard: number, texts: [Path, Text][]): Promise<void> =>
  texts.length ? set(`${folderId}/${shard}`, { format: FORMAT, texts }, store) : del(`${folderId}/${shard}`, store);

export async function forgetSavedText(folderId: string): Promise<void> {
  await Promise.all(SHARDS.map((shard) => saveShard(folderId, shard, [])));
}

/** The cache can be rebuilt and history cannot, so the cache never takes the second half of the browser's quota. */
export async function hasRoomFor(bytes: number): Promise<boolean> {
  const { usage = 0, quota = Number.POSITIVE_INFINITY } = (await globalThis.navigator?.storage?.estimate()) ?? {};
  return usage + bytes < quota / 2;
}
