// Runs one job in a fresh sandbox, until its program exits.
import { childServices } from '../children';
import type { Invocation } from '../program';
import { openSandbox } from '../sandbox/sandbox';
import { keepSpares, type Spares } from '../sandbox/spares';
import nodeCode from './guest/main.ts?guest';
import { recalling } from './installed';
import type { Extension, Guest, Job, RunServices } from './job';
import { openParser } from './parsing';
import { nodeServices } from './services';

export type NodeProgram = (invocation: Invocation, extension?: Extension) => Promise<number>;

export const nodeSpares = keepSpares(() => openSandbox<Guest<Job>>({ code: nodeCode }));

export async function runJob<Input>(
  spares: Spares<Guest<Input>>,
  job: Input,
  invocation: Invocation,
  more: { extension?: Extension; services?: Partial<RunServices> } = {},
): Promise<number> {
  const { machine, stdout, stderr, signal } = invocation;
  const ended = new AbortController();
  let onExit: (code: number) => void;
  const exited = new Promise<number>((resolve) => {
    onExit = resolve;
  });
  const services: RunServices = {
    ...nodeServices(machine, (fd, bytes) => (fd === 1 ? stdout : stderr)(bytes)),
    ...childServices(invocation, ended.signal),
    recall: recalling(invocation),
    gap: invocation.onGap,
    exit: (code) => new Promise(() => onExit(Number.isInteger(code) ? code & 255 : 1)),
    report() {},
    planned() {},
    extension: async (message) => more.extension?.answer(message),
    ...more.services,
  };
  // Now, so that it boots beside the program, and is at hand offline whatever this program needs of it.
  openParser().catch(() => {});
  const extensionSource = more.extension && (await (await fetch(more.extension.code)).text());
  const sandbox = await spares.take({ services, signal });
  try {
    const broken = sandbox.guest.run(job, extensionSource).then(() => sandbox.closed);
    return await Promise.race([exited, broken.then((reason) => Promise.reject(reason))]);
  } finally {
    sandbox.close();
    ended.abort();
  }
}
