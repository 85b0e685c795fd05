// Types for the parts that the guest uses of libraries that ship none.
declare module 'events/events.js' {
  // A method's parameters are compared both ways, so a listener may name the types that it expects.
  type Listener = { call(...args: unknown[]): unknown }['call'];
  export default class EventEmitter {
    static once(emitter: EventEmitter, name: string): Promise<unknown[]>;
    on(name: string | symbol, listener: Listener): this;
    once(name: string | symbol, listener: Listener): this;
    off(name: string | symbol, listener: Listener): this;
    emit(name: string | symbol, ...args: unknown[]): boolean;
    listeners(name: string | symbol): Listener[];
    listenerCount(name: string | symbol): number;
    setMaxListeners(most: number): this;
  }
}

declare module 'readable-stream/lib/ours/browser.js' {
  import type { Buffer } from 'buffer/index.js';
  import EventEmitter from 'events/events.js';

  type Done = (error?: unknown, data?: unknown) => void;
  export class Stream extends EventEmitter {}
  export class Readable extends Stream {
    readable: boolean;
    readableFlowing: boolean | null;
    destroyed: boolean;
    read(size?: number): unknown;
    pipe<Target>(target: Target): Target;
    constructor(options?: { objectMode?: boolean; read?(this: Readable, size: number): void });
    static from(source: AsyncIterable<unknown>, options?: object): Readable;
    push(chunk: unknown): boolean;
    pause(): this;
    resume(): this;
    destroy(error?: unknown): this;
    [Symbol.asyncIterator](): AsyncIterator<Buffer | string>;
  }
  export class Writable extends EventEmitter {
    constructor(options?: object & { write?(chunk: Buffer, encoding: string, done: Done): void });
    write(chunk: string | Uint8Array, done?: Done): boolean;
    end(done?: Done): this;
  }
  export class Duplex extends Readable {
    constructor(options?: { allowHalfOpen?: boolean; emitClose?: boolean });
    writable: boolean;
    write(chunk: string | Uint8Array, done?: Done): boolean;
    end(done?: Done): this;
  }
  export class Transform extends Readable {
    constructor(options?: { transform?(chunk: Buffer, encoding: string, done: Done): void; flush?(done: Done): void });
  }
  const stream: { promises: object };
  export default stream;
}

declare module 'process/browser.js' {
  const shim: { nextTick: unknown };
  export default shim;
}

declare module 'string_decoder/lib/string_decoder.js' {
  export class StringDecoder {
    constructor(encoding?: string);
    write(bytes: Uint8Array): string;
    end(): string;
  }
}

declare module 'path-browserify' {
  type Parts = { root: string; dir: string; base: string; ext: string; name: string };
  const path: {
    resolve(...parts: string[]): string;
    join(...parts: string[]): string;
    relative(from: string, to: string): string;
    normalize(path: string): string;
    dirname(path: string): string;
    basename(path: string, extension?: string): string;
    extname(path: string): string;
    parse(path: string): Parts;
    format(parts: Partial<Parts>): string;
  };
  export default path;
}

declare module '@jspm/core/nodelibs/punycode' {
  const punycode: object;
  export default punycode;
}
