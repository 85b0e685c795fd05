// Serves an MCP server of the official SDK over Streamable HTTP on loopback.
import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { listen } from '../../bin/server.js';

/**
 * `create` gives `{ server, cleanup? }` for each session. With `token`, a request needs it as its bearer.
 * `stop()` and `start()` act as a restart does: streams break, and sessions are forgotten.
 */
export async function serveMcp(create, { token } = {}) {
  const sessions = new Map();
  const responses = new Set();
  const messages = [];
  let running = true;

  async function open() {
    const { server, cleanup } = create();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, { transport, server, cleanup }),
    });
    await server.connect(transport);
    return transport;
  }

  const http = await listen(async (request, response) => {
    if (!running) return request.socket.destroy();
    for (const name of ['allow-origin', 'allow-methods', 'expose-headers'])
      response.setHeader(`access-control-${name}`, '*');
    response.setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const id = request.headers['mcp-session-id'];
    if (request.url.split('?')[0] !== '/mcp' || (id && !sessions.has(id))) return response.writeHead(404).end();
    const body = request.method === 'POST' ? await json(request) : undefined;
    if (body) messages.push(body);
    responses.add(response);
    response.on('close', () => responses.delete(response));
    await (sessions.get(id)?.transport ?? (await open())).handleRequest(request, response, body);
  });

  const forget = () => {
    for (const [id, { cleanup }] of sessions) cleanup?.(id);
    sessions.clear();
  };
  const stop = () => {
    running = false;
    for (const response of responses) response.destroy();
    forget();
  };
  return {
    url: `http://127.0.0.1:${http.port}/mcp`,
    sent: (method) => messages.filter((message) => message.method === method),
    servers: () => [...sessions.values()].map(({ server }) => server),
    isListenedTo: () => [...responses].some(({ req }) => req.method === 'GET'),
    forget,
    stop,
    start() {
      running = true;
    },
    close() {
      stop();
      http.close();
    },
  };
}
