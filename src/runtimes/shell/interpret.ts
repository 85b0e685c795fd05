// Interprets one line with just-bash. It may never end, so it runs in a worker that can be terminated.
import { defineCommand, type ExecResult, getCommandNames } from 'just-bash/browser';
import { MB } from '../../core/bytes';
import { messageOf } from '../../core/failure';
import { errnoError } from '../sandbox/errno';
import type { FileService } from '../sandbox/file-service';
import { forwarding, unwrap } from '../sandbox/protocol';
import { COMMANDS } from './commands/all';
import { historyOf } from './commands/history';
import { dispatching, type Running } from './dispatch';
import { resolvePath, shellFiles } from './filesystem';
import { handingOver } from './handover';
import { HookedBash } from './internals';
import { fromBinary, toBinary, toText } from './lossless';
import { remembering } from './memory';
import { mending } from './mends';
import type { Ended, Host, Line, Stream } from './protocol';
import { deliver, type Route, routing, TERMINAL, type Write } from './routes';
import { trackingStatuses } from './statuses';

const MANY = 2_000_000;

/** Time is the caller's to limit. These keep memory bounded, and end a loop that is plainly endless. */
const LIMITS = {
  maxCommandCount: MANY,
  maxLoopIterations: MANY,
  maxAwkIterations: 5 * MANY,
  maxSedIterations: MANY,
  maxWorkUnits: 50 * MANY,
  maxCallDepth: 500,
  maxStringLength: 64 * MB,
  maxOutputSize: 256 * MB,
  maxExecutionTimeMs: 24 * 3600_000,
};

const WRITES_AHEAD = 64;

export async function interpret({ command, state, stdin, programs, installed }: Line, host: Host): Promise<Ended> {
  let writes = 0;
  const write: Write = async (stream, bytes) => {
    const written = host.write(stream, bytes);
    // Waiting now and then keeps a loop from flooding the executor.
    if (++writes % WRITES_AHEAD === 0) await written;
  };
  const routes = routing(write);
  const memory = remembering(state);
  const dispatch = dispatching(host, programs);
  const names = new Set([...getCommandNames(), ...COMMANDS.map(({ name }) => name), ...programs, ...installed]);
  const bash = new HookedBash({
    cwd: state.cwd,
    env: state.env,
    defenseInDepth: false,
    executionLimits: LIMITS,
    customCommands: [
      ...COMMANDS,
      historyOf(state),
      ...programs.map((name) => programCommand(name, host, routes.current)),
    ],
    fs: shellFiles({
      files: filesOf(host, dispatch.running),
      commands: names,
      stdin: () => fromBinary(dispatch.running().stdin),
      print(device, bytes) {
        if (device !== 'null') dispatch.running()[device === 'stdout' ? 'printed' : 'notes'].push(toText(bytes));
      },
      onRefusal: (reason) => dispatch.running().notes.push(`bash: ${reason}\n`),
    }),
  });
  bash.layers = [
    memory.hooks,
    trackingStatuses(),
    routes.hooks,
    handingOver(installed),
    dispatch.hooks,
    mending(bash.fs),
  ];
  const result = await bash
    .exec(command, { rawScript: true, stdin: toBinary(stdin), stdinKind: 'bytes' })
    .catch((error): ExecResult => ({ stdout: '', stderr: `bash: ${messageOf(error)}\n`, exitCode: 1 }));
  const stderr = result.stderr.replace(/, increase executionLimits\.\w+/, ', which is the limit here');
  await deliver({ ...result, stderr }, TERMINAL, host.write);
  // The answer travels apart from the writes, and must not overtake them.
  await host.write('stdout', new Uint8Array());
  return { exitCode: result.exitCode, state: memory.state(result.exitCode) };
}

let lastLaunch = 0;

const programCommand = (name: string, host: Host, currentRoute: () => Route) =>
  defineCommand(name, async (args, { cwd, exportedEnv, stdin, signal }) => {
    const id = ++lastLaunch;
    const route = currentRoute();
    const to = (stream: Stream) => {
      const sink = route[stream];
      if (typeof sink === 'string') return { stream: sink, live: true };
      return { stream: sink === route.stdout ? 'stdout' : stream, live: false } as const;
    };
    const cancel = () => host.cancel(id);
    signal?.addEventListener('abort', cancel);
    const { stdout, stderr, exitCode } = await host
      .launch({
        id,
        argv: [name, ...args],
        cwd,
        env: { ...exportedEnv },
        stdin: fromBinary(String(stdin)),
        to: { stdout: to('stdout'), stderr: to('stderr') },
      })
      .finally(() => signal?.removeEventListener('abort', cancel));
    return { stdout: toText(stdout), stderr: toText(stderr), exitCode };
  });

const GIT_OBJECT = /\/\.git\/(.+\/)?objects\//;

/** A search through a folder passes over secret files, where opening one by name asks the person. */
const filesOf = (host: Host, running: () => Running): FileService =>
  forwarding(async (name, args) => {
    const { name: command, args: given, cwd } = running();
    const [path] = args as [string];
    if (name === 'read' && /^([ef]?grep|rg)$/.test(command) && (await host.isHidden(path))) {
      const isNamed = given.some((arg) => resolvePath(cwd, arg) === path);
      // Git's objects are compressed, so there is no text in them to miss.
      if (!isNamed && GIT_OBJECT.test(path)) return new Uint8Array();
      if (!isNamed) throw errnoError('EACCES', `${command} skipped ${path}, which is a secret file.`);
    }
    return unwrap(await host.file(name as keyof FileService, args));
  });
