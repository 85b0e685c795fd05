// python, python3, pytest and pip: each run gets an interpreter of its own, booted ahead of need.
import type { Bytes } from '../../core/bytes';
import { childServices } from '../children';
import type { Invocation } from '../program';
import { fileService } from '../sandbox/file-service';
import { openSandbox, type Sandbox } from '../sandbox/sandbox';
import { keepSpares } from '../sandbox/spares';
import { downloadAssets } from './assets';
import { bytecode } from './bytecode';
import code from './guest/main.ts?guest';
import { keepImage, loadImage } from './image';
import type { Assets, Guest, Services } from './protocol';
import { wheelServices } from './wheels/services';

/**
 * `source` is Python that defines `drive(run, call)`, which is called in place of the program.
 * `run()` runs the program, and `call(text)` blocks until `answer` has given its reply.
 */
export type Driver = { source: string; answer(message: string): Promise<string> };

/** The image is taken before any project code has run, and spares the later boots their imports. */
let prepared: Promise<{ assets: Assets; image: Bytes; madeIn?: Sandbox<Guest> }> | undefined;

async function prepare(sandbox: Sandbox<Guest>) {
  const assets = await downloadAssets();
  // Python reads the time zone once, as it starts.
  const version = [code, ...Object.keys(assets.wheels), new Intl.DateTimeFormat().resolvedOptions().timeZone].join();
  const kept = await loadImage(version);
  if (kept) return { assets, image: kept };
  const image = await sandbox.guest.bootCold(assets);
  keepImage(version, image);
  return { assets, image, madeIn: sandbox };
}

async function boot(): Promise<Sandbox<Guest>> {
  const sandbox = await openSandbox<Guest>({ code });
  try {
    prepared ??= prepare(sandbox);
    const { assets, image, madeIn } = await prepared;
    if (madeIn !== sandbox) await sandbox.guest.bootFrom(assets, image);
    return sandbox;
  } catch (error) {
    prepared = undefined;
    sandbox.close();
    throw error;
  }
}

const spares = keepSpares(boot);

export async function python(invocation: Invocation, driver?: Driver): Promise<number> {
  const { argv, cwd, env, stdin, signal } = invocation;
  const services: Services = {
    ...fileService(invocation.machine),
    ...bytecode,
    ...wheelServices(invocation),
    spawn: childServices(invocation, signal).spawn,
    gap: invocation.onGap,
    async deriveKey(password, how, size) {
      const key = await crypto.subtle.importKey('raw', password, 'PBKDF2', false, ['deriveBits']);
      return new Uint8Array(await crypto.subtle.deriveBits({ ...how, name: 'PBKDF2' }, key, size * 8));
    },
    print(stream, bytes) {
      if (bytes instanceof Uint8Array) invocation[stream === 1 ? 'stdout' : 'stderr'](bytes as Bytes);
    },
    drive: async (message) => driver?.answer(String(message)) ?? '',
  };
  const sandbox = await spares.take({ services, signal });
  try {
    return Number(await sandbox.guest.run({ argv, cwd, env, stdin, driver: driver?.source })) & 0xff;
  } finally {
    sandbox.close();
  }
}
