// http.request. Each request has a connection of its own, whatever agent is given.
import EventEmitter from 'events/events.js';
import { Buffer } from '../builtins/buffer';
import { aborted } from '../builtins/timers';
import { type AnyFunction, coded } from '../errors';
import { nextTick } from '../loop';
import { pairsIn } from './headers';
import { type IncomingMessage, readMessages } from './incoming';
import { OutgoingMessage } from './outgoing';
import { Socket } from './socket';

type Options = {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  socketPath?: string;
  method?: string;
  path?: string;
  headers?: unknown;
  auth?: string;
  timeout?: number;
  signal?: AbortSignal;
};

export class Agent extends EventEmitter {
  protocol = 'http:';
  sockets = {};
  freeSockets = {};
  requests = {};

  constructor(public options: object = {}) {
    super();
  }

  destroy(): void {}
}

function optionsIn({ protocol, hostname, port, pathname, search, username, password }: URL): Options {
  const auth = username || password ? decodeURIComponent(`${username}:${password}`) : undefined;
  return { protocol, hostname, port, path: pathname + search, auth };
}

export class ClientRequest extends OutgoingMessage {
  method: string;
  path: string;
  host: string;
  protocol = 'http:';
  aborted = false;
  reusedSocket = false;
  res: IncomingMessage | null = null;

  /** Takes an address, options and a callback, of which any may be left out. */
  constructor(...given: unknown[]) {
    super();
    const parts = given.map((one) => (typeof one === 'string' || one instanceof URL ? optionsIn(new URL(one)) : one));
    const options: Options = Object.assign({}, ...parts.filter((one) => typeof one === 'object'));
    const { protocol, socketPath, auth, signal, timeout } = options;
    if (protocol && protocol !== this.protocol)
      throw coded('ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "http:"`, TypeError);
    this.method = (options.method || 'GET').toUpperCase();
    this.path = options.path || '/';
    if (/[^\x21-\xff]/.test(this.path))
      throw coded('ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters', TypeError);
    this.host = (options.hostname || options.host || 'localhost').replace(/^\[|\]$/g, '');
    const port = Number(options.port || 80);
    for (const [name, value] of pairsIn(options.headers)) this.appendHeader(name, value);
    const shownHost = this.host.includes(':') ? `[${this.host}]` : this.host;
    if (!this.hasHeader('host')) this.setHeader('Host', port === 80 ? shownHost : `${shownHost}:${port}`);
    if (auth && !this.hasHeader('authorization'))
      this.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
    const callback = given.find((one) => typeof one === 'function');
    if (callback) this.once('response', callback as AnyFunction);

    const socket = new Socket().connect(socketPath ? { path: socketPath } : { host: this.host, port });
    this.socket = socket;
    listen(this, socket);
    if (timeout) socket.setTimeout(timeout);
    if (signal?.aborted) this.destroy(aborted(signal));
    signal?.addEventListener('abort', () => this._closed || this.destroy(aborted(signal)));
    nextTick(() => this.emit('socket', socket));
    if (this.hasHeader('expect')) this.flushHeaders();
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  setNoDelay(): void {}
  setSocketKeepAlive(): void {}

  _implicitHeader(): void {
    const isFramed = !/^(GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/.test(this.method);
    this._storeHeader(`${this.method} ${this.path} HTTP/1.1`, isFramed);
  }
}

function listen(request: ClientRequest, socket: Socket): void {
  let hasFailed = false;
  const onError = (error: unknown) => {
    hasFailed = true;
    request.emit('error', error);
  };
  const onClose = () => {
    if (!request.res && !hasFailed) onError(coded('ECONNRESET', 'socket hang up'));
    request._close();
  };
  socket.on('error', onError).on('close', onClose);
  socket.on('timeout', () => (request.res ?? request).emit('timeout'));
  readMessages(socket, {
    kind: 'RESPONSE',
    isBodiless: request.method === 'HEAD',
    onError: (error) => socket.destroy(error),
    takesUpgrade: () => request.listenerCount('upgrade') > 0,
    onUpgrade(response, head) {
      socket.off('error', onError).off('close', onClose);
      request.res = response;
      request.emit('upgrade', response, socket, head);
      request._close();
    },
    onMessage(response) {
      if (response.statusCode === 100) return void request.emit('continue');
      if (Number(response.statusCode) < 200) return void request.emit('information', response);
      request.res = Object.assign(response, { req: request });
      response.on('end', () => socket.destroy());
      if (!request.emit('response', response)) response.resume();
    },
  });
}
