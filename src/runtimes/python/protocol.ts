// What passes between the executor and Python's sandbox.
import type { Bytes } from '../../core/bytes';
import type { ChildServices } from '../children';
import type { Gap } from '../gaps';
import type { FileService } from '../sandbox/file-service';

export type Assets = { wasm: Bytes; library: Bytes; wheels: Record<string, Bytes> };

export type Job = { argv: string[]; cwd: string; env: Record<string, string>; stdin: Bytes; driver?: string };

export interface Guest {
  /** Starts from nothing, imports what runs are likely to need, and returns an image of the memory. */
  bootCold(assets: Assets): Promise<Bytes>;
  bootFrom(assets: Assets, image: Bytes): Promise<void>;
  /** Once for each sandbox. Returns the exit code. */
  run(job: Job): number;
}

/** `folder` is the absolute path of site-packages. */
export interface WheelServices {
  /** The top-level modules there that need a WebAssembly wheel. */
  compiledModules(folder: string): Promise<string[]>;
  /** `difference` is empty for the installed version. `reason` says why there is no wheel. */
  wheelFor(folder: string, module: string): Promise<{ bytes: Bytes; difference: string } | { reason: string }>;
}

export interface Services extends FileService, WheelServices, Pick<ChildServices, 'spawn'> {
  print(stream: 1 | 2, bytes: Bytes): void;
  gap(gap: Gap): void;
  /** PBKDF2. The browser's own is fast, but answers only to a thread that is not blocked. */
  deriveKey(password: Bytes, how: { hash: string; salt: Bytes; iterations: number }, size: number): Promise<Bytes>;
  loadCompiled(key: string): Bytes | null;
  keepCompiled(key: string, bytes: Bytes): void;
  drive(message: string): Promise<string>;
}
