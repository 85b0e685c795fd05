// The runner's door: who may open a socket, and how one request is served on it.
import { createHash, timingSafeEqual } from 'node:crypto';
import { on } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { decode, encode } from '@msgpack/msgpack';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { type Bytes, MB } from '../core/bytes';
import { Failure, toFailure } from '../core/failure';
import {
  inputSchema,
  type Reply,
  type Report,
  type Request,
  RUNNER_PATH,
  requestSchema,
  WRONG_SECRET,
} from '../core/runner';

/** One step's changes, with room for their names. */
const LARGEST_MESSAGE = 520 * MB;

/** One request's socket. */
export interface Exchange {
  /** Fires when the tab cancels, or is closed. */
  signal: AbortSignal;
  /** Resolves once it is on its way, so that a slow tab slows the sender. */
  report(report: Report): Promise<void>;
  /** Rejects when the signal fires. */
  nextInput(): Promise<Bytes | null>;
}

export type Serve = (request: Request, exchange: Exchange) => Promise<unknown>;

const digest = (text: string) => createHash('sha256').update(text).digest();

/** A listener for the `upgrade` event of the server that serves the app at `origin`. */
export function upgradeListener(origin: string, secret: string, serve: Serve) {
  const server = new WebSocketServer({ noServer: true, maxPayload: LARGEST_MESSAGE });
  return (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    const { headers, url } = request;
    socket.on('error', () => socket.destroy());
    // Host stops a name that was rebound to loopback. Origin stops other sites, other ports and sandboxes.
    if (url !== RUNNER_PATH || `http://${headers.host}` !== origin || headers.origin !== origin) {
      socket.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n');
      return;
    }
    const knowsSecret = timingSafeEqual(digest(headers['sec-websocket-protocol'] ?? ''), digest(secret));
    server.handleUpgrade(request, socket, head, (opened) => {
      opened.on('error', () => opened.terminate());
      // A page cannot read why a handshake was refused, but it can read why a socket was closed.
      if (knowsSecret) void answer(opened, serve);
      else opened.close(WRONG_SECRET);
    });
  };
}

async function answer(socket: WebSocket, serve: Serve): Promise<void> {
  const closed = new AbortController();
  const { signal } = closed;
  socket.once('close', () => closed.abort(new Failure('cancelled', 'Cancelled before it finished.')));
  const messages = on(socket, 'message', { signal });
  const send = (reply: Reply) => new Promise<void>((resolve) => socket.send(encode(reply), () => resolve()));

  async function next<T>(schema: z.ZodType<T>): Promise<T> {
    const { value } = await messages.next();
    signal.throwIfAborted();
    const parsed = schema.safeParse(decode(value[0]));
    if (parsed.success) return parsed.data;
    throw new Failure('invalid', `The runner refused the request: ${z.prettifyError(parsed.error)}`);
  }

  try {
    const result = await serve(await next(requestSchema), { signal, report: send, nextInput: () => next(inputSchema) });
    await send({ type: 'done', result });
  } catch (error) {
    await send({ type: 'failed', failure: toFailure(isDiskFull(error) ? diskFull() : error) });
  }
  socket.close();
}

const isDiskFull = (error: unknown) => /^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? '');

const diskFull = () =>
  new Failure(
    'too_large',
    'The disk that holds the mirrors is full. Free some space, or remove a mirror in Settings, under Runner.',
  );
