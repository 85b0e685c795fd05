// Sends one request to the runner, on a socket of its own.
import { decode, encode } from '@msgpack/msgpack';
import type { Bytes } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { type Reply, type Report, type Request, type Results, RUNNER_PATH, WRONG_SECRET } from '../../core/runner';

/** `origin` is the app's own. */
export type Pairing = { origin: string; secret: string };

export type Listening = { signal?: AbortSignal; onReport?(report: Report): void };

/** `result` rejects with the signal's reason, with the runner's own failure, or with `Disconnected`. */
export type Asked<Result> = { result: Promise<Result>; send(input: Bytes | null): void };

export class Disconnected extends Failure {
  constructor(readonly isSecretWrong: boolean) {
    super('unknown', 'The runner has stopped, and with it all that it ran. The user can start it again.');
  }
}

export function ask<Asking extends Request>(
  { origin, secret }: Pairing,
  request: Asking,
  { signal, onReport }: Listening = {},
): Asked<Results[Asking['type']]> {
  signal?.throwIfAborted();
  // As a subprotocol, the secret stays out of addresses, and so out of error messages.
  const socket = new WebSocket(origin.replace(/^http/, 'ws') + RUNNER_PATH, secret);
  socket.binaryType = 'arraybuffer';
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  const send = (message: unknown) => void opened.then(() => socket.send(encode(message, { ignoreUndefined: true })));
  let abort = () => {};
  const result = new Promise<Results[Asking['type']]>((resolve, reject) => {
    abort = () => reject(signal?.reason);
    socket.addEventListener('close', ({ code }) => reject(new Disconnected(code === WRONG_SECRET)));
    socket.addEventListener('message', ({ data }) => {
      const reply = decode(data) as Reply;
      if (reply.type === 'done') resolve(reply.result as Results[Asking['type']]);
      else if (reply.type === 'failed') reject(new Failure(reply.failure.type, reply.failure.message));
      else onReport?.(reply);
    });
  });
  signal?.addEventListener('abort', abort);
  send(request);
  const close = () => {
    signal?.removeEventListener('abort', abort);
    socket.close();
  };
  return { result: result.finally(close), send };
}
