// Starts a command, streams its output, and sees to it that none of its processes outlives it.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import type { Bytes } from '../../core/bytes';
import type { Enclosure } from '../confinement/choose';
import type { Command, ToKeeper } from './keeper-messages';
import { openStreams } from './streams';

/** The build puts it beside the runner's own bundle. */
export const KEEPER = path.join(import.meta.dirname, 'keeper.mjs');

/** How long output is awaited after the command's end, since a daemon that it left may hold the stream open. */
const LAST_OUTPUT_MS = 1000;

const SAY_IF_MISSING =
  'command -v -- "$0" >/dev/null || { echo "$0: command not found" >&2; exit 127; }; exec "$0" "$@"';

export type Launch = {
  command: Command;
  /** Without one, it is not confined. */
  enclosure?: Enclosure;
  /** All of it, or as it comes. */
  stdin: Bytes | AsyncIterable<Bytes>;
  /** The command is held up while this is pending. */
  onOutput(stream: 'stdout' | 'stderr', bytes: Bytes): Promise<void>;
  /** For a command with a network of its own that shares ports. It gets the keeper before the command starts. */
  joinPorts?(keeper: ChildProcess): void;
  signal: AbortSignal;
};

/** Resolves to the exit code. On the signal it ends every process, and only then rejects. */
export async function launch({ command, enclosure, stdin, onOutput, joinPorts, signal }: Launch): Promise<number> {
  const isEnclosed = Boolean(enclosure?.keeperInside);
  const { outer, kept } = layers(command, enclosure, Boolean(joinPorts));
  const streams = await openStreams(stdin instanceof Uint8Array ? stdin : undefined);
  const [program = '', ...args] = outer.argv;
  let child: ChildProcess;
  try {
    // In a session of its own, it cannot reach the terminal in which the runner was started.
    const stdio = [...streams.stdio, ...(kept ? ['ipc' as const] : [])];
    child = spawn(program, args, { cwd: outer.cwd, env: outer.env, stdio, detached: true, windowsHide: true });
  } finally {
    streams.handOver();
  }
  const exited = once(child, 'exit') as Promise<[number | null, NodeJS.Signals | null]>;
  joinPorts?.(child);
  if (kept) child.send({ type: 'run', command: kept, isEnclosed } satisfies ToKeeper, () => {});
  // A command need not read its input.
  if (child.stdin) pipeline(stdin instanceof Uint8Array ? [stdin] : stdin, child.stdin).catch(() => {});

  const outputs = { stdout: streams.stdout ?? child.stdout, stderr: streams.stderr ?? child.stderr };
  const forward = async (name: 'stdout' | 'stderr') => {
    for await (const bytes of outputs[name] as Readable) await onOutput(name, bytes);
  };
  const forwarded = Promise.allSettled([forward('stdout'), forward('stderr')]);
  const stop = () => {
    if (!isEnclosed) return void (child.connected && child.disconnect());
    // The group holds the first process of the command's namespace, with which the kernel ends all the others.
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  try {
    const [code, killedBy] = await exited;
    await (isEnclosed ? forwarded : Promise.race([forwarded, setTimeout(LAST_OUTPUT_MS)]));
    signal.throwIfAborted();
    return code ?? 128 + (killedBy ? os.constants.signals[killedBy] : 0);
  } finally {
    signal.removeEventListener('abort', stop);
    for (const output of Object.values(outputs)) output?.destroy();
  }
}

/** `outer` is what the runner starts. If that is a keeper, or holds one, `kept` is what the keeper starts. */
function layers(
  given: Command,
  enclosure: Enclosure | undefined,
  sharesPorts: boolean,
): { outer: Command; kept?: Command } {
  const command =
    process.platform === 'win32' ? given : { ...given, argv: ['/bin/sh', '-c', SAY_IF_MISSING, ...given.argv] };
  const keeper = (script: string): Command => ({
    argv: [process.execPath, script],
    cwd: '/',
    env: { PATH: process.env.PATH ?? '' },
  });
  if (!enclosure?.keeperInside) return { outer: keeper(KEEPER), kept: enclosure?.wrap(command) ?? command };
  if (sharesPorts) return { outer: enclosure.wrap(keeper(enclosure.keeperInside)), kept: command };
  return { outer: enclosure.wrap(command) };
}
