// The live preview of static sites, for the model and the person, and the walls around the page.
import { listen } from '../bin/server.js';
import { serveHost } from '../src/testing/web-host.js';
import { edit, expect, shell, test } from './support/app.js';
import { startLathe } from './support/lathe.js';
import { pageIn, use, view } from './support/preview.js';

const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><rect width="7" height="7"/></svg>';

test('the model sees a site with all that it loads, follows its links and fills in its forms', async ({ person }) => {
  person.model.vision = true;
  await person.open({
    'docs/index.html': `<!doctype html><title>Seeds</title>
      <link rel="stylesheet" href="/css/site.css">
      <script type="importmap">{ "imports": { "lib/": "./js/" } }</script>
      <h1>Seeds</h1><p class="gone">Sold out</p><p style="display: flex"><b>Kale</b><i>2</i></p>
      <img src="my dot.svg" alt="Logo"><img src="lost.png" alt="Lost"><div id="late"></div>
      <a href="order.html?kind=kale">Order</a>
      <script src="js/old.js"></script>
      <script type="module">
        import { a } from 'lib/a.js';
        const { c } = await import('./js/' + 'c.js');
        document.body.append(\`modules \${a()} \${c}\`);
        missing();
      </script>`,
    'docs/css/site.css': '@import "parts/gone.css"; body { background: url("../my dot.svg") }',
    'docs/css/parts/gone.css': '@import "../site.css"; .gone { display: none }',
    'docs/my dot.svg': DOT,
    'docs/js/a.js': "import { b } from './b.js'; export const a = () => b;",
    'docs/js/b.js': "import './a.js'; export const b = 'cycle';",
    'docs/js/c.js': 'export const c = new URL(import.meta.url).pathname;',
    'docs/js/old.js': `late.innerHTML = '<img src="my dot.svg" alt="Late" onerror="console.error(1)">';
      localStorage.visits = 1 + Number(localStorage.getItem('visits'));
      const request = new XMLHttpRequest();
      request.onload = () => late.append('stock ' + request.status + ' ' + request.responseText);
      request.open('GET', 'stock.txt');
      request.send();`,
    'docs/stock.txt': '12',
    'index.html': '<meta http-equiv="Refresh" content="0; URL=docs/">',
    'docs/order.html': Buffer.from(
      `<meta charset="windows-1252"><h2>Café</h2>
      <form onsubmit="event.preventDefault(); said.value = who.value + ' ' + size.value + location.search + localStorage.visits">
        <label>Name <input id="who" required></label><select id="size" aria-label="Size"><option>S<option>L</select>
      </form><output id="said"></output>
      <button onclick="nope()">Drop</button><button onclick="location.href = './'">Drop</button><button disabled>Pay</button>`,
      'latin1',
    ),
  });
  const [first, order, unsent, , , sent, thrown, disabled, unknown, home, missing] = await person.turn([
    view('index.html'),
    use('click', 'Order'),
    use('press', 'Name', 'Enter'),
    use('type', 'Size', 'L'),
    use('type', 'name', 'Ada'),
    use('press', 'Name', 'Enter'),
    use('click', 'Drop'),
    use('click', 'Pay'),
    use('click', 'Buy'),
    use('click', 'Drop #2'),
    view('docs/none.html'),
  ]);
  expect(first).toBe(`Page: docs/index.html (Seeds)
Console errors:
- docs/index.html:12: ReferenceError: missing is not defined
Failed requests:
- GET /docs/lost.png: not found
Visible:
# Seeds
Kale 2
[image "Logo"] [broken image "Lost"]
[image "Late"] stock 200 12
[link "Order" to order.html?kind=kale] modules cycle /docs/js/c.js`);
  expect(order).toMatch(/^Page: docs\/order\.html\?kind=kale\n.*## Café/s);
  expect(unsent).toContain('The field "Name" is not valid');
  expect(sent).toContain('Ada L?kind=kale1');
  expect(thrown).toContain('docs/order.html:5: ReferenceError: nope');
  expect(disabled).toContain('is disabled');
  expect(unknown).toMatch(/No visible control.*Name.*Drop/);
  expect(home).toContain('# Seeds');
  expect(missing).toContain('docs/none.html does not exist');
  expect(person.sent).toContain('data:image/jpeg;base64,/9j/');
});

test('the panel follows saves and the Draft, keeps its place, and leads to the source', async ({ person }) => {
  const html = (heading) =>
    `<!doctype html>\n<div style="height: 3000px"></div>\n<h1 class="name">${heading}</h1>\n<script src="a.js"></script>`;
  await person.open({ 'index.html': html('One'), 'a.js': '\nthrow new Error("early");' });
  await person.page.getByRole('treeitem', { name: 'index.html' }).click();
  await person.click('Preview', person.page.getByRole('region', { name: 'Editor' }));
  const panel = await person.openPanel('Preview');
  const heading = pageIn(panel).getByRole('heading');
  await heading.evaluate((element) => {
    element.scrollIntoView();
    // Messages to the executor keep their order, so its answer shows that the position has arrived.
    return new Promise((resolve) =>
      addEventListener('scroll', () => setTimeout(() => resolve(fetch('a.js').then(String)), 100)),
    );
  });
  person.writes({ 'index.html': html('Two') });
  await expect(heading).toHaveText('Two');
  expect(await heading.evaluate(() => scrollY)).toBeGreaterThan(2000);

  await person.click('Attach an element');
  await expect(heading).toHaveCSS('cursor', 'crosshair');
  await heading.click();
  await person.sees('<h1.name> in index.html:3');

  await person.click(/^Console/, panel);
  await person.findsItAccessible('preview-panel');
  await person.click('a.js:2', panel);
  await expect(person.page.getByRole('region', { name: 'Editor' })).toContainText('early');
  await person.click('Phone width');
  await expect.poll(() => heading.evaluate(() => innerWidth)).toBe(390);

  await person.send([edit('index.html', 'Two', 'Three')]);
  await person.click('Set aside', person.review);
  await expect(heading).toHaveText('Three');
  expect(person.sent).toContain('written at index.html:3:\\n<h1 class=\\"name\\">Two</h1>');
});

test('a review shows the page before and after, follows the ticks, and lists only new errors', async ({ person }) => {
  await person.open({
    'index.html': '<h1>Old</h1><script type="module" src="a.js"></script>',
    'a.js': 'console.error("known");\n',
  });
  await person.send([edit('index.html', 'Old', 'New'), edit('a.js', ');', ');\nbroken();')]);
  const about = person.review.getByRole('region', { name: 'About this change' });
  await expect(about).toContainText('a.js:2 New console error: ReferenceError: broken is not defined');
  await expect(about).not.toContainText('known');

  await person.review.getByRole('tab', { name: 'Preview' }).click();
  const [before, after] = ['Before', 'After'].map((name) =>
    pageIn(person.review.getByRole('region', { name, exact: true })).getByRole('heading'),
  );
  await expect(before).toHaveText('Old');
  await expect(after).toHaveText('New');
  await person.findsItAccessible('preview-review');
  await person.review.getByRole('checkbox', { name: 'Include index.html' }).uncheck();
  await expect(after).toHaveText('Old');
  await person.click(/^Console/, person.review);
  await person.click('a.js:2', person.review.getByRole('region', { name: 'The console after' }));
  await expect(person.review.locator('.editor.modified .active-line-number')).toHaveText('2');
  await person.finish({ approve: false });
});

test('other hosts are blocked until they are allowed, and secrets ask', async ({ person }) => {
  const cdn = await serveHost((_, response) => response.end('document.body.append("from the CDN")'));
  await person.open({
    '.env': 'TOKEN=made-up',
    'index.html': `<h1>Open</h1><script src="${cdn.url}/lib.js"></script><img src="${cdn.url}/a.png">`,
    'probe.html': `<body><script>
      const attempts = [() => fetch('.env').then((reply) => reply.ok || Promise.reject()), () => indexedDB.databases(), () => parent.document];
      for (const attempt of attempts) Promise.try(attempt).then(() => 'reached ', () => 'refused ').then((word) => document.body.append(word));
      new WebSocket('ws://${cdn.host}/socket');
      </script>`,
  });
  await person.send([view('index.html'), view('probe.html')]);
  await expect(person.allow).toContainText('reading .env');
  const [blocked, probed] = await person.finish({ allow: false });
  expect(blocked).toContain(`GET ${cdn.url}/lib.js: blocked until ${cdn.host} is allowed`);
  expect(probed).toContain('refused refused refused');
  expect(probed).toContain('/socket: a preview cannot open this connection');

  const panel = await person.openPanel('Preview');
  await person.button(`Allow ${cdn.host}`, panel).waitFor();
  expect(cdn.hits).toEqual([]);
  await person.click(`Allow ${cdn.host}`, panel);
  await expect(pageIn(panel).locator('body')).toContainText('from the CDN');
  cdn.close();
});

test('a page that loops or floods is stopped, and Lathe goes on', async ({ person }) => {
  await person.open({
    'loop.html': '<h1>Up</h1>\n<script>for (;;) console.log(Math.random())</script>',
    'hang.html': '<script>eval("for (;;);")</script>',
    'again.html': '<script>location.reload()</script>',
  });
  const [loop, hang, again] = await person.turn([view('loop.html'), view('hang.html'), view('again.html')]);
  expect(loop).toMatch(/loop\.html:2: RangeError: A loop kept the page busy.*# Up/s);
  expect(hang).toContain('stopped answering');
  expect(again).toContain('keeps reloading');
});

test("a dev server's port shows in the panel on a click, and its loops leave Lathe alone", async ({ person }) => {
  const { port, close } = await listen(() => {});
  close();
  const lathe = await startLathe(person);
  try {
    await person.open({
      'index.html': '<h1>From the files</h1>',
      'serve.cjs': `require('http').createServer(({ url }, response) => {
        response.setHeader('content-type', 'text/html');
        response.end('<h1>Served ' + url + '</h1><button onclick="setTimeout(() => { for (;;); })">Loop</button>');
      }).listen(${port});`,
    });
    await person.turn([shell('node serve.cjs', { isBackground: true })]);
    const panel = await person.openPanel('Preview');
    await person.click(`Show port ${port}`, panel);
    const served = panel.frameLocator('.server-page');
    await panel.getByRole('combobox', { name: 'Address' }).fill('plants/7');
    await person.page.keyboard.press('Enter');
    await expect(served.getByRole('heading')).toHaveText('Served /plants/7');
    await person.findsItAccessible('preview-server');
    await served.getByRole('button').dispatchEvent('click');
    await person.choose('Source', 'Files');
    await expect(pageIn(panel).getByRole('heading')).toHaveText('From the files');
  } finally {
    await lathe.stop();
  }
});
