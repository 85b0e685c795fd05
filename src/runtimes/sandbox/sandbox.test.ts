import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import '../../testing/node-sandbox.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { beginWork } from '../../workspace/workspace';
import { fileService } from './file-service';
import code from './probe.test.guest.ts?guest';
import { decode, encode } from './protocol';
import { openSandbox } from './sandbox';
import { keepSpares } from './spares';

async function open(services, signal) {
  const sandbox = await openSandbox({ code, services, signal });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

test('an answer keeps its data and its bytes', () => {
  const values = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.uint8Array(), fc.integer()));
  fc.assert(fc.property(values, (value) => void expect(decode(encode({ value }))).toEqual({ value })));
});

test.each(['call', 'ask'])('a guest can %s for an answer of any size, and gets errors with their code', async (how) => {
  const fail = () => Promise.reject(Object.assign(new Error('no'), { code: 'EIO' }));
  const { guest } = await open({ fill: async (size) => ({ bytes: new Uint8Array(size).fill(7) }), fail });
  for (const size of [0, 5_000_000, 3]) {
    const { bytes } = await guest.use(how, 'fill', size);
    expect(Buffer.alloc(size, 7).equals(bytes)).toBe(true);
  }
  await expect(guest.use(how, 'fail')).rejects.toMatchObject({ message: 'no', code: 'EIO' });
  await expect(guest.use(how, 'constructor')).rejects.toThrow('offers no constructor');
});

test('posts arrive in order, and a signal ends a guest that never stops', async () => {
  const stop = new AbortController();
  const seen = [];
  const { guest } = await open({ note: (n) => seen.push(n) === 500 && stop.abort(new Error('enough')) }, stop.signal);
  await expect(guest.count(Infinity)).rejects.toThrow('enough');
  expect(seen).toEqual([...Array(500).keys()]);
});

test('a spare serves whoever takes it, once', async () => {
  const spares = keepSpares(() => open({}), 'on close');
  spares.warm();
  const first = await spares.take({ services: { who: () => 1 } });
  const second = await spares.take({ services: { who: () => 2 } });
  expect([await first.guest.use('call', 'who'), await second.guest.use('call', 'who')]).toEqual([1, 2]);
});

test.each([
  ['read', ['/none'], 'ENOENT'],
  ['read', ['/d'], 'EISDIR'],
  ['read', ['/a/x'], 'ENOTDIR'],
  ['read', ['/d/../.env'], 'EACCES'],
  ['list', ['/a'], 'ENOTDIR'],
  ['write', ['/none/x', new Uint8Array()], 'ENOENT'],
  ['write', ['/.git', new Uint8Array()], 'EACCES'],
  ['makeFolder', ['/d'], 'EEXIST'],
  ['removeFolder', ['/d'], 'ENOTEMPTY'],
  ['rename', ['/d', '/d/e'], 'EINVAL'],
  ['rename', ['/a', '/d'], 'EISDIR'],
])('%s of %j fails with %s', async (name, args, code) => {
  const workspace = nodeWorkspace(tempFolder({ a: 'a', 'd/b': 'b', '.env': 'A=1' }));
  const files = fileService(beginWork(workspace).files);
  await expect(files[name](...args)).rejects.toMatchObject({ code });
});
