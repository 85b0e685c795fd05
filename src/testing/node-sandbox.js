// Importing this lets unit tests open sandboxes: the real relay and guests, on threads of Node. It isolates nothing.
import { Worker } from 'node:worker_threads';
import { vi } from 'vitest';
import { provideFrames } from '../runtimes/sandbox/frames';
import { bootScript, relay } from '../runtimes/sandbox/relay';

// Node has no web workers, so the patterns that pick test files run on the test's own thread.
vi.mock('../../src/runtimes/search/paths', () => ({
  pathsMatching: async (paths, expressions) =>
    new Set(paths.filter((path) => expressions.some((one) => one.test(path)))),
}));

/** Gives the thread the events of a web worker. */
const AS_WEB_WORKER = `
  const events = new EventTarget();
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) globalThis[name] = events[name].bind(events);
  const fire = (type, fields) => events.dispatchEvent(Object.assign(new Event(type), fields));
  globalThis.self = globalThis;
  globalThis.reportError = (error) => fire('error', { error });
  process.on('uncaughtException', reportError);
  process.on('unhandledRejection', (reason, promise) => fire('unhandledrejection', { reason, promise }));
  require('node:worker_threads').parentPort.on('message', (data) => fire('message', { data }));
  for (const name of ['require', 'module', 'exports', '__dirname', '__filename']) delete globalThis[name];
  const address = (code) => 'data:text/javascript;base64,' + btoa(unescape(encodeURIComponent(code + '\\n//# sourceURL=blob:guest')));`;

provideFrames(async () => {
  const { port1, port2 } = new MessageChannel();
  relay(port2, () => new Worker(AS_WEB_WORKER + bootScript('address(code)'), { eval: true, execArgv: [] }));
  return port1;
});
