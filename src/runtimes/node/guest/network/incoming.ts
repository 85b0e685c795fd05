// http.IncomingMessage, and the reading of messages from a socket.
import { HTTPParser } from 'http-parser-js';
import type { Buffer } from '../builtins/buffer';
import { Readable } from '../builtins/stream';
import { type AnyFunction, coded } from '../errors';
import type { Socket } from './socket';

HTTPParser.encoding = 'latin1';

export const METHODS: string[] = HTTPParser.methods.toSorted();

/** Of several headers by one of these names, Node keeps the first. */
const SINGLE =
  /^(age|authorization|content-(length|type)|etag|expires|from|host|if-(un)?modified-since|last-modified|location|max-forwards|proxy-authorization|referer|retry-after|server|user-agent)$/;

type Headers = Record<string, string | string[] | undefined>;

function grouped(raw: string[]): Record<string, string[]> {
  const groups: Record<string, string[]> = Object.create(null);
  for (let at = 0; at < raw.length; at += 2) {
    const name = String(raw[at]).toLowerCase();
    groups[name] = [...(groups[name] ?? []), String(raw[at + 1])];
  }
  return groups;
}

function headersOf(raw: string[]): Headers {
  const joined = (name: string, values: string[]) =>
    name === 'set-cookie' ? values : SINGLE.test(name) ? values[0] : values.join(name === 'cookie' ? '; ' : ', ');
  return Object.fromEntries(Object.entries(grouped(raw)).map(([name, values]) => [name, joined(name, values)]));
}

export class IncomingMessage extends Readable {
  httpVersion = '1.1';
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  complete = false;
  aborted = false;
  upgrade = false;
  headers: Headers = {};
  rawHeaders: string[] = [];
  trailers: Headers = {};
  rawTrailers: string[] = [];
  url = '';
  method: string | null = null;
  statusCode: number | null = null;
  statusMessage: string | null = null;
  _keepsAlive = false;

  constructor(public socket: Socket) {
    super();
  }

  get connection(): Socket {
    return this.socket;
  }

  set connection(socket: Socket) {
    this.socket = socket;
  }

  get headersDistinct() {
    return grouped(this.rawHeaders);
  }

  setTimeout(milliseconds: number, callback?: AnyFunction): this {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }

  _read(): void {}

  _destroy(error: unknown, done: (error?: unknown) => void): void {
    if (!this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy?.();
    }
    done(this.listenerCount('error') ? error : undefined);
  }
}

export interface Reading {
  kind: 'REQUEST' | 'RESPONSE';
  Message?: typeof IncomingMessage;
  /** Whether the headers' word on a body is to be ignored, as in the answer to HEAD. */
  isBodiless?: boolean;
  onMessage(message: IncomingMessage): void;
  /** The socket now carries another protocol, of which `head` has been read. */
  onUpgrade(message: IncomingMessage, head: Buffer): void;
  takesUpgrade(message: IncomingMessage): boolean;
  onError(error: Error): void;
}

export function readMessages(socket: Socket, reading: Reading): void {
  const { kind, Message = IncomingMessage } = reading;
  const parser = new HTTPParser(kind);
  let message: IncomingMessage | undefined;
  parser[HTTPParser.kOnHeadersComplete] = (head) => {
    const { versionMajor, versionMinor, headers } = head;
    message = Object.assign(new Message(socket), {
      httpVersion: `${versionMajor}.${versionMinor}`,
      httpVersionMajor: versionMajor,
      httpVersionMinor: versionMinor,
      headers: headersOf(headers),
      rawHeaders: headers,
      _keepsAlive: head.shouldKeepAlive,
      ...(kind === 'REQUEST'
        ? { method: HTTPParser.methods[head.method], url: head.url }
        : { statusCode: head.statusCode, statusMessage: head.statusMessage }),
    });
    message.upgrade = head.upgrade && reading.takesUpgrade(message);
    // These are the parser's codes for "stop here" and "no body follows".
    if (message.upgrade) return 2;
    reading.onMessage(message);
    return reading.isBodiless ? 1 : 0;
  };
  parser[HTTPParser.kOnBody] = (chunk) => void message?.push(chunk);
  parser[HTTPParser.kOnHeaders] = (raw) =>
    void Object.assign(message ?? {}, { rawTrailers: raw, trailers: headersOf(raw) });
  parser[HTTPParser.kOnMessageComplete] = () => {
    if (message) message.complete = true;
    message?.push(null);
  };

  function onData(chunk: Buffer): void {
    const read = parser.execute(chunk as never);
    if (typeof read !== 'number') return void reading.onError(read);
    if (!message?.upgrade) return;
    socket.off('data', onData).off('end', onEnd);
    // Whoever takes the socket over starts it flowing again.
    socket.readableFlowing = null;
    reading.onUpgrade(message, chunk.subarray(read) as Buffer);
  }
  function onEnd(): void {
    parser.finish();
    socket.end();
  }
  socket.on('data', onData).on('end', onEnd);
  socket.on('close', () => message?.complete || message?.destroy(coded('ECONNRESET', 'aborted')));
}
