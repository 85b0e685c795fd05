// node:crypto: hashes, key derivation and randomness. Ciphers and key pairs are offered through Web Crypto only.

import { type AnyFunction, coded } from '../errors';
import { hashes } from '../lazy';
import { complete } from '../loop';
import { refuse, refusing } from '../refusals';
import { Buffer, bufferOn, inEncoding, toBuffer } from './buffer';
import { Transform } from './stream';

const ONLY_HASHES = 'only its hashes, key derivation, randomness and Web Crypto are here';

const web = globalThis.crypto;

function hashNamed(name: string) {
  const { byName } = hashes();
  const found = byName[name.toLowerCase().replace(/^(rsa-)?sha-/, 'sha') as keyof typeof byName];
  if (!found) throw new Error(`Digest method not supported: ${name}. Use one of ${Object.keys(byName).join(', ')}.`);
  return found;
}

type State = { update(bytes: Uint8Array): unknown; digest(): Uint8Array; clone(): State };

class Hash extends Transform {
  #state: State | undefined;

  constructor(state: State) {
    super({
      transform: (chunk, _, done) => done(void this.update(chunk)),
      flush: (done) => done(null, this.digest()),
    });
    this.#state = state;
  }

  get #unfinished(): State {
    if (!this.#state) throw coded('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#state;
  }

  update(data: unknown, encoding?: string): this {
    this.#unfinished.update(toBuffer(data, encoding));
    return this;
  }

  digest(encoding?: string) {
    const bytes = this.#unfinished.digest();
    this.#state = undefined;
    return inEncoding(bytes, encoding);
  }

  copy(): Hash {
    return new Hash(this.#unfinished.clone());
  }
}

/** Only secret keys are here. */
class KeyObject {
  readonly type = 'secret';
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = Buffer.from(bytes);
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export = (): Buffer => Buffer.from(this.#bytes);
}

const keyBytes = (key: unknown) => (key instanceof KeyObject ? key.export() : toBuffer(key));

/** Libraries try a password as such a key first, and rely on the error that Node has for it. */
const asymmetricKey = (name: string) => (key: unknown) => {
  if ((typeof key === 'string' || Buffer.isBuffer(key)) && !String(key).includes('-----BEGIN'))
    throw coded('ERR_OSSL_UNSUPPORTED', 'error:1E08010C:DECODER routines::unsupported');
  refuse(`crypto.${name}`, ONLY_HASHES);
};

const hkdfSync = (digest: string, key: unknown, salt: unknown, info: unknown, length: number) =>
  hashes().hkdf(hashNamed(digest), keyBytes(key), toBuffer(salt), toBuffer(info), length).slice().buffer;

function randomFillSync<View extends ArrayBufferView>(view: View, offset = 0, size = view.byteLength - offset): View {
  const bytes = new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset + offset, size);
  for (let at = 0; at < size; at += 65536) web.getRandomValues(bytes.subarray(at, at + 65536));
  return view;
}

function randomInt(first: number, second?: number): number {
  const [least, span] = second === undefined ? [0, first] : [first, second - first];
  if (!(span > 0 && span <= 2 ** 48))
    throw coded('ERR_OUT_OF_RANGE', 'The value of "max" is out of range.', RangeError);
  for (;;) {
    const drawn = randomFillSync(Buffer.alloc(6)).readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % span)) return least + (drawn % span);
  }
}

const pbkdf2Sync = (password: unknown, salt: unknown, c: number, dkLen: number, digest: string) =>
  bufferOn(hashes().pbkdf2(hashNamed(digest), toBuffer(password), toBuffer(salt), { c, dkLen }));

const scryptSync = (password: unknown, salt: unknown, dkLen: number, options: Record<string, number> = {}) => {
  const { cost = 16384, blockSize = 8, parallelization = 1, N = cost, r = blockSize, p = parallelization } = options;
  return bufferOn(hashes().scrypt(toBuffer(password), toBuffer(salt), { N, r, p, dkLen }));
};

const withOptionalCallback =
  (work: (...args: never[]) => unknown) =>
  (...args: unknown[]) => {
    const callback = typeof args.at(-1) === 'function' ? (args.pop() as AnyFunction) : undefined;
    const value = work(...(args as never[]));
    return callback ? complete(() => callback(null, value)) : value;
  };

export const crypto = {
  ...refusing(
    'crypto',
    ONLY_HASHES,
    'createCipheriv createDecipheriv createSign createVerify sign verify ' +
      'generateKeyPair generateKeyPairSync publicEncrypt privateDecrypt createECDH createDiffieHellman X509Certificate',
  ),
  ...{
    Hash,
    KeyObject,
    hkdfSync,
    webcrypto: web,
    subtle: web.subtle,
    constants: {},
    randomFillSync,
    pbkdf2Sync,
    scryptSync,
  },
  createHash: (name: string) => new Hash(hashNamed(name).create() as State),
  createHmac: (name: string, key: unknown) => new Hash(hashes().hmac.create(hashNamed(name), keyBytes(key))),
  createSecretKey: (key: unknown, encoding?: string) => new KeyObject(toBuffer(key, encoding)),
  createPublicKey: asymmetricKey('createPublicKey'),
  createPrivateKey: asymmetricKey('createPrivateKey'),
  hkdf: withOptionalCallback(hkdfSync),
  hash: (name: string, data: unknown, encoding = 'hex') => inEncoding(hashNamed(name)(toBuffer(data)), encoding),
  getHashes: () => Object.keys(hashes().byName),
  randomUUID: () => web.randomUUID(),
  getRandomValues: randomFillSync,
  randomBytes: withOptionalCallback((size: number) => randomFillSync(Buffer.alloc(size))),
  randomFill: withOptionalCallback(randomFillSync),
  randomInt: withOptionalCallback(randomInt),
  pbkdf2: withOptionalCallback(pbkdf2Sync),
  scrypt: withOptionalCallback(scryptSync),
  timingSafeEqual(a: ArrayBufferView, b: ArrayBufferView) {
    if (a.byteLength === b.byteLength) return bufferOn(a).equals(bufferOn(b));
    throw coded('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length', RangeError);
  },
};
