// http.OutgoingMessage: the headers and the body of a request or a response, written to a socket.
import { Buffer, toBuffer } from '../builtins/buffer';
import { Stream } from '../builtins/stream';
import { type AnyFunction, coded } from '../errors';
import { nextTick } from '../loop';
import { HeaderList, type HeaderValue, pairsIn } from './headers';
import type { Socket } from './socket';

/** The members that begin with `_header` or `_implicit` have Node's names, since packages use them. */
export abstract class OutgoingMessage extends Stream {
  socket: Socket | null = null;
  writable = true;
  destroyed = false;
  finished = false;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  _header: string | null = null;
  _headerSent = false;
  _hasBody = true;
  _closed = false;
  /** Known where the whole body is given at once. */
  _contentLength: number | null = null;
  _trailer = '';
  readonly _headerList = new HeaderList();
  /** What was written before there was a socket. */
  readonly _unsent: [Buffer, AnyFunction?][] = [];

  /** Calls `_storeHeader`. */
  abstract _implicitHeader(): void;

  get connection() {
    return this.socket;
  }

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableFinished(): boolean {
    return this.finished && !this._unsent.length;
  }

  get closed(): boolean {
    return this._closed;
  }

  setHeader(name: string, value: HeaderValue): this {
    this._changeable('set').set(name, value);
    return this;
  }

  setHeaders(headers: Iterable<[string, HeaderValue]>): this {
    for (const [name, value] of headers) this.setHeader(name, value);
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    this._changeable('append').append(name, value);
    return this;
  }

  removeHeader(name: string): void {
    this._changeable('remove').remove(name);
  }

  getHeader(name: string): HeaderValue | undefined {
    return this._headerList.get(name);
  }

  hasHeader(name: string): boolean {
    return this._headerList.get(name) !== undefined;
  }

  getHeaders(): Record<string, HeaderValue> {
    const pairs = this._headerList.pairs.map(([name, value]) => [name.toLowerCase(), value]);
    return Object.assign(Object.create(null), Object.fromEntries(pairs));
  }

  getRawHeaderNames(): string[] {
    return this._headerList.pairs.map(([name]) => name);
  }

  getHeaderNames(): string[] {
    return this._headerList.pairs.map(([name]) => name.toLowerCase());
  }

  addTrailers(trailers: unknown): void {
    const list = new HeaderList();
    for (const [name, value] of pairsIn(trailers)) list.append(name, value);
    this._trailer = list.toString();
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    this._send(Buffer.alloc(0));
  }

  write(chunk: unknown, ...rest: unknown[]): boolean {
    return this._writeBody(chunk, rest);
  }

  end(...given: unknown[]): this {
    const callback = given.find((one) => typeof one === 'function') as AnyFunction | undefined;
    const [chunk, encoding] = given.filter((one) => one !== callback) as [unknown, string?];
    if (this.finished) {
      if (chunk) this._writeBody(chunk, given.slice(1));
      else if (callback) nextTick(callback);
      return this;
    }
    const body = toBuffer(chunk || '', encoding);
    if (!this._header) this._contentLength = body.length;
    this._writeBody(body, []);
    if (callback) this.once('finish', callback);
    this.finished = true;
    const last = this.chunkedEncoding ? `0\r\n${this._trailer}\r\n` : '';
    this._send(Buffer.from(last, 'latin1'), () => this.emit('finish'));
    return this;
  }

  destroy(error?: unknown): this {
    this.destroyed = true;
    this.socket?.destroy(error);
    return this;
  }

  setTimeout(milliseconds: number, callback?: AnyFunction): this {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once('socket', (socket: Socket) => socket.setTimeout(milliseconds));
    return this;
  }

  cork(): void {}
  uncork(): void {}

  _changeable(verb: string): HeaderList {
    if (!this._header) return this._headerList;
    throw coded('ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);
  }

  /** Adds the headers that say how the message ends. `isFramed` is false where a body is unusual or cannot be chunked. */
  _storeHeader(firstLine: string, isFramed: boolean, more: string[] = []): void {
    const list = this._headerList;
    const lines = [...more];
    const connection = list.get('connection');
    if (connection !== undefined) this.shouldKeepAlive = !/\bclose\b/i.test(String(connection));
    else lines.push(`Connection: ${this.shouldKeepAlive ? 'keep-alive' : 'close'}`);
    this.chunkedEncoding = this._hasBody && /\bchunked\b/i.test(String(list.get('transfer-encoding')));
    const saysLength = list.get('content-length') !== undefined || list.get('transfer-encoding') !== undefined;
    if (this._hasBody && isFramed && !saysLength) {
      this.chunkedEncoding = this._contentLength === null || list.get('trailer') !== undefined;
      lines.push(this.chunkedEncoding ? 'Transfer-Encoding: chunked' : `Content-Length: ${this._contentLength}`);
    }
    this._header = `${firstLine}\r\n${list}${lines.map((line) => `${line}\r\n`).join('')}\r\n`;
  }

  _writeBody(chunk: unknown, rest: unknown[]): boolean {
    const callback = rest.find((one) => typeof one === 'function') as AnyFunction | undefined;
    const bytes = toBuffer(chunk, typeof rest[0] === 'string' ? rest[0] : undefined);
    if (this.finished) {
      const error = coded('ERR_STREAM_WRITE_AFTER_END', 'write after end');
      nextTick(() => {
        callback?.(error);
        if (!this._closed) this.emit('error', error);
      });
      return false;
    }
    if (!this._header) this._implicitHeader();
    const framed = () => [Buffer.from(`${bytes.length.toString(16)}\r\n`), bytes, Buffer.from('\r\n')];
    const parts = !this._hasBody || !bytes.length ? [] : this.chunkedEncoding ? framed() : [bytes];
    this._send(Buffer.concat(parts), callback);
    return true;
  }

  _send(bytes: Buffer, callback?: AnyFunction): void {
    const head = this._headerSent ? [] : [Buffer.from(this._header ?? '', 'latin1')];
    this._headerSent = true;
    this._unsent.push([Buffer.concat([...head, bytes]), callback]);
    this._flush();
  }

  _flush(): void {
    const { socket } = this;
    if (!socket?.writable) return;
    for (const [bytes, callback] of this._unsent.splice(0)) socket.write(bytes, callback);
  }

  _close(): void {
    if (this._closed) return;
    this._closed = true;
    this.destroyed = true;
    this.emit('close');
  }
}
