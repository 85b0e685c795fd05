// Makes a web worker's global scope look like Node's.
import { inspect } from 'node-inspect-extracted';
import { Buffer } from './builtins/buffer';
import { console } from './builtins/console';
import { process } from './builtins/process';
import { setTimeout, timers } from './builtins/timers';
import type { AnyFunction } from './errors';
import { holding } from './loop';
import { fetch } from './network/fetch';
import { refuse } from './refusals';

/** Packages take these for signs of a browser. The frame's policy is what shuts them off; this only hides them. */
const WEB_ONLY = `self location importScripts postMessage close name onmessage onerror origin indexedDB caches Worker
  XMLHttpRequest WorkerGlobalScope DedicatedWorkerGlobalScope
  requestAnimationFrame cancelAnimationFrame reportError FileReader scheduler fonts`.split(/\s+/);

export function setGlobals(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

/** The browser does this work by itself, so the loop must be told to wait for it. */
function holdDuring(owner: object | undefined, names: string): void {
  for (const name of names.split(' ')) {
    const original: AnyFunction | undefined = owner && Reflect.get(owner, name);
    if (!owner || !original) continue;
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      return holding(original.apply(this, args) as Promise<unknown>);
    });
  }
}

export function installGlobals(): void {
  for (let owner: object | null = globalThis; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of WEB_ONLY) Reflect.deleteProperty(owner, name);
  }
  setGlobals({
    ...{ ...timers, global: globalThis, process, console, Buffer, fetch },
    WebSocket: function WebSocket() {
      refuse('WebSocket', 'only the ws package reaches a server of this program');
    },
    navigator: { userAgent: 'Node.js/22', platform: 'linux', language: 'en-US', hardwareConcurrency: 1 },
  });
  holdDuring(WebAssembly, 'compile instantiate');
  holdDuring(Blob.prototype, 'text arrayBuffer bytes');
  Blob.prototype.stream = function stream() {
    const bytes = this.arrayBuffer().then((buffer) => new Uint8Array(buffer));
    return new ReadableStream({
      async start(controller) {
        if ((await bytes).length) controller.enqueue(await bytes);
        controller.close();
      },
    });
  };
  for (const Body of [Request, Response]) holdDuring(Body.prototype, 'text json arrayBuffer bytes blob formData');
  holdDuring(crypto.subtle, 'digest sign verify encrypt decrypt generateKey importKey exportKey deriveKey deriveBits');
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    setTimeout(() => controller.abort(reason), delay).unref();
    return controller.signal;
  };
  Reflect.set(URL.prototype, inspect.custom, function (this: URL, _depth: number, options: object) {
    const parts = 'href origin protocol username password host hostname port pathname search searchParams hash'.split(
      ' ',
    );
    return `URL ${inspect(Object.fromEntries(parts.map((part) => [part, Reflect.get(this, part)])), options)}`;
  });
  Reflect.set(URLSearchParams.prototype, inspect.custom, function (this: URLSearchParams) {
    const pairs = [...this].map(([key, value]) => ` ${inspect(key)} => ${inspect(value)}`);
    return `URLSearchParams {${pairs.join(',')}${pairs.length ? ' ' : ''}}`;
  });
}
