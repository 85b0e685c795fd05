// net.Server: takes connections from this same program.
import EventEmitter from 'events/events.js';
import { type AnyFunction, coded } from '../errors';
import { complete, nextTick } from '../loop';
import { type Endpoint, endpointOf, type Listener, listeners, newPort } from './ports';
import type { Socket } from './socket';

export class Server extends EventEmitter {
  allowHalfOpen: boolean;
  _endpoint?: Endpoint;
  _listener?: Listener;
  _isHeld = true;
  readonly _sockets = new Set<Socket>();

  constructor(...given: unknown[]) {
    super();
    this.allowHalfOpen = Boolean(Object(given[0]).allowHalfOpen);
    const onConnection = given.find((one) => typeof one === 'function');
    if (onConnection) this.on('connection', onConnection as AnyFunction);
  }

  get listening(): boolean {
    return Boolean(this._endpoint);
  }

  listen(...given: unknown[]): this {
    if (this.listening)
      throw coded('ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
    const { endpoint, callback } = endpointOf(given);
    const { path, port = 0 } = endpoint;
    if (!(port >= 0 && port < 65_536))
      throw coded('ERR_SOCKET_BAD_PORT', `options.port should be >= 0 and < 65536. Received ${port}.`, RangeError);
    const host = endpoint.host === 'localhost' ? '127.0.0.1' : (endpoint.host ?? '::');
    if (callback) this.once('listening', callback);
    if (listeners.get(path ?? port)) {
      const error = coded('EADDRINUSE', `listen EADDRINUSE: address already in use ${path ?? `${host}:${port}`}`);
      nextTick(() => this.emit('error', Object.assign(error, { errno: -98, syscall: 'listen', address: host, port })));
      return this;
    }
    this._endpoint = path ? { path } : { host, port: port || newPort() };
    const accept = (socket: Socket) => this._accept(socket);
    this._listener = { host, accept, allowHalfOpen: this.allowHalfOpen, isHeld: this._isHeld };
    listeners.set(path ?? this._endpoint.port, this._listener);
    nextTick(() => this.listening && this.emit('listening'));
    return this;
  }

  address() {
    if (!this._endpoint) return null;
    const { path, host: address, port } = this._endpoint;
    return path ?? { address, family: address?.includes(':') ? 'IPv6' : 'IPv4', port };
  }

  close(callback?: AnyFunction): this {
    const endpoint = this._endpoint;
    const error = endpoint ? [] : [coded('ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
    if (callback) this.once('close', () => callback(...error));
    if (endpoint) listeners.set(endpoint.path ?? endpoint.port, undefined);
    this._endpoint = undefined;
    this._closeIfDrained();
    return this;
  }

  getConnections(callback: AnyFunction): this {
    nextTick(callback, null, this._sockets.size);
    return this;
  }

  ref(): this {
    return this._hold(true);
  }

  unref(): this {
    return this._hold(false);
  }

  [Symbol.asyncDispose](): Promise<unknown> {
    return new Promise((resolve) => this.close(resolve));
  }

  _hold(isHeld: boolean): this {
    this._isHeld = isHeld;
    if (this._listener) this._listener.isHeld = isHeld;
    return this;
  }

  _accept(socket: Socket): void {
    this._sockets.add(Object.assign(socket, { server: this }));
    socket.once('close', () => {
      this._sockets.delete(socket);
      this._closeIfDrained();
    });
    this.emit('connection', socket);
  }

  _closeIfDrained(): void {
    if (!this.listening && !this._sockets.size) complete(() => this.emit('close'));
  }
}
