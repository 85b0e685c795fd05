// An MCP server of the official SDK that speaks only revision 2026-07-28, and a strict sign-in service to put before it.
import { createHash, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { listen } from '../../bin/server.js';

/** `tools` maps each name to a function of the SDK's context, which gives the result's text. */
export function shopServer(tools, capabilities = { tools: { listChanged: true } }) {
  const server = new McpServer({ name: 'shop', version: '3' }, { capabilities });
  for (const [name, run] of Object.entries(tools)) {
    server.registerTool(name, {}, async (context) => ({ content: [{ type: 'text', text: await run(context) }] }));
  }
  return server;
}

function listenWithCors(handle) {
  return listen(async (request, response) => {
    for (const name of ['allow-origin', 'allow-methods', 'expose-headers'])
      response.setHeader(`access-control-${name}`, '*');
    response.setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    const { method, headers } = request;
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const body = method === 'POST' ? await text(request) : undefined;
    const answer = await handle(
      new Request(`http://${headers.host}${request.url}`, { method, headers, body, signal: gone.signal }),
      response,
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    await pipeline(answer.body ? Readable.fromWeb(answer.body) : [], response).catch(() => {});
  });
}

/** With a `signIn` service, a request needs one of its tokens. `breakStreams` ends every answer that is under way. */
export async function serveStateless(tools, { capabilities, signIn } = {}) {
  const handler = createMcpHandler(() => shopServer(tools, capabilities), { legacy: 'reject' });
  const responses = new Set();
  const http = await listenWithCors((request, response) => {
    responses.add(response);
    if (request.url.endsWith('/about')) return Response.json({ resource: url, authorization_servers: [signIn.url] });
    if (!signIn || signIn.accepts(request.headers.get('authorization'))) return handler.fetch(request);
    const challenge = `Bearer resource_metadata="${new URL('/about', url)}", scope="orders"`;
    return new Response(null, { status: 401, headers: { 'www-authenticate': challenge } });
  });
  const url = `http://127.0.0.1:${http.port}/mcp`;
  const breakStreams = () => {
    for (const response of responses) response.destroy();
  };
  return { url, notify: handler.notify, breakStreams, close: http.close };
}

/** It demands PKCE, and takes each code and refresh token once. `hits` has the headers of every request. */
export async function serveSignIn() {
  const [codes, access, refresh] = [new Map(), new Set(), new Set()];
  const hits = [];
  const issue = (known) => [...known.add(randomUUID())].at(-1);
  const routes = {
    '/.well-known/oauth-authorization-server': () =>
      Response.json({
        issuer: url,
        authorization_endpoint: service.page,
        token_endpoint: `${url}/token`,
        registration_endpoint: `${url}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      }),
    '/register': async (request) => Response.json({ ...(await request.json()), client_id: 'lathe-1' }),
    '/authorize'(request) {
      const asked = Object.fromEntries(new URL(request.url).searchParams);
      const code = randomUUID();
      codes.set(code, asked.code_challenge);
      return Response.redirect(`${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`);
    },
    async '/token'(request) {
      const { code, code_verifier = '', refresh_token } = Object.fromEntries(new URLSearchParams(await request.text()));
      const proof = createHash('sha256').update(code_verifier).digest('base64url');
      const isGood = code ? codes.get(code) === proof && codes.delete(code) : refresh.delete(refresh_token);
      if (!isGood) return Response.json({ error: 'invalid_grant' }, { status: 400 });
      return Response.json({ token_type: 'Bearer', access_token: issue(access), refresh_token: issue(refresh) });
    },
  };
  const http = await listenWithCors((request) => {
    hits.push(Object.fromEntries(request.headers));
    return routes[new URL(request.url).pathname]?.(request) ?? new Response(null, { status: 404 });
  });
  const url = `http://127.0.0.1:${http.port}`;
  const accepts = (header) => access.has(header?.replace('Bearer ', ''));
  const service = { url, page: `${url}/authorize`, hits, access, refresh, accepts, close: http.close };
  return service;
}
