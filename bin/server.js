// Serves the built app on loopback.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { pipeline } from 'node:stream';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.wasm': 'application/wasm',
  '.webmanifest': 'application/manifest+json',
};

/** The file under `root` that a request names, or undefined. */
function fileFor(root, url) {
  try {
    const name = decodeURIComponent(new URL(url, 'http://localhost').pathname).replace(/\/$/, '/index.html');
    const file = path.join(root, name);
    return file.startsWith(path.join(root, path.sep)) && fs.statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

export function serveFiles(root, request, response, headers = {}) {
  const file = fileFor(root, request.url);
  if (!file) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache', ...headers });
  pipeline(fs.createReadStream(file), response, () => {});
}

/** Port 0 takes any free one. */
export async function listen(handler, port = 0) {
  const server = http.createServer(handler);
  await new Promise((resolve, reject) => server.once('error', reject).listen(port, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { port: server.address().port, close, server };
}
