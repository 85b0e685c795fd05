// Keeps downloaded wheels for later runs and for offline use. Losing one costs only another download.
import { type Bytes, bytesOf } from '../../../core/bytes';

export type Wheel = { version: string; bytes: Bytes };

const CACHE = 'lathe-python-wheels';

const inMemory = new Map<string, Wheel>();

const addressOf = (key: string) => `https://python.invalid/${encodeURIComponent(key)}`;

export async function keptWheel(key: string): Promise<Wheel | undefined> {
  if (inMemory.has(key)) return inMemory.get(key);
  const response = await globalThis.caches?.match(addressOf(key), { cacheName: CACHE }).catch(() => undefined);
  return response && { version: String(response.headers.get('version')), bytes: await bytesOf(await response.blob()) };
}

export async function keepWheel(key: string, wheel: Wheel): Promise<void> {
  try {
    const cache = await caches.open(CACHE);
    await cache.put(addressOf(key), new Response(wheel.bytes, { headers: { version: wheel.version } }));
  } catch {
    // Storage is full or off.
    inMemory.set(key, wheel);
  }
}
