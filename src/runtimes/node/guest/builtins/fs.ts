// node:fs and node:fs/promises, with the callback, promise and stream forms made from the synchronous functions.
import { type AnyFunction, checkFunction } from '../errors';
import { complete } from '../loop';
import { refusing } from '../refusals';
import { boundToContext } from './async-hooks';
import { Buffer } from './buffer';
import { contentFunctions as content } from './fs-content';
import { constants, Dirent, onPath, optionsOf, Stats } from './fs-entries';
import { treeFunctions as tree } from './fs-tree';
import { disk } from './open-files';
import { createInterface } from './readline';
import { Readable, streamConsumers, Writable } from './stream';

const functions = Object.entries({ ...content, ...tree }) as [string, AnyFunction][];

const mapFunctions = (make: (work: AnyFunction, name: string) => unknown, suffix = '') =>
  Object.fromEntries(functions.map(([name, work]) => [name + suffix, make(work, name)]));

/** The work is done at once, and only its outcome waits for the loop. */
function settle(work: () => unknown, done: (error: unknown, value?: unknown) => void): void {
  const callback = boundToContext(done);
  try {
    const value = work();
    complete(() => callback(null, value));
  } catch (error) {
    complete(() => callback(error));
  }
}

const promised = <T>(work: () => T) =>
  new Promise<T>((resolve, reject) => settle(work, (error, value) => (error ? reject(error) : resolve(value as T))));

function withCallback(work: AnyFunction, name: string) {
  const count = { read: 'bytesRead', write: 'bytesWritten' }[name];
  const called = (...args: unknown[]) => {
    const callback = name === 'close' && args.length < 2 ? () => {} : args.pop();
    checkFunction('cb', callback);
    settle(
      () => work(...args),
      (error, value) => callback(error, ...(count ? [value, args[1]] : value === undefined ? [] : [value])),
    );
  };
  const custom = (...args: unknown[]) => promised(() => ({ [count ?? '']: work(...args), buffer: args[1] }));
  return count ? Object.assign(called, { [Symbol.for('nodejs.util.promisify.custom')]: custom }) : called;
}

function existsSync(name: unknown): boolean {
  try {
    return Boolean(onPath('access', name, disk.stat));
  } catch {
    return false;
  }
}

/** The options by which a stream opens and closes its file. */
function lifeCycle(name: unknown, defaultFlags: string, options: unknown) {
  const { fd, flags = defaultFlags, autoClose = true, encoding, highWaterMark = 65536, signal } = optionsOf(options);
  const file = { fd: (typeof fd === 'object' && fd ? Reflect.get(fd, 'fd') : (fd ?? -1)) as number };
  return {
    file,
    streamOptions: {
      ...{ encoding, highWaterMark, signal, autoDestroy: autoClose },
      construct(this: Readable, done: (error: unknown) => void) {
        if (file.fd >= 0) return done(null);
        settle(
          () => Object.assign(this, Object.assign(file, { fd: content.open(name, flags as string) })),
          (error) => {
            done(error);
            if (!error) for (const event of ['open', 'ready']) this.emit(event, file.fd);
          },
        );
      },
      destroy: (error: unknown, done: (error: unknown) => void) =>
        settle(
          () => file.fd >= 0 && content.close(file.fd),
          (closing) => done(error ?? closing),
        ),
    },
  };
}

function createReadStream(name: unknown, options?: unknown) {
  const { file, streamOptions } = lifeCycle(name, 'r', options);
  const { start, end = Infinity } = optionsOf(options) as { start?: number; end?: number };
  const stream = Object.assign(new Readable({ ...streamOptions, read }), { path: name, bytesRead: 0 });
  function read(size: number) {
    const at = (start ?? 0) + stream.bytesRead;
    const chunk = Buffer.alloc(Math.max(0, Math.min(size, end - at + 1)));
    settle(
      () => content.read(file.fd, chunk, 0, chunk.length, start === undefined ? null : at),
      (error, count) => {
        stream.bytesRead += Number(count ?? 0);
        if (error) stream.destroy(error);
        else stream.push(count ? chunk.subarray(0, Number(count)) : null);
      },
    );
  }
  return Object.assign(Object.setPrototypeOf(stream, ReadStream.prototype), { close: () => stream.destroy() });
}

