// A web site or a search service on loopback that records what reaches it.
import { text } from 'node:stream/consumers';
import { listen } from '../../bin/server.js';

/** `answer` gets `{ method, url, headers, body }` and the response. Pages may read it unless `cors` is false. */
export async function serveHost(answer, { cors = true } = {}) {
  const hits = [];
  const server = await listen(async (request, response) => {
    if (cors) {
      response.setHeader('access-control-allow-origin', '*');
      response.setHeader('access-control-allow-headers', 'authorization, *');
    }
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    const { method, headers } = request;
    const hit = { method, headers, url: new URL(request.url, `http://${headers.host}`), body: await text(request) };
    hits.push(hit);
    answer(hit, response);
  });
  return { ...server, hits, host: `127.0.0.1:${server.port}`, url: `http://127.0.0.1:${server.port}` };
}

export const sendJson = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

export const sendHtml = (response, html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);

export const sendRedirect = (response, location) => response.writeHead(302, { location }).end();
