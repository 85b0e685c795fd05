// Real git, as the judge of what Lathe does to a repository, and as the server of its remotes.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listen } from '../../bin/server.js';
import { put } from './disk.js';

const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));

/** No configuration but the repository's own, with paths and hints as Lathe prints them. */
export const GIT_ENV = {
  ...Object.fromEntries(inherited),
  LC_ALL: 'C',
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_SYSTEM: os.devNull,
  GIT_CONFIG_PARAMETERS: "'core.quotepath=false' 'advice.statusHints=false' 'gc.auto=0'",
  GIT_OPTIONAL_LOCKS: '0',
};

export const git = (dir, ...args) =>
  execFileSync('git', args, { cwd: dir, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });

/** Writes `files`, and commits everything. */
export function commit(dir, message, files = {}) {
  put(dir, files);
  git(dir, 'add', '-A');
  git(dir, 'commit', '--allow-empty', '-qm', message);
}

export function setAuthor(dir) {
  fs.appendFileSync(path.join(dir, '.git/config'), '[user]\n\tname = Ada\n\temail = ada@example.com\n');
}

/** Makes `dir` a repository on main, with a first commit if `files` are given. */
export function init(dir, files) {
  git(dir, 'init', '-q', '--template=', '-b', 'main');
  setAuthor(dir);
  if (files) commit(dir, 'First commit', files);
  return dir;
}

/**
 * Serves a bare copy of `dir` with `git http-backend` and makes it the origin. `other` is someone else's clone.
 * Set `token` to demand it as the password.
 */
export async function serveOrigin(dir, { cors = true } = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-origin-'));
  const origin = { bare: path.join(root, 'shop.git'), other: path.join(root, 'other'), token: undefined, requests: [] };
  git(root, 'clone', '-q', '--bare', '--template=', dir, origin.bare);
  git(root, 'clone', '-q', '--template=', origin.bare, origin.other);
  setAuthor(origin.other);
  const server = await listen((request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, 'http://localhost');
    origin.requests.push({ method, url: request.url, headers });
    if (cors)
      response
        .setHeader('access-control-allow-origin', '*')
        .setHeader('access-control-allow-headers', 'authorization, content-type');
    if (method === 'OPTIONS') return response.writeHead(204).end();
    if (url.pathname.startsWith('/old.git/'))
      return response.writeHead(301, { location: request.url.replace('old', 'shop') }).end();
    const password = atob(headers.authorization?.slice('Basic '.length) ?? '').split(':')[1];
    if (origin.token && password !== origin.token)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const env = {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'ada',
      REQUEST_METHOD: method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: headers['content-type'] ?? '',
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin).on('error', () => {});
    backend.stdout.toArray().then((chunks) => {
      const answer = Buffer.concat(chunks);
      const end = answer.indexOf('\r\n\r\n');
      const { Status = '200', ...fields } = Object.fromEntries(
        `${answer.subarray(0, end)}`.split('\r\n').map((line) => line.split(': ')),
      );
      response.writeHead(Number.parseInt(Status, 10), fields).end(answer.subarray(end + 4));
    });
  });
  origin.host = `127.0.0.1:${server.port}`;
  origin.url = `http://${origin.host}/shop.git`;
  git(dir, 'remote', 'add', 'origin', origin.bare);
  git(dir, 'fetch', '-q');
  git(dir, 'branch', '-q', '-u', 'origin/main');
  git(dir, 'remote', 'set-url', 'origin', origin.url);
  return Object.assign(origin, {
    /** Someone else commits and pushes. */
    gets(message, files) {
      git(origin.other, 'pull', '-q', '--ff-only');
      commit(origin.other, message, files);
      git(origin.other, 'push', '-q');
    },
    close() {
      server.close();
      fs.rmSync(root, { recursive: true, force: true });
    },
  });
}