function createWriteStream(name: unknown, options?: unknown) {
  const { file, streamOptions } = lifeCycle(name, 'w', options);
  const { start, encoding } = optionsOf(options) as { start?: number; encoding?: string };
  const write = (chunk: Buffer, _: string, done: (error: unknown) => void) =>
    settle(() => {
      stream.bytesWritten += content.write(
        file.fd,
        chunk,
        0,
        null,
        start === undefined ? null : start + stream.bytesWritten,
      );
    }, done);
  const writable = new Writable({ ...streamOptions, ...{ defaultEncoding: encoding }, write });
  const stream = Object.assign(writable, { path: name, bytesWritten: 0, close: writable.end });
  return Object.setPrototypeOf(stream, WriteStream.prototype);
}

// Functions and not classes, since packages call them on objects of their own.
function ReadStream(name: unknown, options?: unknown) {
  return createReadStream(name, options);
}

function WriteStream(name: unknown, options?: unknown) {
  return createWriteStream(name, options);
}

Object.setPrototypeOf(ReadStream.prototype, Readable.prototype);
Object.setPrototypeOf(WriteStream.prototype, Writable.prototype);

function fileHandle(fd: number) {
  const on =
    <Rest extends unknown[]>(work: (fd: number, ...rest: Rest) => unknown) =>
    (...rest: Rest) =>
      promised(() => work(fd, ...rest));
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= promised(() => content.close(fd));
    return closing;
  };
  const reading = (options?: object) =>
    createReadStream(null, { ...options, fd }).on('close', () => (closing = Promise.resolve()));
  return {
    ...{ fd, close, [Symbol.asyncDispose]: close, stat: on(content.fstat), truncate: on(content.ftruncate) },
    ...{ readFile: on(content.readFile), writeFile: on(content.writeFile), appendFile: on(content.writeFile) },
    ...{ sync: on(content.fsync), datasync: on(content.fsync), chmod: on(tree.fchmod), utimes: on(tree.futimes) },
    read: on((_, first?: ArrayBufferView | { buffer?: ArrayBufferView }, ...rest: unknown[]) => {
      const buffer = ArrayBuffer.isView(first) ? first : (first?.buffer ?? Buffer.alloc(16384));
      return { bytesRead: content.read(fd, buffer, ...(buffer === first ? rest : [first])), buffer };
    }),
    write: on((_, buffer: unknown, ...rest: unknown[]) => ({
      bytesWritten: content.write(fd, buffer, ...rest),
      buffer,
    })),
    createReadStream: reading,
    createWriteStream: (options?: object) => createWriteStream(null, { ...options, fd }),
    readLines: (options?: object) => createInterface({ input: reading(options) }),
  };
}

const watching = refusing('fs', 'a command sees no change made after it began', 'watch watchFile');

export const promises = {
  ...mapFunctions(
    (work) =>
      (first: unknown, ...rest: unknown[]) =>
        promised(() => work(first, ...rest)),
  ),
  constants,
  watch: watching.watch,
  open: (name: unknown, flags?: string) => promised(() => fileHandle(content.open(name, flags))),
  async writeFile(file: unknown, data: unknown, options?: unknown) {
    const isChunks =
      typeof data === 'object' &&
      data &&
      !ArrayBuffer.isView(data) &&
      (Symbol.asyncIterator in data || Symbol.iterator in data);
    const whole = isChunks ? await streamConsumers.buffer(data as AsyncIterable<unknown>) : data;
    return promised(() => content.writeFile(file, whole, options));
  },
  async *glob(patterns: string, options?: unknown) {
    yield* tree.glob(patterns, options);
  },
};

const exists = (name: unknown, callback: (found: boolean) => void) => complete(() => callback(existsSync(name)));
Reflect.set(exists, Symbol.for('nodejs.util.promisify.custom'), (name: unknown) => promised(() => existsSync(name)));

export const fs: Record<string, unknown> = {
  ...mapFunctions(withCallback),
  ...mapFunctions((work) => work, 'Sync'),
  ...{ ...watching, unwatchFile() {}, existsSync, exists, createReadStream, createWriteStream },
  ...{ promises, constants, Stats, Dirent, ReadStream, WriteStream, F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1 },
};

for (const name of ['realpath', 'realpathSync']) Reflect.set(fs[name] as object, 'native', fs[name]);
