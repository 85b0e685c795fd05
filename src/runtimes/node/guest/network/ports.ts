// Who listens where. The ports are this program's own, and mean nothing outside it.
import { type AnyFunction, isObject } from '../errors';
import { refusal } from '../refusals';
import type { Socket } from './socket';

export const NO_NETWORK = 'a program can reach only the servers that it has started itself';

/** A port, or else the path of a local socket. */
export type Endpoint = { port?: number; host?: string; path?: string };

export interface Listener {
  host?: string;
  allowHalfOpen: boolean;
  /** Whether it would keep a real process alive. */
  isHeld: boolean;
  accept(socket: Socket): void;
}

/** By port or path. A place that has been closed stays, with no listener. */
export const listeners = new Map<number | string | undefined, Listener | undefined>();

let lastPort = 40_000;

export function newPort(): number {
  do lastPort = lastPort < 65_535 ? lastPort + 1 : 40_000;
  while (listeners.get(lastPort));
  return lastPort;
}

export const isLocal = (host = 'localhost'): boolean =>
  /^(|(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127\.0\.0\.1)$/i.test(host);

/** The address at which a local host is reached. */
export const addressOf = (host = ''): string =>
  /^::1?$/.test(host) ? '::1' : host.startsWith('127.') ? host : '127.0.0.1';

/** Reads the arguments of `listen` and `connect`: options, or a path, or a port and a host; then a callback. */
export function endpointOf(given: unknown[]): { endpoint: Endpoint; callback?: AnyFunction } {
  const callback = given.find((one) => typeof one === 'function') as AnyFunction | undefined;
  const [first, second] = given.filter((one) => one !== callback);
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const spelled = isPath ? { path: first } : { port: first, host: second };
  const { port, host, path } = isObject(first) ? first : (spelled as Record<string, unknown>);
  if (path && !port) return { endpoint: { path: String(path) }, callback };
  return { endpoint: { port: Number(port ?? 0), host: typeof host === 'string' ? host : undefined }, callback };
}

/** A place where this program never listened may well be open on the person's machine, so that is a refusal. */
export function findListener({ port, host, path }: Endpoint): Listener | Error {
  const name = path ?? `${host ?? 'localhost'}:${port}`;
  if (!isLocal(host)) return refusal(`Connecting to ${name}`, NO_NETWORK, 'ENETUNREACH');
  if (!listeners.has(path ?? port)) return refusal(`Connecting to ${name}`, NO_NETWORK, 'ECONNREFUSED');
  const address = path ?? addressOf(host);
  const fields = { errno: -111, code: 'ECONNREFUSED', syscall: 'connect', address, port };
  const message = `connect ECONNREFUSED ${path ?? `${address}:${port}`}`;
  return listeners.get(path ?? port) ?? Object.assign(new Error(message), fields);
}

/** Where a server is waiting for a client, if one is. */
export const heldPlace = (): number | string | undefined => [...listeners].find(([, one]) => one?.isHeld)?.[0];
