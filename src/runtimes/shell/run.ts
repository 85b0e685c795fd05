// Runs a shell line over a piece of work: serves the worker its files, and runs the programs that it asks for.
import { type Bytes, MB, utf8 } from '../../core/bytes';
import { Failure, messageOf } from '../../core/failure';
import type { Files } from '../../core/files';
import { formatSize } from '../../core/format';
import { MOUNT, type Path } from '../../core/path';
import type { Work } from '../../workspace/workspace';
import { withoutColours } from '../colours';
import { addGap, type Gap, Refusal } from '../gaps';
import { runnerOf } from '../native/runner';
import { dropNewCaches } from '../node/caches';
import type { Invocation } from '../program';
import { fileService } from '../sandbox/file-service';
import { outcomeOf } from '../sandbox/protocol';
import { interpretApart } from './engine';
import { NATIVE } from './handover';
import { joinBytes, toText } from './lossless';
import { DEFAULT_ENV, inProject, machineOf } from './machine';
import { findProgram, onMachine, PROGRAMS, WITH_RUNNER } from './programs';
import type { Ended, Host, Launch, Launched, ShellState, Stream } from './protocol';

/** What one program may write into a pipe, a file or a substitution. */
const MOST_HELD_BYTES = 64 * MB;

const LAST_BYTES = 2000;

const LARGEST_FILE = 128 * MB;

/** Scripts that start each other without end would each take a worker. */
const MOST_DEPTH = 8;

/** `lastOutput` is the end of what it printed, wherever that went, without colours. `gaps` includes its children's. */
export type EndedProgram = Pick<Launch, 'argv' | 'cwd' | 'env'> & {
  depth: number;
  exitCode: number;
  lastOutput: string;
  gaps: Gap[];
};

export type Streams = Pick<Invocation, Stream | 'signal'> & {
  stdin?: Bytes;
  /** Told of each program that ran to its end or was refused, before the line goes on. */
  onProgram?(ended: EndedProgram): Promise<void>;
  onGap?(gap: Gap): void;
  depth?: number;
};

/** Rejects with the signal's reason when it is stopped. */
export async function runShell(work: Work, command: string, state: ShellState, given: Streams): Promise<Ended> {
  const broken = new AbortController();
  const streams = { ...given, signal: AbortSignal.any([given.signal, broken.signal]) };
  const { stdin = new Uint8Array(), signal } = streams;
  const installed = runnerOf(work.workspace).machine?.programs;
  const machine = machineOf(work);
  const files = fileService({ ...machine, read: (path) => readBounded(machine, path) });
  const launched = new Map<number, AbortController>();
  if ((await files.stat(state.cwd))?.kind !== 'folder') {
    streams.stderr(utf8(`bash: ${state.cwd} no longer exists, so nothing was run. Now in ${MOUNT}.\n`));
    return { exitCode: 1, state: { ...state, cwd: MOUNT } };
  }
  signal.throwIfAborted();
  const host: Host = {
    file: (name, args) => outcomeOf(files, name, args),
    async isHidden(absolute) {
      const path = inProject(absolute.slice(1) as Path);
      return path !== null && work.secrets.isHidden(path);
    },
    async write(stream, bytes) {
      if (bytes.length && !signal.aborted) streams[stream](bytes);
    },
    find: async (name, cwd) =>
      installed ? onMachine(name, installed) : findProgram(name, cwd, machine).catch(() => null),
    async refuse(text, refused) {
      const gap: Gap = { kind: 'refusal', text };
      streams.onGap?.(gap);
      await streams.onProgram?.({ ...refused, env: state.env, depth: streams.depth ?? 0, lastOutput: '', gaps: [gap] });
    },
    launch(request) {
      const stop = new AbortController();
      launched.set(request.id, stop);
      return launch(work, request, streams, stop, broken).finally(() => launched.delete(request.id));
    },
    cancel: async (id) => launched.get(id)?.abort(),
  };
  try {
    const programs = Object.keys(installed ? WITH_RUNNER : PROGRAMS);
    return await interpretApart({ command, state, stdin, programs, installed: installed ?? [] }, host, signal);
  } finally {
    for (const stop of launched.values()) stop.abort();
  }
}

