// Small records by key in IndexedDB. What one synchronous run writes is saved together or not at all.
import { createStore, get, promisifyRequest } from 'idb-keyval';
import type { Records } from '../core/records';

const store = createStore('lathe', 'records');
const REMOVED = Symbol('removed');
const SOON_MS = 100;

let unsaved = new Map<string, unknown>();
let saving: Promise<void> = Promise.resolve();
let scheduled = false;
let reportFailure: (error: unknown) => void = () => {};

/** The key of a record that belongs to one folder, and is erased with it. */
export const folderKey = (folderId: string, name: string): string => `folder/${folderId}/${name}`;

const startingWith = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export async function load<T>(key: string): Promise<T | undefined> {
  await settled();
  return get<T>(key, store);
}

/** In the order of their keys. */
export async function loadAll<T>(prefix: string): Promise<T[]> {
  await settled();
  return store('readonly', (records) => promisifyRequest(records.getAll(startingWith(prefix))));
}

export async function keysOf(prefix: string): Promise<string[]> {
  await settled();
  const keys = await store('readonly', (records) => promisifyRequest(records.getAllKeys(startingWith(prefix))));
  return keys.map(String);
}

/** Returns at once; `saved` tells when the record is safe. */
export function save(key: string, value: unknown): void {
  unsaved.set(key, value);
  if (scheduled) return;
  scheduled = true;
  saving = saving.catch(() => {}).then(writeUnsaved);
  saving.catch((error) => reportFailure(error));
}

/** For what changes many times a second: it goes with the next `save`, or by itself shortly. */
export function saveSoon(key: string, value: unknown): void {
  if (!unsaved.size) setTimeout(() => saved().catch(() => {}), SOON_MS);
  unsaved.set(key, value);
}

export const forget = (key: string): void => save(key, REMOVED);

export async function forgetAll(prefix: string): Promise<void> {
  for (const key of await keysOf(prefix)) forget(key);
}

/** Resolves once all that this thread has saved is stored, and rejects if it could not be. */
export function saved(): Promise<void> {
  const [leftOver] = unsaved;
  if (leftOver) save(...leftOver);
  return saving;
}

export function onSaveFailure(listener: (error: unknown) => void): void {
  reportFailure = listener;
}

/** `folderId` is asked at each use, so this can be made before the folder is known. */
export function folderRecords(folderId: () => string): Records {
  const keyOf = (name: string) => folderKey(folderId(), name);
  return {
    load: (key) => load(keyOf(key)),
    loadAll: (prefix) => loadAll(keyOf(prefix)),
    keysOf: async (prefix) => (await keysOf(keyOf(prefix))).map((key) => key.slice(keyOf('').length)),
    save: (key, value) => save(keyOf(key), value),
    saveSoon: (key, value) => saveSoon(keyOf(key), value),
    forget: (key) => forget(keyOf(key)),
    settled,
  };
}

const settled = () => saved().catch(() => {});

async function writeUnsaved(): Promise<void> {
  const batch = unsaved;
  unsaved = new Map();
  scheduled = false;
  try {
    await store('readwrite', (records) => {
      try {
        for (const [key, value] of batch) {
          if (value === REMOVED) records.delete(key);
          else records.put(value, key);
        }
      } catch (error) {
        records.transaction.abort();
        throw error;
      }
      return promisifyRequest(records.transaction);
    });
  } catch (error) {
    // The batch goes out again with the next one, so a store that was full loses nothing once it has room.
    unsaved = new Map([...batch, ...unsaved]);
    throw error;
  }
}
