// Runs a process in the real folder, unconfined and with the person's own environment. Only their own action leads here.
import type { RequestOf } from '../core/runner';
import { ownEnvironment } from './confinement/environment';
import { launch } from './processes/launch';
import type { Exchange } from './server';

export async function startInFolder({ folder, argv, env }: RequestOf<'start'>, exchange: Exchange): Promise<number> {
  async function* input() {
    for (let bytes = await exchange.nextInput(); bytes; bytes = await exchange.nextInput()) yield bytes;
  }
  return launch({
    command: { argv, cwd: folder, env: { ...ownEnvironment(), ...env } },
    stdin: input(),
    onOutput: (type, bytes) => exchange.report({ type, bytes }),
    signal: exchange.signal,
  });
}
