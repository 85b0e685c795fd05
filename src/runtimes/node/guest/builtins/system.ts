// The modules about the machine: those that describe it, and those whose work a browser tab cannot do.
import { ERRNO } from '../../../sandbox/errno';
import type { AnyFunction } from '../errors';
import { now } from '../loop';
import { refusing } from '../refusals';
import { process, SIGNALS } from './process';
import { Readable, Writable } from './stream';

const answering = (facts: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, () => structuredClone(fact)]));

export const os = {
  ...answering({
    ...{
      platform: 'linux',
      type: 'Linux',
      arch: 'x64',
      machine: 'x86_64',
      release: '6.0.0',
      version: '',
      endianness: 'LE',
    },
    ...{ hostname: 'localhost', totalmem: 2 ** 32, freemem: 2 ** 31, loadavg: [0, 0, 0], networkInterfaces: {} },
    availableParallelism: 1,
    cpus: [{ model: 'Browser', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
    userInfo: { uid: 1000, gid: 1000, username: 'user', homedir: '/tmp', shell: '/bin/bash' },
  }),
  EOL: '\n',
  devNull: '/dev/null',
  tmpdir: () => process.env.TMPDIR ?? '/tmp',
  homedir: () => process.env.HOME ?? '/tmp',
  uptime: () => now() / 1000,
  constants: { signals: SIGNALS, errno: Object.fromEntries(Object.entries(ERRNO).map(([code, [n]]) => [code, n])) },
};

type Subscriber = (message: unknown, name: string) => void;

const TRACED_EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

function diagnosticsChannel() {
  const all = new Map<string, Set<Subscriber>>();
  const channel = (name: string) => {
    const subscribers = all.get(name) ?? new Set();
    all.set(name, subscribers);
    return {
      name,
      get hasSubscribers() {
        return subscribers.size > 0;
      },
      subscribe: (one: Subscriber) => void subscribers.add(one),
      unsubscribe: (one: Subscriber) => subscribers.delete(one),
      publish(message: unknown) {
        for (const one of subscribers) one(message, name);
      },
    };
  };
  const traced = (work: AnyFunction, _: unknown, self: unknown, ...args: unknown[]) => work.apply(self, args);
  return {
    channel,
    hasSubscribers: (name: string) => channel(name).hasSubscribers,
    subscribe: (name: string, one: Subscriber) => channel(name).subscribe(one),
    unsubscribe: (name: string, one: Subscriber) => channel(name).unsubscribe(one),
    tracingChannel: (name: string) => ({
      ...Object.fromEntries(TRACED_EVENTS.map((event) => [event, channel(`tracing:${name}:${event}`)])),
      ...refusing('TracingChannel', 'nothing is traced', 'subscribe'),
      ...{ hasSubscribers: false, traceSync: traced, tracePromise: traced },
    }),
  };
}

const ONE_THREAD = 'a program has one thread';

export const systemModules: Record<string, () => unknown> = {
  os: () => os,
  tty: () => ({ isatty: () => false, ReadStream: class extends Readable {}, WriteStream: class extends Writable {} }),
  perf_hooks: () => ({ performance, PerformanceObserver }),
  diagnostics_channel: diagnosticsChannel,
  cluster: () => ({ isPrimary: true, isMaster: true, isWorker: false, ...refusing('cluster', ONE_THREAD, 'fork') }),
  worker_threads: () => ({
    ...{
      isMainThread: true,
      threadId: 0,
      parentPort: null,
      workerData: null,
      MessageChannel,
      MessagePort,
      BroadcastChannel,
    },
    ...refusing('worker_threads', ONE_THREAD, 'Worker receiveMessageOnPort'),
    markAsUncloneable() {},
  }),
  inspector: () => ({ url() {}, ...refusing('inspector', 'Lathe has a debugger of its own', 'open Session') }),
  repl: () => refusing('repl', 'input is never a terminal', 'start'),
  sqlite: () => refusing('sqlite', 'it is native code', 'DatabaseSync'),
  wasi: () => refusing('wasi', 'it is native code', 'WASI'),
  domain: () => refusing('domain', 'a browser cannot follow callbacks', 'create'),
  v8: () => ({
    ...refusing('v8', "the engine's own interface is closed", 'serialize deserialize writeHeapSnapshot'),
    ...{ setFlagsFromString() {}, startupSnapshot: { isBuildingSnapshot: () => false } },
    getHeapStatistics: () => ({ heap_size_limit: 2 ** 32, total_heap_size: 0, used_heap_size: 0 }),
  }),
};
