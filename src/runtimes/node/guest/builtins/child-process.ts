// node:child_process, on the terminal's shell. A child is given all its input as it starts, so the two cannot converse.
import EventEmitter from 'events/events.js';
import type { Bytes } from '../../../../core/bytes';
import { shellWord } from '../../../../core/shell-word';
import type { Child, ChildNews } from '../../../children';
import { type AnyFunction, isObject } from '../errors';
import { host } from '../host';
import { complete, holding, immediately, nextTick, runTask } from '../loop';
import { forgetPackages } from '../recall';
import { refusal, refusing } from '../refusals';
import { Buffer, bufferOn, inEncoding, toBytes } from './buffer';
import { contentFunctions } from './fs-content';
import { nameOf } from './fs-entries';
import { flush } from './open-files';
import { path } from './path';
import { process } from './process';
import { Readable, Writable } from './stream';
import { aborted } from './timers';

type Options = {
  cwd?: string | URL;
  env?: Record<string, unknown>;
  shell?: boolean | string;
  stdio?: string | unknown[];
  input?: unknown;
  encoding?: string | null;
  timeout?: number;
  killSignal?: string;
  signal?: AbortSignal;
};

type Request = { file: string; args: string[]; options: Options; callback?: AnyFunction };

const NOT_FOUND = 127;

/** The arguments, the options and the callback may each be left out. */
const requestOf = ([file, ...rest]: unknown[], defaults: Options = {}): Request => ({
  file: nameOf(file),
  args: (rest.find(Array.isArray) ?? []).map(String),
  options: { ...defaults, ...(rest.find((one) => one && typeof one === 'object' && !Array.isArray(one)) as Options) },
  callback: rest.find((one) => typeof one === 'function') as AnyFunction | undefined,
});

const commandOf = ({ file, args }: Request) => [file, ...args].join(' ');

/** Also sends the files that are open, since the child may read them. */
function childOf(request: Request): Child {
  const { cwd = '.', env = process.env, shell, timeout } = request.options;
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  flush();
  return {
    line: shell ? commandOf(request) : [request.file, ...request.args].map(shellWord).join(' '),
    cwd: path.resolve(nameOf(cwd)),
    env: { ...Object.fromEntries(variables), PATH: '/usr/bin:/bin' },
    milliseconds: timeout,
  };
}

/** `'pipe'`, `'ignore'`, or the descriptor of this process that the child shares. */
function targetOf({ stdio = 'pipe' }: Options, fd: number): string | number {
  const given = (Array.isArray(stdio) ? stdio[fd] : stdio) ?? 'pipe';
  return given === 'inherit' ? fd : ((isObject(given) ? given.fd : given) as string | number);
}

function passOn(target: string | number, bytes: Bytes): void {
  if (typeof target === 'number' && bytes.length) contentFunctions.write(target, bytes);
}

function inputOf(options: Options): Bytes {
  const source = targetOf(options, 0);
  return toBytes(options.input ?? (typeof source === 'number' ? contentFunctions.readFile(source) : ''));
}

function missing({ file, args, options }: Request, news: ChildNews, syscall: string): Error | undefined {
  if (options.shell || news.exitCode !== NOT_FOUND || !`${bufferOn(news.stderr)}`.startsWith(`bash: ${file}:`)) return;
  const fields = { errno: -2, code: 'ENOENT', syscall: `${syscall} ${file}`, path: file, spawnargs: args };
  return Object.assign(new Error(`${syscall} ${file} ENOENT`), fields);
}

function runToEnd(request: Request) {
  const { options, file } = request;
  const news = host.call.spawn(childOf(request), inputOf(options));
  forgetPackages();
  const isKilled = news.exitCode === null;
  const late = isKilled ? Object.assign(new Error(`spawnSync ${file} ETIMEDOUT`), { code: 'ETIMEDOUT' }) : undefined;
  const error = missing(request, news, 'spawnSync') ?? late;
  const [stdout, stderr] = [news.stdout, news.stderr].map((bytes, at) => {
    const target = targetOf(options, at + 1);
    passOn(target, bytes);
    return target === 'pipe' ? inEncoding(bytes, options.encoding) : null;
  });
  const ending = { status: error ? null : news.exitCode, signal: isKilled ? (options.killSignal ?? 'SIGTERM') : null };
  return { ...(error && { error }), ...ending, output: [null, stdout, stderr], pid: ++lastPid, stdout, stderr };
}

function outputOf(request: Request) {
  const result = runToEnd(request);
  const { error, status, stdout, stderr } = result;
  if (stderr && !request.options.stdio) process.stderr.write(stderr);
  if (!error && !status) return stdout;
  const failure = error ?? new Error(`Command failed: ${commandOf(request)}${stderr?.length ? `\n${stderr}` : ''}`);
  throw Object.assign(failure, result);
}

let lastPid = process.pid;

const REQUEST = Symbol('request');

class ChildProcess extends EventEmitter {
  pid = ++lastPid;
  exitCode: number | null = null;
  signalCode: string | null = null;
  killed = false;
  connected = false;
  stdin: Writable | null;
  stdout: Readable | null;
  stderr: Readable | null;
  stdio: unknown[];
  #state: 'new' | 'running' | 'ended' = 'new';
  #signal: string;
  readonly #input: Buffer[] = [];
  readonly [REQUEST]: Request;

