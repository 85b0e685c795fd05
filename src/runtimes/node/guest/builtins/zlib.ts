// node:zlib, on fflate.
import { decompressSync, deflateSync, gunzipSync, gzipSync, inflateSync, unzlibSync, zlibSync } from 'fflate/browser';
import { type AnyFunction, coded } from '../errors';
import { complete } from '../loop';
import { refusing } from '../refusals';
import { Buffer, bufferOn, toBuffer } from './buffer';
import { Transform } from './stream';

type Options = { level?: 0 | 1 | 6 | 9 };

const CODECS: Record<string, (bytes: Uint8Array, options: Options & { mtime: number }) => Uint8Array> = {
  gzip: gzipSync,
  deflate: zlibSync,
  deflateRaw: deflateSync,
  gunzip: (bytes) => gunzipSync(bytes),
  inflate: (bytes) => unzlibSync(bytes),
  inflateRaw: (bytes) => inflateSync(bytes),
  unzip: (bytes) => decompressSync(bytes),
};

function formsOf([name, codec]: [string, (typeof CODECS)[string]]) {
  const whole = (data: unknown, { level = 6 }: Options = {}) => {
    const bytes = new Uint8Array(toBuffer(data));
    try {
      return bufferOn(codec(bytes, { level: level < 0 ? 6 : level, mtime: 0 }));
    } catch (error) {
      throw coded('Z_DATA_ERROR', (error as Error).message);
    }
  };
  const later = (data: unknown, options: Options | undefined, done: AnyFunction) => {
    try {
      const result = whole(data, options);
      complete(() => done(null, result));
    } catch (error) {
      complete(() => done(error));
    }
  };
  const stream = (options?: Options) => {
    const chunks: Buffer[] = [];
    return new Transform({
      transform: (chunk, _, done) => done(void chunks.push(chunk)),
      flush: (done) => later(Buffer.concat(chunks), options, done),
    });
  };
  return [
    [`${name}Sync`, whole],
    [name, (data: unknown, ...rest: unknown[]) => later(data, rest.at(-2) as Options, rest.at(-1) as AnyFunction)],
    [`create${name.replace(/^./, (first) => first.toUpperCase())}`, stream],
  ];
}

export const zlib = {
  ...Object.fromEntries(Object.entries(CODECS).flatMap(formsOf)),
  ...refusing(
    'zlib',
    'only gzip and deflate are here',
    'brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress createBrotliDecompress',
  ),
  constants: {
    Z_NO_FLUSH: 0,
    Z_SYNC_FLUSH: 2,
    Z_FINISH: 4,
    Z_BEST_SPEED: 1,
    Z_BEST_COMPRESSION: 9,
    Z_DEFAULT_COMPRESSION: -1,
  },
};