/** Commands hold whole files in memory, and a worker that runs out of it takes the page with it. */
async function readBounded(machine: Files, path: Path): Promise<Bytes> {
  const found = await machine.stat(path);
  if (found?.kind !== 'file' || found.size <= LARGEST_FILE) return machine.read(path);
  const advice = 'Open a range of its lines instead.';
  throw new Failure('too_large', `/${path} is over the shell's limit of ${formatSize(LARGEST_FILE)}. ${advice}`);
}

type Start = Streams & Pick<Invocation, 'argv'> & Partial<Pick<Invocation, 'cwd' | 'env' | 'shown'>>;

/** All that a program needs to run over `work`, by default in the folder's root and with no input. */
export function invocationOf(work: Work, start: Start): Invocation {
  const { cwd = MOUNT, env = { ...DEFAULT_ENV }, stdin = new Uint8Array(), depth = 0 } = start;
  return {
    ...start,
    cwd,
    env,
    stdin,
    work,
    onGap: (gap) => start.onGap?.(gap),
    machine: machineOf(work),
    async shell(line, { cwd, env, ...streams }) {
      if (depth >= MOST_DEPTH)
        throw new Failure('too_large', `Scripts may start each other ${MOST_DEPTH} deep at most.`);
      return (await runShell(work, line, { cwd, env }, { ...start, ...streams, depth: depth + 1 })).exitCode;
    },
  };
}

/** `stop` ends this program. `broken` ends the whole line, which is due when the runner could not see a program through. */
async function launch(
  work: Work,
  request: Launch,
  streams: Streams,
  stop: AbortController,
  broken: AbortController,
): Promise<Launched> {
  const { cwd, env, stdin, to } = request;
  const isNative = request.argv[0] === NATIVE;
  const argv = request.argv.slice(Number(isNative));
  const [name = ''] = argv;
  const signal = AbortSignal.any([streams.signal, stop.signal]);
  const held: Record<Stream, Bytes[]> = { stdout: [], stderr: [] };
  const last: Record<Stream, Uint8Array> = { stdout: new Uint8Array(), stderr: new Uint8Array() };
  let size = 0;
  const writer = (from: Stream) => (bytes: Bytes) => {
    if (signal.aborted) return;
    last[from] = joinBytes([last[from], bytes.subarray(-LAST_BYTES)]).subarray(-LAST_BYTES);
    const { stream, live } = to[from];
    if (live) return streams[stream](bytes);
    size += bytes.length;
    if (size <= MOST_HELD_BYTES) return void held[stream].push(bytes);
    stop.abort(new Failure('too_large', `It was ended at the limit of ${formatSize(MOST_HELD_BYTES)} of output.`));
  };
  const gaps: Gap[] = [];
  const onGap = (gap: Gap) => {
    addGap(gaps, gap);
    streams.onGap?.(gap);
  };
  let exitCode = 1;
  if (!isNative && /^(node|npx|tsx|python|pytest)/.test(name) && env.TZ && isOtherZone(env.TZ))
    writer('stderr')(utf8(`${name}: TZ=${env.TZ} has no effect here. Times are in the browser's zone.\n`));
  try {
    const program = await (isNative ? WITH_RUNNER[NATIVE] : PROGRAMS[name])?.();
    const shown = (['stdout', 'stderr'] as const).filter((stream) => to[stream].live);
    const start = { argv, cwd, env, stdin, signal, onGap, depth: streams.depth, onProgram: streams.onProgram };
    exitCode =
      (await program?.(invocationOf(work, { ...start, shown, stdout: writer('stdout'), stderr: writer('stderr') }))) ??
      127;
    if (!streams.depth) await dropNewCaches(work);
  } catch (error) {
    if (error instanceof Refusal) onGap({ kind: 'refusal', text: error.message });
    if (isNative && !signal.aborted) broken.abort(error);
    held.stderr.push(utf8(`${name}: ${messageOf(error)}\n`));
  }
  const lastOutput = withoutColours(`${toText(last.stdout)}\n${toText(last.stderr)}`);
  if (!streams.signal.aborted)
    await streams.onProgram?.({ argv, cwd, env, depth: streams.depth ?? 0, exitCode, lastOutput, gaps });
  return { exitCode, stdout: joinBytes(held.stdout), stderr: joinBytes(held.stderr) };
}

function isOtherZone(timeZone: string): boolean {
  const inWinterAndSummer = (zone?: string) =>
    [0, 6].map((month) => new Date(2025, month).toLocaleString('en', { timeZone: zone })).join();
  try {
    return inWinterAndSummer(timeZone) !== inWinterAndSummer();
  } catch {
    return true;
  }
}