  constructor(request: Request) {
    super();
    const { options } = request;
    this[REQUEST] = request;
    this.#signal = options.killSignal ?? 'SIGTERM';
    const output = (fd: number) => (targetOf(options, fd) === 'pipe' ? new Readable({ read() {} }) : null);
    this.stdin = targetOf(options, 0) === 'pipe' ? this.#inputStream() : null;
    this.stdout = output(1);
    this.stderr = output(2);
    this.stdio = [this.stdin, this.stdout, this.stderr];
    let isPiped = false;
    this.stdin?.on('pipe', () => {
      isPiped = true;
    });
    this.stdin?.on('finish', () => this.#start());
    immediately(() => isPiped || this.#start());
    options.signal?.addEventListener('abort', () => {
      if (this.kill()) this.emit('error', aborted(options.signal as AbortSignal));
    });
  }

  kill(signal: string | number = this.#signal): boolean {
    if (this.#state === 'ended' || signal === 0) return this.#state !== 'ended';
    this.killed = true;
    this.#signal = String(signal);
    this.#start();
    host.post.killChild(this.pid);
    return true;
  }

  ref() {}
  unref() {}

  #inputStream(): Writable {
    const write = (chunk: Buffer, _encoding: string, done: (error?: unknown) => void) => {
      if (this.#state !== 'new') return done(refusal('Writing to a running child', 'a child gets its input at once'));
      this.#input.push(chunk);
      done();
    };
    return new Writable({ write });
  }

  #start(): void {
    if (this.#state !== 'new') return;
    this.#state = 'running';
    const { options } = this[REQUEST];
    const input = this.stdin ? toBytes(Buffer.concat(this.#input)) : inputOf({ ...options, input: undefined });
    host.post.startChild(this.pid, childOf(this[REQUEST]), input);
    nextTick(() => this.emit('spawn'));
    this.#listen();
  }

  #listen(): void {
    holding(host.ask.hearChild(this.pid)).then(
      (news) => runTask(() => this.#hear(news)),
      (error) => runTask(() => this.emit('error', error)),
    );
  }

  #hear(news: ChildNews): void {
    const request = this[REQUEST];
    const error = missing(request, news, 'spawn');
    const streams = [this.stdout, this.stderr];
    for (const [at, bytes] of error ? [] : [news.stdout, news.stderr].entries()) {
      if (bytes.length) streams[at]?.push(bufferOn(bytes));
      passOn(targetOf(request.options, at + 1), bytes);
    }
    if (news.exitCode === undefined) return void this.#listen();
    forgetPackages();
    this.#state = 'ended';
    this.exitCode = error ? -2 : news.exitCode;
    this.signalCode = news.exitCode === null ? this.#signal : null;
    this.killed ||= news.exitCode === null;
    for (const stream of streams) stream?.push(null);
    complete(() => {
      if (error) this.emit('error', error);
      else this.emit('exit', this.exitCode, this.signalCode);
      for (const stream of streams) if (!stream?.listenerCount('readable')) stream?.resume();
    });
    complete(() => this.emit('close', this.exitCode, this.signalCode));
  }
}

function collect(request: Request): ChildProcess {
  const { options, callback } = request;
  const child = new ChildProcess({ ...request, options: { ...options, stdio: 'pipe' } });
  const printed = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream?.on('data', (chunk: Buffer | string) => chunks.push(Buffer.from(chunk as string)));
    return () => inEncoding(Buffer.concat(chunks), options.encoding);
  });
  let broken: Error | undefined;
  child.on('error', (error: Error) => {
    broken = error;
  });
  return child.on('close', (code: number | null, signal: string | null) => {
    const [stdout, stderr] = printed.map((read) => read());
    const cmd = commandOf(request);
    const fields = { code, killed: child.killed, signal, cmd };
    const failure = code === 0 ? null : Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), fields);
    callback?.(broken ?? failure, stdout, stderr);
  });
}

function collecting(defaults: Options) {
  const run = (...given: unknown[]) => collect(requestOf(given, { encoding: 'utf8', ...defaults }));
  function promised(...given: unknown[]) {
    let child: ChildProcess | undefined;
    const result = new Promise((resolve, reject) => {
      child = run(...given, (error: Error | null, stdout: unknown, stderr: unknown) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
      );
    });
    return Object.assign(result, { child });
  }
  return Object.assign(run, { [Symbol.for('nodejs.util.promisify.custom')]: promised });
}

export const childProcess = {
  ...refusing('child_process', 'a child cannot exchange messages with its parent', 'fork'),
  ChildProcess,
  spawn: (...given: unknown[]) => new ChildProcess(requestOf(given)),
  spawnSync: (...given: unknown[]) => runToEnd(requestOf(given)),
  exec: collecting({ shell: true }),
  execFile: collecting({}),
  execSync: (...given: unknown[]) => outputOf(requestOf(given, { shell: true })),
  execFileSync: (...given: unknown[]) => outputOf(requestOf(given)),
};
