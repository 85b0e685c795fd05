#!/usr/bin/env node
// The `lathe` command: serves the built app on loopback and opens it.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { listen, serveFiles } from './server.js';

const USUAL_PORT = 5284;
const ROOT = path.join(import.meta.dirname, '..');
const DIST = path.join(ROOT, 'dist');

const HELP = `Usage: lathe [options]

Serves Lathe, a coding agent in a browser tab, on this machine only.

  --port N            The port (default ${USUAL_PORT}). The browser keeps chats and history for each port.
  --no-open           Print the address without opening a browser.
  --native FOLDER     Run this machine's own programs for FOLDER, confined, in a mirror of it. May be repeated.
  --native-read DIR   Let those programs read DIR too, such as a toolchain or a neighbouring package. May be repeated.
  --git-relay HOSTS   Relay git's requests to these hosts, as in github.com,gitlab.com.
  --version           Print the version.
  --help              Print this text.`;

// The service worker adds the first two as well; with them from here, the first visit needs no reload.
const HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'credentialless',
  'content-security-policy': "frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
};

function quit(message, code) {
  (code ? console.error : console.log)(message);
  process.exit(code);
}

function readOptions() {
  const [text, texts, flag] = [{ type: 'string' }, { type: 'string', multiple: true }, { type: 'boolean' }];
  try {
    return parseArgs({
      options: {
        port: text,
        native: texts,
        'native-read': texts,
        'git-relay': text,
        'no-open': flag,
        version: flag,
        help: { ...flag, short: 'h' },
      },
    }).values;
  } catch (error) {
    quit(`${error.message}\n\n${HELP}`, 2);
  }
}

function openBrowser(address) {
  const [program, ...args] = { darwin: ['open'], win32: ['cmd', '/c', 'start', ''] }[process.platform] ?? ['xdg-open'];
  // Where there is no desktop, the printed address is enough.
  spawn(program, [...args, address], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

async function startRunner(origin, { native, 'native-read': readable = [] }) {
  // `npm start` runs in the package's folder, wherever it was typed.
  const typedIn = process.env.npm_lifecycle_event === 'start' ? process.env.INIT_CWD : '.';
  const absolute = (folders) => folders.map((folder) => path.resolve(typedIn, folder));
  const runner = await import('../dist/runner/runner.mjs');
  return runner
    .startRunner({ origin, folders: absolute(native), readable: absolute(readable) })
    .catch((error) => quit(`The runner cannot start: ${error.message}`, 2));
}

function describe({ folders, confinement }) {
  const how =
    confinement.kind === 'none'
      ? `Commands are NOT confined, because ${confinement.why}. Lathe will ask before each one.`
      : `Commands are confined by ${confinement.kind}.`;
  return `The runner serves ${folders.join(', ')}. ${how}\nKeep that address to yourself: whoever has it can run programs as you.`;
}

const options = readOptions();
if (options.help) quit(HELP, 0);
if (options.version) quit(JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8')).version, 0);

const { port = String(USUAL_PORT) } = options;
if (!/^\d{1,5}$/.test(port) || port < 1 || port > 65_535)
  quit(`--port takes a number from 1 to 65535, not "${port}".`, 2);
if (options['native-read'] && !options.native) quit('--native-read needs --native FOLDER.', 2);
if (!fs.existsSync(path.join(DIST, 'index.html'))) quit(`There is no build in ${DIST}. Run "npm start" in ${ROOT}.`, 1);

const origin = `http://localhost:${Number(port)}`;
const hosts = options['git-relay']?.split(',').map((host) => host.trim());
const relay = hosts && (await import('./relay.js')).gitRelay({ hosts, origin });

const { server } = await listen(
  (request, response) => relay?.(request, response) || serveFiles(DIST, request, response, HEADERS),
  Number(port),
).catch((error) => {
  if (error.code !== 'EADDRINUSE')
    quit(`Port ${port} cannot be used (${error.message}). Choose another with --port.`, 1);
  quit(
    `Port ${port} is in use. If Lathe is already running, open ${origin}/.
Otherwise stop the program that has the port, or choose another with --port.
The browser keeps storage for each port, so on another one your chats and history will not be there.`,
    1,
  );
});

const runner = options.native && (await startRunner(origin, options));
if (runner) server.on('upgrade', runner.onUpgrade);

const address = runner?.address ?? `${origin}/`;
console.log(`Lathe is at ${address} (open it in Chrome or Edge; Ctrl+C stops the server)`);
if (runner) console.log(describe(runner));
if (!options['no-open'] && process.stdout.isTTY) openBrowser(address);
