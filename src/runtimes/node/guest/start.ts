// Turns this sandbox into a Node process.
import { inspect } from 'node-inspect-extracted';
import type { Surroundings } from '../job';
import { builtinId, builtins } from './builtins';
import { flush, systemCall } from './builtins/open-files';
import { place } from './builtins/path';
import { ending, process, setSurroundings } from './builtins/process';
import { installGlobals } from './globals';
import { host, watcher } from './host';
import { isIdle, loopEvents, runTask } from './loop';
import { importFrom, main } from './modules/loader';
import { resolve } from './modules/resolve';
import { isInstalled } from './modules/rules';
import { heldPlace } from './network/ports';
import { recordUndecided, refusal } from './refusals';
import { excerptFor, installStacks } from './stack';

/** A test runner takes the errors that nobody caught, and may have more to do when the loop runs empty. */
export const supervisor: { takeError?(error: unknown): boolean; resume?(): boolean; isLoading?: boolean } = {};

const COMMON_JS_NAME = /^(require|module|exports|__dirname|__filename) is not defined$/;

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `Uncaught ${inspect(error)}`;
  const advice = COMMON_JS_NAME.test(error.message)
    ? `\n${error.message} in ES module scope. Use import, export and import.meta, or the .cjs extension.`
    : '';
  return excerptFor(error) + inspect(error) + advice;
}

function onUncaught(error: unknown, origin = 'uncaughtException'): void {
  if (supervisor.takeError?.(error)) return;
  try {
    if (process.emit('uncaughtException', error, origin)) return;
  } catch (second) {
    host.post.output(2, `${describeError(second)}\n`);
    ending.exit?.(7);
  }
  watcher.hooks?.failed(error);
  host.post.output(2, `${describeError(error)}\n`);
  process.exitCode = 1;
  ending.exit?.(1);
}

/** For a guest that lives on, such as a plugin. Errors that nobody catches are printed. */
export function startNode(surroundings: Surroundings) {
  addEventListener('error', (event) => {
    event.preventDefault();
    onUncaught(event.error);
  });
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    runTask(
      () =>
        process.emit('unhandledRejection', event.reason, event.promise) ||
        onUncaught(event.reason, 'unhandledRejection'),
    );
  });
  loopEvents.error = onUncaught;
  loopEvents.empty = flush;
  setSurroundings(surroundings);
  Object.assign(process, { getBuiltinModule: (name: string) => builtins[builtinId(name)?.slice(5) ?? ''] });
  installStacks();
  installGlobals();
  return { import: (specifier: string) => importFrom(specifier, `${place.cwd}/_`), resolve };
}

/** Runs a program until it exits or has nothing left to do. `program` returns a promise if it awaits at the top level. */
export function runProgram(surroundings: Surroundings, program: () => Promise<unknown> | undefined): void {
  startNode(surroundings);
  let [isExiting, wasWarned] = [false, false];
  ending.exit = (code) => {
    let final = code;
    try {
      if (!isExiting) {
        isExiting = true;
        process.emit('exit', code);
        final = Number(process.exitCode ?? code);
      }
      systemCall('write', [], flush);
    } catch (error) {
      host.post.output(2, `${describeError(error)}\n`);
      final ||= 1;
    }
    if (final) recordUndecided(isInstalled(main.id ?? ''));
    return host.call.exit(final);
  };
  loopEvents.empty = () => {
    if (supervisor.resume?.()) return;
    // Node would wait for ever. A server that tests have left open is no obstacle to them.
    const served = supervisor.resume ? undefined : heldPlace();
    if (served !== undefined) return onUncaught(refusal(`Serving on ${served}`, 'no other program can connect to it'));
    if (!wasWarned && process.listenerCount('beforeExit')) {
      runTask(() => process.emit('beforeExit', Number(process.exitCode ?? 0)));
      wasWarned = isIdle();
      return;
    }
    if (supervisor.isLoading && process.exitCode === undefined) {
      host.post.output(2, 'Warning: Detected unsettled top-level await\n');
      process.exitCode = 13;
    }
    ending.exit?.(Number(process.exitCode ?? 0));
  };
  runTask(() => {
    const pending = program();
    supervisor.isLoading = Boolean(pending);
    pending
      ?.finally(() => {
        supervisor.isLoading = false;
      })
      .catch(onUncaught);
  });
}
