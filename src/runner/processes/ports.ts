// The ports of one mirror's background commands. Each confined command has a network of its own, so connections are
// carried there: from the browser, and from the mirror's other commands.
import type { ChildProcess } from 'node:child_process';
import net from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { OpenPort } from '../../core/runner';
import type { FromKeeper, ToKeeper } from './keeper-messages';

const MOST_PORTS = 16;

/** A command must not pass for Lathe, whose stored chats its pages could read, or for a model server that Lathe finds. */
const RESERVED = [1234, 5284, 11434];

const port = z.int().min(1).max(65_535);

/** A keeper is confined with its command, and trusted no more than that. */
const fromKeeper: z.ZodType<FromKeeper> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('listening'), ports: z.array(port) }),
  z.object({ type: z.literal('connected'), id: z.number() }),
  z.object({ type: z.literal('accepted'), port }),
]);

type Opened = { owner: ChildProcess; server: net.Server; url: Promise<string> };

const tell = (keeper: ChildProcess, message: ToKeeper) => keeper.send(message, () => {});

export class Ports {
  readonly #keepers = new Set<ChildProcess>();
  readonly #opened = new Map<number, Opened>();
  readonly #waiting = new Map<number, { owner: ChildProcess; client: net.Socket }>();
  #lastId = 0;

  /** Offers a command the others' ports until it ends. With `onOpen`, its own are opened too. */
  join(keeper: ChildProcess, onOpen?: (ports: OpenPort[]) => void): void {
    this.#keepers.add(keeper);
    keeper.on('message', (data, handle) => {
      const message = fromKeeper.safeParse(data).data;
      const socket = handle instanceof net.Socket ? handle.on('error', () => {}) : undefined;
      if (message?.type === 'listening' && onOpen) void this.#setPorts(keeper, message.ports).then(onOpen);
      if (message?.type === 'accepted' && socket) this.#carry(socket, message.port);
      if (message?.type === 'connected') this.#splice(message.id, socket);
    });
    keeper.once('exit', () => {
      this.#keepers.delete(keeper);
      for (const [id, { owner }] of this.#waiting) if (owner === keeper) this.#splice(id);
      void this.#setPorts(keeper, []);
    });
    if (onOpen) tell(keeper, { type: 'watch' });
    this.#offer(keeper);
  }

  async #setPorts(owner: ChildProcess, ports: number[]): Promise<OpenPort[]> {
    for (const [port, opened] of this.#opened) {
      if (opened.owner !== owner || ports.includes(port)) continue;
      void opened.url.then(() => opened.server.close());
      this.#opened.delete(port);
    }
    for (const port of ports.slice(0, MOST_PORTS).filter((one) => !this.#opened.has(one))) {
      const server = net.createServer({ allowHalfOpen: true }, (client) => this.#carry(client, port));
      this.#opened.set(port, { owner, server, url: listenLike(server, port) });
    }
    for (const keeper of this.#keepers) this.#offer(keeper);
    const own = [...this.#opened].filter(([, opened]) => opened.owner === owner);
    return Promise.all(own.map(async ([port, { url }]) => ({ port, url: await url })));
  }

  #offer(keeper: ChildProcess): void {
    const others = [...this.#opened].filter(([, { owner }]) => owner !== keeper);
    tell(keeper, { type: 'offer', ports: others.map(([port]) => port) });
  }

  #carry(client: net.Socket, port: number): void {
    const owner = this.#opened.get(port)?.owner;
    client.on('error', () => {});
    if (!owner) return void client.destroy();
    this.#waiting.set(++this.#lastId, { owner, client });
    tell(owner, { type: 'connect', port, id: this.#lastId });
  }

  #splice(id: number, inside?: net.Socket): void {
    const client = this.#waiting.get(id)?.client;
    this.#waiting.delete(id);
    if (!client || client.destroyed || !inside) return void [client, inside].map((socket) => socket?.destroy());
    for (const [from, to] of [
      [client, inside],
      [inside, client],
    ] as const) {
      from.allowHalfOpen = true;
      from.pipe(to);
      from.once('close', () => to.destroySoon());
    }
  }
}

/** On the same port where that is free and harmless, and otherwise on any. Resolves to its address. */
function listenLike(server: net.Server, port: number): Promise<string> {
  return new Promise((resolve) => {
    server.once('listening', () => resolve(`http://localhost:${(server.address() as net.AddressInfo).port}/`));
    server.once('error', () => server.on('error', () => {}).listen(0, '127.0.0.1'));
    server.listen(port < 1024 || RESERVED.includes(port) ? 0 : port, '127.0.0.1');
  });
}

/** Where a command is on the machine's own network, its ports are known only from the addresses that it prints. */
export function announcedPorts(onOpen: (ports: OpenPort[]) => void): (output: Uint8Array) => void {
  const ports = new Set<number>();
  return (output) => {
    const known = ports.size;
    const text = stripVTControlCharacters(Buffer.from(output).toString());
    for (const [, port] of text.matchAll(/http:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})/g)) {
      if (ports.size < MOST_PORTS) ports.add(Number(port));
    }
    if (ports.size > known) onOpen([...ports].map((port) => ({ port, url: `http://localhost:${port}/` })));
  };
}
