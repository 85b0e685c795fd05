// A small process between the runner and one command. Outside bubblewrap it ends the command's processes when the
// runner lets go or dies. Inside, it is the way to and from the ports of the command's own network.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import spawn from 'cross-spawn';
import type { Command, FromKeeper, ToKeeper } from './keeper-messages';

const WATCH_INTERVAL_MS = 150;
const LISTENING = /^\s*\d+: \w+:(\w{4}) \w+:\w{4} 0A /gm;

const offered = new Map<number, net.Server>();

const tell = (message: FromKeeper, socket?: net.Socket) => process.send?.(message, socket, {}, () => {});

process.on('message', (message: ToKeeper) => {
  if (message.type === 'run') run(message.command, message.isEnclosed);
  else if (message.type === 'watch') watchPorts();
  else if (message.type === 'offer') offer(message.ports);
  else connect(message.port, message.id);
});

function run({ argv: [program = '', ...args], cwd, env }: Command, isEnclosed: boolean): void {
  const child = spawn(program, args, { cwd, env, stdio: 'inherit', detached: process.platform !== 'win32' });
  const end = (code: number) => {
    if (!isEnclosed && child.pid) endTree(child.pid);
    process.exit(code);
  };
  child.on('error', (error: NodeJS.ErrnoException) => {
    fs.writeSync(2, `${program}: ${error.code === 'ENOENT' ? 'command not found' : error.message}\n`);
    end(127);
  });
  child.on('exit', (code, signal) => end(code ?? 128 + (signal ? os.constants.signals[signal] : 0)));
  process.on('disconnect', () => end(137));
}

/** Its group, and every group that one of its descendants has started. A daemon that has left both is out of reach. */
function endTree(root: number): void {
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', `${root}`, '/t', '/f']);
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const groups = new Set([root]);
  for (const group of groups) {
    const members = new Set(rows.filter((row) => row[2] === group).map(([pid]) => pid));
    for (const [, parent, own] of rows) if (own && members.has(parent)) groups.add(own);
  }
  for (const group of groups) {
    try {
      process.kill(-group, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

function watchPorts(): void {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter((table) => fs.existsSync(table));
  let known = '';
  setInterval(() => {
    const rows = tables.flatMap((table) => [...fs.readFileSync(table, 'utf8').matchAll(LISTENING)]);
    const all = new Set(rows.map(([, port = '']) => Number.parseInt(port, 16)));
    const ports = [...all].filter((port) => !offered.has(port)).sort();
    if (ports.join() !== known) tell({ type: 'listening', ports });
    known = ports.join();
  }, WATCH_INTERVAL_MS);
}

function offer(ports: number[]): void {
  for (const [port, server] of offered) {
    if (ports.includes(port)) continue;
    server.close();
    offered.delete(port);
  }
  for (const port of ports.filter((one) => !offered.has(one))) {
    const server = net.createServer({ pauseOnConnect: true }, (socket) => tell({ type: 'accepted', port }, socket));
    offered.set(port, server);
    server.on('error', () => offered.delete(port)).listen(port, '127.0.0.1');
  }
}

/** A server that listens on "localhost" may have taken either address. */
function connect(port: number, id: number, [host, ...others]: string[] = ['127.0.0.1', '::1']): void {
  if (!host) return void tell({ type: 'connected', id });
  const socket = net.connect(port, host).pause();
  socket.once('connect', () => tell({ type: 'connected', id }, socket));
  socket.once('error', () => connect(port, id, others));
}
