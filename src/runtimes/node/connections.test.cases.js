// Programs with servers and children, on which this runtime must agree with real Node.

const serving = (handler, client) => `
  const http = require('http');
  const server = http.createServer(${handler}).listen(0, '127.0.0.1', async () => {
    const url = 'http://127.0.0.1:' + server.address().port;
    ${client}
    server.close();
  });`;

export const CONNECTIONS = {
  'a request and its response carry headers, a status and bodies': serving(
    `async (req, res) => {
      console.log(req.method, req.url, req.headers['x-a'], req.headers['transfer-encoding'], await require('stream/consumers').text(req));
      res.setHeader('Set-Cookie', ['a=1', 'b=2']);
      if (req.url === '/empty') return res.writeHead(204).end('dropped');
      if (req.url === '/whole') return res.end('é');
      res.writeHead(418, { 'X-B': 1 }).write('one ');
      try { res.setHeader('late', 1); } catch (e) { console.log(e.code); }
      res.end(Buffer.from('two'));
    }`,
    `for (const [method, path] of [['POST', '/parts?q'], ['PUT', '/whole'], ['PUT', '/empty'], ['HEAD', '/whole']]) {
      const req = http.request(url + path, { method, headers: { 'X-A': ['1', '2'] } });
      if (method === 'POST') req.write('sent ');
      const [res] = await require('events').once(req.end(method === 'HEAD' ? undefined : 'body'), 'response');
      const { date, connection, 'keep-alive': _, ...headers } = res.headers;
      console.log(res.statusCode, res.statusMessage, headers, await require('stream/consumers').text(res));
    }`,
  ),
  'fetch follows redirects, sends cookies and unpacks gzip': serving(
    `(req, res) => {
      if (req.url === '/old') return res.writeHead(303, { location: '/new' }).end();
      res.writeHead(200, { 'content-encoding': 'gzip', 'set-cookie': 'a=1' });
      res.end(require('zlib').gzipSync(JSON.stringify([req.method, req.headers.cookie])));
    }`,
    `const res = await fetch(url + '/old', { method: 'POST', body: 'a', headers: { cookie: 'b=2' } });
    console.log(res.ok, res.redirected, res.url.endsWith('/new'), res.headers.getSetCookie(), await res.json());`,
  ),
  'a connection that breaks, or is given up, is an error on one side and a close on the other': serving(
    `(req, res) => (req.url === '/break' ? req.socket.destroy() : server.emit('asked', res))`,
    `const { once } = require('events');
    console.log((await once(http.get(url + '/break'), 'error'))[0].code);
    const stop = new AbortController();
    const fetched = fetch(url, { signal: stop.signal }).catch((e) => e.name);
    const closed = once((await once(server, 'asked'))[0], 'close');
    stop.abort();
    console.log(await fetched, await closed);
    server.closeAllConnections();`,
  ),
  'sockets carry bytes both ways, and a port is taken until it is closed': `
    const net = require('net');
    const server = net.createServer((socket) => socket.pipe(socket)).listen(0, () => {
      const { port } = server.address();
      net.createServer().listen(port).on('error', (taken) => {
        const client = net.connect(port, '127.0.0.1').setEncoding('utf8').on('data', console.log).end(taken.code);
        client.on('close', () => server.close(() => net.connect(port, '127.0.0.1').on('error', (e) => console.log(e.code))));
      });
    });`,
  'a response can be extended in the old way': `
    const http = require('http');
    function Mine(req) { http.ServerResponse.call(this, req); }
    require('util').inherits(Mine, http.ServerResponse);
    const res = new Mine({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1, headers: {} });
    console.log(res.setHeader('A', 'b').writeHead(201).headersSent, res.getHeaders(), res.statusMessage);`,
  'children run to their end': {
    'upper.js': "console.log(require('fs').readFileSync(0, 'utf8').toUpperCase(), process.env.A); process.exit(3);",
    'main.js': `
      const cp = require('child_process');
      const { status, stdout } = cp.spawnSync(process.execPath, ['upper.js'], { input: 'é', env: { A: 'a b' }, encoding: 'utf8' });
      console.log(status, stdout, cp.execSync('echo made > made.txt; cat made.txt'));
      try { cp.execFileSync('cat', ['no; such'], { stdio: 'pipe' }); } catch (e) { console.log(e.status, e.stderr.length > 0); }
      console.log(cp.spawnSync('no-such-program').error.code, cp.spawnSync('sleep', ['60'], { timeout: 50 }).error.code);`,
  },
  'children run beside their parent, and can be killed': {
    'forever.js': "console.log('ready'); setInterval(() => {}, 1000);",
    'main.js': `
      const cp = require('child_process');
      const { once } = require('events');
      (async () => {
        console.log(await require('util').promisify(cp.exec)('echo a; echo b >&2'));
        console.log(await require('util').promisify(cp.execFile)('false').catch((e) => e.code));
        const sort = cp.spawn('sort', { stdio: ['pipe', 'inherit', 'inherit'] });
        sort.stdin.end('b\\na\\n');
        console.log(await once(sort, 'close'));
        const child = cp.spawn(process.execPath, ['forever.js']);
        console.log(String(await once(child.stdout, 'data')), child.kill(), await once(child, 'exit'));
      })();`,
  },
};
