// node:process: the program's arguments, variables and standard streams, and how it ends.
import EventEmitter from 'events/events.js';
import { errnoError } from '../../../sandbox/errno';
import { NODE_PATH, NODE_VERSION, type Surroundings } from '../../job';
import { coded, wrongType } from '../errors';
import { host } from '../host';
import { complete, nextTick, now } from '../loop';
import { refuse } from '../refusals';
import { toBytes } from './buffer';
import { contentFunctions } from './fs-content';
import { onPath } from './fs-entries';
import { Content, descriptors, disk } from './open-files';
import { place } from './path';
import { Readable, Writable } from './stream';

export const SIGNALS = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGABRT: 6,
  SIGKILL: 9,
  SIGUSR2: 12,
  SIGPIPE: 13,
  SIGTERM: 15,
};

function outputStream(fd: 1 | 2) {
  const write = (chunk: string | Uint8Array, encoding: string, done: () => void) => {
    host.post.output(fd, typeof chunk === 'string' && encoding === 'utf8' ? chunk : toBytes(chunk, encoding));
    done();
  };
  return Object.assign(new Writable({ ...{ decodeStrings: false, highWaterMark: 2 ** 30 }, write }), {
    fd,
    // A pipe into standard output must not close it.
    end(this: Writable, ...args: unknown[]) {
      if (args[0] && typeof args[0] !== 'function') this.write(args[0] as string);
      nextTick(() => this.emit('finish'));
      return this;
    },
  });
}

const stdin = new Readable({
  read() {
    complete(() => {
      const rest = contentFunctions.readFile(0);
      this.push(rest.length ? rest : null);
    });
  },
});

const nanoseconds = () => BigInt(Math.round(now() * 1e6));

function hrtime([seconds, nanos] = [0, 0]): [number, number] {
  const since = Number(nanoseconds()) - seconds * 1e9 - nanos;
  return [Math.floor(since / 1e9), since % 1e9];
}

const memoryUsage = () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0, arrayBuffers: 0 });
const env: Record<string, string | undefined> = {};
let startedAt = 0;

/** How the program ends. Without one, as in a plugin, `process.exit` throws. */
export const ending: { exit?(code: number): never } = {};

export const process = Object.assign(new EventEmitter(), {
  ...{ title: 'node', platform: 'linux', arch: 'x64', pid: 100, ppid: 1, execPath: NODE_PATH, argv0: 'node' },
  ...{ version: `v${NODE_VERSION}`, versions: { node: NODE_VERSION, v8: '12.4.254.21', modules: '127', uv: '1.51.0' } },
  ...{ release: { name: 'node' }, config: { variables: {} }, features: { typescript: 'transform' } },
  ...{ allowedNodeEnvironmentFlags: new Set(), argv: [] as string[], execArgv: [] as string[] },
  ...{ stdout: outputStream(1), stderr: outputStream(2), stdin: Object.assign(stdin, { fd: 0, ref() {}, unref() {} }) },
  ...{ getuid: () => 1000, geteuid: () => 1000, getgid: () => 1000, getegid: () => 1000, umask: () => 0o22 },
  [Symbol.toStringTag]: 'process',
  exitCode: undefined as number | string | undefined,
  env: new Proxy(env, { set: (_, name, value) => Reflect.set(env, name, String(value)) }),
  nextTick,
  hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
  memoryUsage: Object.assign(memoryUsage, { rss: () => 0 }),
  cpuUsage: () => ({ user: Math.round((now() - startedAt) * 1000), system: 0 }),
  uptime: () => (now() - startedAt) / 1000,
  cwd: () => place.cwd,
  chdir: (folder: string) =>
    onPath('chdir', folder, (full) => {
      const kind = disk.stat(full)?.kind;
      if (kind !== 'folder') throw errnoError(kind ? 'ENOTDIR' : 'ENOENT');
      place.cwd = full;
    }),
  exit(code?: number | string): never {
    if (!ending.exit) throw new Error('process.exit cannot be used here. Return, or throw an error.');
    if (!Number.isInteger(Number(code ?? 0))) throw wrongType('code', 'of type number', code);
    process.exitCode = code ?? process.exitCode;
    return ending.exit(Number(process.exitCode ?? 0));
  },
  abort: (): never => process.exit(134),
  kill(pid: number, signal: keyof typeof SIGNALS | 0 = 'SIGTERM'): boolean {
    if (pid !== process.pid) refuse('process.kill', 'a child is ended only by its own kill');
    if (signal && !process.listenerCount(signal)) process.exit(128 + SIGNALS[signal]);
    if (signal) complete(() => process.emit(signal, signal));
    return true;
  },
  emitWarning(warning: string | Error, options?: string | { type?: string }) {
    const name = (typeof options === 'string' ? options : options?.type) ?? 'Warning';
    const error = typeof warning === 'string' ? Object.assign(new Error(warning), { name }) : warning;
    nextTick(() => {
      if (!env.NODE_NO_WARNINGS) process.stderr.write(`(node:${process.pid}) ${error.name}: ${error.message}\n`);
      process.emit('warning', error);
    });
  },
  binding(name: string): never {
    // Packages try it and do without, so it is not recorded as a refusal.
    throw coded('ERR_NOT_IN_BROWSER', `process.binding('${name}') cannot work in a browser tab.`);
  },
  // Packages read this to choose an addon, and without it they would run ldd.
  report: { getReport: () => ({ header: { glibcVersionRuntime: '2.36' }, sharedObjects: [] }) },
  setSourceMapsEnabled() {},
});

export function setSurroundings({ argv, cwd, env: variables, stdin: input = new Uint8Array() }: Surroundings): void {
  startedAt = now();
  place.cwd = cwd;
  process.argv = argv;
  Object.assign(env, variables);
  descriptors.set(0, {
    content: new Content(undefined, input),
    position: 0,
    reads: true,
    writes: false,
    appends: false,
  });
}
