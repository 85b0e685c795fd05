// node:net, node:http and node:dns, which work within this program, and the modules that need a real network.
import { type AnyFunction, isObject } from '../errors';
import { complete } from '../loop';
import { refusal, refusing } from '../refusals';
import { validateHeaderName, validateHeaderValue } from './headers';
import { Agent, ClientRequest } from './http-client';
import { HttpServer, ServerResponse, STATUS_CODES } from './http-server';
import { IncomingMessage, METHODS } from './incoming';
import { OutgoingMessage } from './outgoing';
import { addressOf, isLocal, NO_NETWORK } from './ports';
import { Server } from './server';
import { Socket } from './socket';

/** Node's are plain functions, which older packages extend by `Parent.call(this)`. A class would throw at that. */
const callable = <Class extends object>(Class: Class): Class =>
  new Proxy(Class, {
    apply(_, self, args) {
      const made = Reflect.construct(Class as AnyFunction, args);
      if (!(self instanceof (Class as AnyFunction))) return made;
      return Object.defineProperties(self, Object.getOwnPropertyDescriptors(made));
    },
  });

const isIPv4 = (text: string) => /^((25[0-5]|(2[0-4]|1\d|[1-9]|)\d)(\.(?!$)|$)){4}$/.test(text);
const isIPv6 = (text: string) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
const isIP = (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

const connect = (...given: unknown[]) => new Socket(Object(given[0])).connect(...given);

const net = {
  ...{ isIP, isIPv4, isIPv6, connect, createConnection: connect, Socket: callable(Socket), Server: callable(Server) },
  createServer: (...given: unknown[]) => new Server(...given),
};

const http = {
  ...{ METHODS, STATUS_CODES, validateHeaderName, validateHeaderValue, maxHeaderSize: 16_384, ClientRequest },
  Agent: callable(Agent),
  Server: callable(HttpServer),
  IncomingMessage: callable(IncomingMessage),
  OutgoingMessage: callable(OutgoingMessage),
  ServerResponse: callable(ServerResponse),
  globalAgent: new Agent(),
  createServer: (...given: unknown[]) => new HttpServer(...given),
  request: (...given: unknown[]) => new ClientRequest(...given),
  get: (...given: unknown[]) => new ClientRequest(...given).end(),
};

/** A server can be made, as apps do when they are imported; it fails when it would listen. */
function unableToServe(module: string, why: string) {
  class Refusing extends Server {}
  Object.assign(Refusing.prototype, refusing(`${module}.Server`, why, 'listen'));
  return { Server: Refusing, createServer: () => new Refusing() };
}

async function lookUp(host: string, options?: unknown) {
  if (!isLocal(host) && !isIP(host)) throw refusal(`Looking up ${host}`, NO_NETWORK, 'ENOTFOUND');
  const address = isIP(host) ? host : addressOf(host);
  const found = { address, family: isIP(address) };
  return isObject(options) && options.all ? [found] : found;
}

function lookup(host: string, ...rest: unknown[]): void {
  const callback = rest.pop() as AnyFunction;
  lookUp(host, rest[0]).then(
    (found) => complete(() => callback(null, ...(Array.isArray(found) ? [found] : Object.values(found)))),
    (error) => complete(() => callback(error)),
  );
}

const resolvers = {
  ...refusing('dns', NO_NETWORK, 'resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse Resolver'),
  setDefaultResultOrder() {},
};
const dnsPromises = { ...resolvers, lookup: lookUp };

const NO_TLS = 'there is no network and no TLS';
const NO_HTTP2 = 'servers here speak only HTTP/1';

export const networkModules = {
  net,
  http,
  dns: { ...resolvers, lookup, promises: dnsPromises },
  'dns/promises': dnsPromises,
  dgram: refusing('dgram', 'there is no UDP', 'createSocket Socket'),
  tls: { ...unableToServe('tls', NO_TLS), ...refusing('tls', NO_TLS, 'connect TLSSocket createSecureContext') },
  https: {
    ...unableToServe('https', NO_TLS),
    ...refusing('https', NO_TLS, 'request get'),
    Agent: callable(class extends Agent {}),
    globalAgent: new Agent(),
  },
  http2: {
    ...unableToServe('http2', NO_HTTP2),
    ...refusing('http2', NO_HTTP2, 'connect createSecureServer Http2ServerRequest Http2ServerResponse'),
    constants: {},
  },
};
