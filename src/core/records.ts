// One folder's stored records, as the code that owns them sees them.

/** Values are plain data. What one synchronous run saves or forgets is stored together or not at all. */
export interface Records {
  load<T>(key: string): Promise<T | undefined>;
  /** In the order of their keys. */
  loadAll<T>(prefix: string): Promise<T[]>;
  keysOf(prefix: string): Promise<string[]>;
  save(key: string, value: unknown): void;
  /** For what changes many times a second: it goes with the next `save`, or by itself shortly. */
  saveSoon(key: string, value: unknown): void;
  forget(key: string): void;
  /** Resolves once all so far is stored, or has failed to be. A failure is reported elsewhere, and tried again. */
  settled(): Promise<void>;
}
