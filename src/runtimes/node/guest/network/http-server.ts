// http.Server and its responses.
import STATUS_CODES from 'statuses/codes.json';
import { type AnyFunction, coded, isObject } from '../errors';
import { nextTick } from '../loop';
import { pairsIn } from './headers';
import { type IncomingMessage, readMessages } from './incoming';
import { OutgoingMessage } from './outgoing';
import { Server } from './server';
import type { Socket } from './socket';

export { STATUS_CODES };

/** Fake timers replace the global. */
const Clock = Date;

export class ServerResponse extends OutgoingMessage {
  declare statusCode: number;
  declare statusMessage?: string;
  sendDate = true;

  constructor(public req: IncomingMessage) {
    super();
    this._hasBody = req.method !== 'HEAD';
  }

  assignSocket(socket: Socket): void {
    this.socket = Object.assign(socket, { _httpMessage: this });
    this.emit('socket', socket);
    this._flush();
  }

  detachSocket(socket: Socket): void {
    Object.assign(socket, { _httpMessage: null });
    this.socket = null;
  }

  writeContinue(callback?: AnyFunction): void {
    this.socket?.write('HTTP/1.1 100 Continue\r\n\r\n', callback);
  }

  writeHead(status: number, ...rest: unknown[]): this {
    const list = this._changeable('write');
    const code = status | 0;
    if (code < 100 || code > 999)
      throw coded('ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`, RangeError);
    const pairs = pairsIn(rest.find(isObject));
    for (const [name] of pairs) list.remove(name);
    for (const [name, value] of pairs) list.append(name, value);
    this.statusCode = code;
    if (typeof rest[0] === 'string') this.statusMessage = rest[0];
    else this.statusMessage ||= Reflect.get(STATUS_CODES, code) ?? 'unknown';
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    const date = this.sendDate && list.get('date') === undefined ? [`Date: ${new Clock().toUTCString()}`] : [];
    this._storeHeader(`HTTP/1.1 ${code} ${this.statusMessage}`, this.req.httpVersion !== '1.0', date);
    return this;
  }

  _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }
}

ServerResponse.prototype.statusCode = 200;

type Options = { IncomingMessage?: typeof IncomingMessage; ServerResponse?: typeof ServerResponse };

export class HttpServer extends Server {
  timeout = 0;
  keepAliveTimeout = 5000;
  headersTimeout = 60_000;
  requestTimeout = 300_000;
  readonly _options: Options;
  /** The responses that each connection is waiting for, in order. An upgraded connection has no entry. */
  readonly _owed = new Map<Socket, ServerResponse[]>();

  constructor(...given: unknown[]) {
    super({ allowHalfOpen: true });
    this._options = (given.find((one) => one && typeof one === 'object') ?? {}) as Options;
    const onRequest = given.find((one) => typeof one === 'function');
    if (onRequest) this.on('request', onRequest as AnyFunction);
    this.on('connection', function (this: HttpServer, socket: Socket) {
      serve(this, socket);
    });
  }

  override close(callback?: AnyFunction): this {
    this.closeIdleConnections();
    return super.close(callback);
  }

  closeIdleConnections(): void {
    for (const [socket, owed] of this._owed) if (!owed.length) socket.destroy();
  }

  closeAllConnections(): void {
    for (const socket of this._owed.keys()) socket.destroy();
  }

  setTimeout(milliseconds: number, callback?: AnyFunction): this {
    this.timeout = milliseconds;
    return callback ? this.on('timeout', callback) : this;
  }
}

function serve(server: HttpServer, socket: Socket): void {
  const { IncomingMessage: Message, ServerResponse: Response = ServerResponse } = server._options;
  const owed: ServerResponse[] = [];
  const upgradeEvent = ({ method }: IncomingMessage) => (method === 'CONNECT' ? 'connect' : 'upgrade');
  server._owed.set(socket, owed);

  function onFinish(response: ServerResponse): void {
    owed.shift();
    // Node drops a body that nobody has asked for.
    if (response.req.readableFlowing === null) response.req.resume();
    response.detachSocket(socket);
    nextTick(() => response._close());
    if (!response.shouldKeepAlive || !server.listening) socket.destroySoon();
    else owed[0]?.assignSocket(socket);
  }

  function onMessage(request: IncomingMessage): void {
    const response = new Response(request);
    response.shouldKeepAlive = request._keepsAlive && request.httpVersion !== '1.0';
    response.on('finish', () => onFinish(response));
    if (owed.push(response) === 1) response.assignSocket(socket);
    if (/^100-continue$/i.test(String(request.headers.expect))) {
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
    }
    server.emit('request', request, response);
  }

  function onError(error: Error): void {
    if (server.emit('clientError', error, socket)) return;
    if (socket.writable && !owed[0]?._headerSent) socket.write('HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n');
    socket.destroy();
  }

  readMessages(socket, {
    kind: 'REQUEST',
    Message,
    onMessage,
    onError,
    takesUpgrade: (request) => server.listenerCount(upgradeEvent(request)) > 0,
    onUpgrade(request, head) {
      server._owed.delete(socket);
      server.emit(upgradeEvent(request), request, socket, head);
    },
  });
  if (server.timeout) socket.setTimeout(server.timeout);
  socket.on('error', onError);
  socket.on('timeout', () => {
    const heard = [owed[0]?.req, owed[0], server].map((one) => one?.emit('timeout', socket));
    if (!heard.includes(true)) socket.destroy();
  });
  socket.on('close', () => {
    server._owed.delete(socket);
    for (const response of owed.splice(0)) {
      response.req.destroy();
      response._close();
    }
  });
}
