// A socket whose other end is in this same program. Bytes pass in memory, so nothing leaves the sandbox.
import type { Buffer } from '../builtins/buffer';
import { Duplex } from '../builtins/stream';
import { clearTimeout, setTimeout } from '../builtins/timers';
import type { AnyFunction } from '../errors';
import { complete } from '../loop';
import { addressOf, endpointOf, findListener, newPort } from './ports';

type Done = (error?: unknown) => void;

export class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  timeout?: number;
  localAddress?: string;
  localPort?: number;
  remoteAddress?: string;
  remotePort?: number;
  remoteFamily?: string;
  _peer?: Socket;
  _idle?: ReturnType<typeof setTimeout>;
  _hasEnded = false;

  constructor(options?: { allowHalfOpen?: boolean }) {
    super({ allowHalfOpen: Boolean(options?.allowHalfOpen), emitClose: false });
  }

  get pending(): boolean {
    return !this._peer;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    return this.readable ? (this.writable ? 'open' : 'readOnly') : this.writable ? 'writeOnly' : 'closed';
  }

  connect(...given: unknown[]): this {
    const { endpoint, callback } = endpointOf(given);
    if (callback) this.once('connect', callback);
    this.connecting = true;
    complete(() => {
      if (this.destroyed) return;
      const listener = findListener(endpoint);
      if (listener instanceof Error) return void this.destroy(listener);
      const accepted = new Socket({ allowHalfOpen: listener.allowHalfOpen });
      const [own, theirs] = [newPort(), endpoint.port];
      const host = addressOf(endpoint.host);
      // A server that listens on every address sees IPv4 clients in their IPv6 form.
      const seen = listener.host === '::' && host.includes('.') ? `::ffff:${host}` : host;
      join(this, accepted, host, own, theirs);
      join(accepted, this, seen, theirs, own);
      this.connecting = false;
      listener.accept(accepted);
      this.emit('connect');
      this.emit('ready');
    });
    return this;
  }

  address() {
    return { address: this.localAddress, family: this.remoteFamily, port: this.localPort };
  }

  setTimeout(milliseconds: number, callback?: AnyFunction): this {
    clearTimeout(this._idle);
    this.timeout = milliseconds;
    this._idle = milliseconds && !this.destroyed ? setTimeout(() => this.emit('timeout'), milliseconds) : undefined;
    if (callback && milliseconds) this.once('timeout', callback);
    return this;
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  resetAndDestroy(): this {
    return this.destroy();
  }

  _read(): void {}

  _write(chunk: Buffer, encoding: string, done: Done): void {
    const peer = this._peer;
    if (!peer) return void this.once('connect', () => this._write(chunk, encoding, done));
    // The writer may reuse its buffer as soon as it is told that the write is done.
    const copy = Uint8Array.prototype.slice.call(chunk);
    this.bytesWritten += chunk.length;
    this._idle?.refresh();
    complete(() => {
      if (peer.destroyed) return;
      peer.bytesRead += copy.length;
      peer._idle?.refresh();
      peer.push(copy);
    });
    done();
  }

  _final(done: Done): void {
    if (!this._peer) return void this.once('connect', () => this._final(done));
    hangUp(this);
    done();
  }

  _destroy(error: unknown, done: Done): void {
    clearTimeout(this._idle);
    this.connecting = false;
    hangUp(this);
    done(error);
    complete(() => this.emit('close', Boolean(error)));
  }
}

for (const name of ['setNoDelay', 'setKeepAlive', 'ref', 'unref']) {
  Reflect.set(Socket.prototype, name, function (this: Socket) {
    return this;
  });
}

function join(socket: Socket, peer: Socket, host: string, localPort?: number, remotePort?: number): void {
  const remoteFamily = host.includes(':') ? 'IPv6' : 'IPv4';
  Object.assign(socket, { _peer: peer, localAddress: host, remoteAddress: host, remoteFamily, localPort, remotePort });
}

function hangUp(socket: Socket): void {
  const peer = socket._peer;
  if (!peer || socket._hasEnded) return;
  socket._hasEnded = true;
  complete(() => {
    peer.push(null);
    // Node notices the end of a socket that nobody reads from.
    peer.read(0);
  });
}
