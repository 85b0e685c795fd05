// node:stream and its parts: Node's own code from `readable-stream`, on this runtime's ticks.
import shim from 'process/browser.js';
import stream, { Duplex, Readable, Stream, Transform, Writable } from 'readable-stream/lib/ours/browser.js';
import { nextTick } from '../loop';
import { Buffer, toBuffer } from './buffer';

export { Duplex, Readable, Stream, stream, Transform, Writable };

shim.nextTick = nextTick;

async function* chunksOf(source: ReadableStream) {
  const reader = source.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

export function webStreamOf(source: Readable): ReadableStream {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}

Object.assign(Readable, {
  fromWeb: (source: ReadableStream, options?: object) =>
    Readable.from(chunksOf(source), { objectMode: false, ...options }),
  toWeb: webStreamOf,
});

async function buffer(source: AsyncIterable<unknown>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of source) chunks.push(toBuffer(chunk));
  return Buffer.concat(chunks);
}

const text = async (source: AsyncIterable<unknown>) => (await buffer(source)).toString();

export const streamConsumers = {
  buffer,
  text,
  json: async (source: AsyncIterable<unknown>) => JSON.parse(await text(source)),
  arrayBuffer: async (source: AsyncIterable<unknown>) => new Uint8Array(await buffer(source)).buffer,
  blob: async (source: AsyncIterable<unknown>) => new Blob([new Uint8Array(await buffer(source))]),
};

export const webStreams = Object.fromEntries(
  Object.getOwnPropertyNames(globalThis)
    .filter((name) => /^(Readable|Writable|Transform|Text\w+|\w*ompression)(Byte)?Stream|QueuingStrategy$/.test(name))
    .map((name) => [name, Reflect.get(globalThis, name)]),
);
