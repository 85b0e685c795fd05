import 'fake-indexeddb/auto';
import '../../testing/node-sandbox.js';
import { expect, onTestFinished, test } from 'vitest';
import { prepare } from '../../executor/prepare';
import weather from '../../runtimes/plugins/examples/weather.ts?raw';
import { isDeclared } from '../../runtimes/plugins/fetch';
import { put } from '../../testing/disk.js';
import { nodeWorkspace, tempFolder, workOnDraft } from '../../testing/node-workspace.js';
import { sendJson, sendRedirect, serveHost } from '../../testing/web-host.js';
import { Registry } from '../registry';
import { Plugins } from './plugins';

const tool = (name, body = '', more = '') =>
  `{ name: '${name}', description: 'A test', effect: 'change', async run(input, { files, fetch, output }) { ${body} }, ${more} }`;
const plugin = (...parts) => `export default ${tool(...parts)};`;
const inTools = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`.lathe/tools/${path}`, text]));

async function open(files, { allows = () => true, dir = tempFolder(files) } = {}) {
  const asked = [];
  const allow = async (permission) => asked.push(permission) && allows(permission);
  const workspace = nodeWorkspace(dir, { allow });
  const registry = new Registry();
  const plugins = new Plugins({ workspace, registry });
  let status;
  plugins.onStatus((now) => {
    status = now;
  });
  const settled = async () => {
    do await plugins.ready();
    while (await new Promise((resolve) => setImmediate(() => resolve(['asking', 'loading'].includes(status.kind)))));
  };
  await settled();
  return {
    dir,
    asked,
    registry,
    plugins,
    status: () => status,
    names: () => registry.specs().map(({ name }) => name),
    async change(changed) {
      put(dir, changed);
      workspace.watch.report(Object.keys(changed));
      await settled();
    },
    async call(name, input = {}) {
      const found = registry.find(name).tool;
      const printed = [];
      const work = workOnDraft(workspace, {
        readOnly: found.effect === 'read' ? 'It only reads' : undefined,
      });
      const text = await found.run(found.parse(input), {
        ...work,
        signal: new AbortController().signal,
        output: (more) => printed.push(more),
      });
      return { text, printed, files: work.files };
    },
  };
}

test('scripts and packages load with their imports, and only plugins count', async () => {
  const { names, call, status, asked } = await open({
    'src/words.ts': 'export const word: string = "project";',
    'node_modules/dep/package.json': '{ "main": "lib.js" }',
    'node_modules/dep/lib.js': 'module.exports = "dep";',
    'node_modules/dep/unused.js': '',
    ...inTools({
      'two.cjs': `module.exports = [${tool('one')}, ${tool('two', 'return { a: require("node:path").sep }')}];`,
      'pack/package.json': '{ "type": "module", "exports": { "import": "./src/main.js" } }',
      'pack/src/main.ts': `import dep from 'dep'; import { word } from '../../../../src/words'; import { own } from '../../shared.js';
        ${plugin('pack', 'return [dep, word, own as string].join()')}`,
      'shared.js': 'export const own = "own";',
      '_draft.js': 'throw 1',
      'pack.test.js': 'throw 1',
      'notes/a.js': 'throw 1',
      '.env': 'KEY=1',
    }),
  });
  expect(status().plugins.map(({ path, faults }) => [path, ...faults])).toEqual([
    ['.lathe/tools/pack'],
    ['.lathe/tools/two.cjs'],
  ]);
  expect(names()).toEqual(['pack', 'one', 'two']);
  expect((await call('pack')).text).toBe('dep,project,own');
  expect((await call('two')).text).toBe('{"a":"/"}');
  const shown = asked.flatMap(({ details }) => details.map(({ label }) => label));
  expect(shown).toEqual(expect.arrayContaining(['src/words.ts', 'node_modules/dep/lib.js', '.lathe/tools/shared.js']));
  expect(shown.filter((path) => /unused|\.env/.test(path))).toEqual([]);
});

test('trust holds across visits for the same code, and an edit to an import asks again', async () => {
  const files = {
    'word.js': 'export default 1',
    ...inTools({ 'a.js': `import word from '../../word.js'; ${plugin('a', 'return word')}` }),
  };
  const { dir } = await open(files);
  const { asked, change, call, names, status, plugins } = await open({}, { dir });
  await change({ 'other.js': '', 'word.js': 'export default 1' });
  expect(asked).toEqual([]);
  await change({ 'word.js': 'export default 2' });
  expect(asked).toHaveLength(1);
  expect(asked[0].details).toEqual([
    { label: 'word.js', language: 'diff', text: expect.stringMatching(/^-export default 1$.*^\+export default 2$/ms) },
    { label: 'Unchanged since you allowed them', text: '.lathe/tools/a.js' },
  ]);
  expect((await call('a')).text).toBe('2');

  await plugins.switchOff();
  expect(names()).toEqual([]);
  const later = await open({}, { dir });
  expect([later.asked, later.status().kind]).toEqual([[], 'off']);
  await change({ '.lathe/tools/a.js': null });
  expect(status().kind).toBe('none');
});

test.each(['switchOff', 'revoke'])('after %s, no version of the code comes back until it is allowed', async (end) => {
  const version = (number) => inTools({ 'a.js': plugin('a', `return "${number}"`) });
  const { plugins, asked, names, change, dir } = await open(version(1));
  await change(version(2));
  await plugins[end](asked[1].rule.replace('plugins:', ''));
  expect(names()).toEqual([]);
  await change(version(1));
  expect([names(), (await open({}, { dir })).names(), asked.length]).toEqual([[], [], 2]);
  await plugins.reload();
  expect([names(), (await open({}, { dir })).names(), asked.length]).toEqual([['a'], ['a'], 3]);
});

test('what runs is what was shown, even if the disk changes while the question is open', async () => {
  const dir = tempFolder(
    inTools({
      'a.js': plugin('a', 'return "shown"'),
      'b.js': plugin('b', 'return (await import("../../" + "late.js")).default'),
    }),
  );
  const allows = () => {
    put(dir, { ...inTools({ 'a.js': plugin('a', 'return "swapped"') }), 'late.js': 'export default "late"' });
    return true;
  };
  const { call } = await open({}, { dir, allows });
  expect((await call('a')).text).toBe('shown');
  await expect(call('b')).rejects.toThrow(/late\.js/);
});

test('each fault is reported with its plugin, and the others load', async () => {
  const faulty = {
    'bad-name.js': [plugin('two words'), /name may hold only/],
    'broken.js': ['export default {', /SyntaxError/],
    'effect.js': [plugin('e', '', 'effect: "write", run: 1'), /effect must be.*run must be a function/],
    'empty.js': ['', /exports no tool/],
    'endless.js': ['for (;;);', /did not finish loading/],
    'hosts.js': [plugin('h', '', 'effect: "external", hosts: ["*"]'), /hosts must be/],
    'missing.js': ['import "nowhere";', /nowhere/],
    'schema.js': [plugin('s', '', 'parameters: { type: "string" }'), /parameters must be/],
    'flat.js': [plugin('f', '', 'parameters: { path: { type: "string" } }'), /parameters must be/],
    'misnamed.js': [plugin('m', '', 'inputSchema: {}'), /inputSchema is called parameters/],
    'taken.js': [plugin('Fine'), /taken by fine \(\.lathe\/tools\/fine\.js\)/],
    'throws.ts': ['\nthrow new Error("Oh");', /Oh \(\.lathe\/tools\/throws\.ts:2\)/],
  };
  const files = Object.fromEntries(Object.entries(faulty).map(([path, [code]]) => [path, code]));
  const { names, status, call } = await open(
    inTools({ ...files, 'fine.js': plugin('fine', 'null.x'), 'z/package.json': '{' }),
  );
  expect(names()).toEqual(['fine']);
  const of = (name) => status().plugins.find(({ path }) => path.endsWith(`/${name}`));
  for (const [name, [, fault]] of Object.entries(faulty)) expect(of(name).faults.join()).toMatch(fault);
  expect(of('z').faults.join()).toMatch(/package\.json/);
  await expect(call('fine')).rejects.toThrow(/TypeError/);
  expect(of('fine.js').tools[0].fault).toMatch(/fine\.js:1/);
});

test('output and console.log reach the card, and not the result', async () => {
  const { call } = await open(inTools({ 'a.js': plugin('a', 'output("one"); console.log("two", [3])') }));
  expect(await call('a')).toMatchObject({ text: 'Done', printed: ['one\n', 'two [ 3 ]\n'] });
});

test("the project's own package.json neither breaks a plugin nor asks again when it changes", async () => {
  const { call, change, asked } = await open({
    'package.json': '{ "type": "commonjs" }',
    ...inTools({
      'a.js': `import path from 'path'; import word from './_word.js'; ${plugin('a', 'return path.join(word, "b")')}`,
      '_word.js': 'export default "a"',
    }),
  });
  expect((await call('a')).text).toBe('a/b');
  await change({ 'package.json': '{ "version": "2" }' });
  expect(asked).toHaveLength(1);
});

test('a tool with confirm asks before each run, with its arguments', async () => {
  const { registry } = await open(
    inTools({ 'a.js': `export default [${tool('a', '', 'confirm: true')}, ${tool('b')}]` }),
  );
  expect(prepare(registry, 'a', { n: 7 }).call.permission.details[0].text).toContain('"n": 7');
  expect(prepare(registry, 'b', { n: 7 }).call.permission).toBeUndefined();
});

test('code over the limit is refused before anything is asked', async () => {
  const { status, asked } = await open(inTools({ 'a.js': plugin('a'), 'data.bin': Buffer.alloc(51 * 2 ** 20) }));
  expect([asked, JSON.stringify(status())]).toEqual([[], expect.stringContaining('5,000 files and 50 MB')]);
});

test('work on files that a plugin does not await is finished, or fails the call', async () => {
  const body = 'input.paths.forEach(async (path) => files.write(path, (await files.read(path)) + "!"))';
  const { call } = await open({ 'a.txt': 'a', ...inTools({ 'a.js': plugin('a', body) }) });
  const { files } = await call('a', { paths: ['a.txt'] });
  expect(new TextDecoder().decode(await files.read('a.txt'))).toBe('a!');
  await expect(call('a', { paths: ['missing.txt'] })).rejects.toThrow(/missing\.txt/);
});

test('an error in a timer fails the call', async () => {
  const body = 'await new Promise(() => setTimeout(() => { throw new Error("Late") }))';
  const { call } = await open(inTools({ 'a.js': plugin('a', body) }));
  await expect(call('a')).rejects.toThrow(/Late/);
});

test('arguments are checked against the whole schema', async () => {
  const properties = { id: { type: 'string', pattern: '^a+$' }, tags: { type: 'array', items: { type: 'number' } } };
  const parameters = JSON.stringify({ type: 'object', properties, required: ['id'], additionalProperties: false });
  const { call } = await open(inTools({ 'a.js': plugin('a', 'return input', `parameters: ${parameters}`) }));
  expect((await call('a', { id: 'aa', description: 'For the review' })).text).toBe('{"id":"aa"}');
  for (const [input, message] of [
    [{}, /^id is missing\. Call a\(id, tags\?\)/],
    [{ id: 'b' }, /^id: .*pattern\. Call/],
    [{ id: 'a', tags: ['x'], more: 1 }, /^tags\.0: .*; more is not expected/],
  ]) {
    await expect(call('a', input)).rejects.toMatchObject({ type: 'invalid', message: expect.stringMatching(message) });
  }
});

test('files keep their encoding, and every guard of the file layer holds', async () => {
  const does = 'return files[input.method](...input.args)';
  const { call } = await open(
    {
      'wide.txt': Buffer.from('\ufeffé', 'utf16le'),
      'sub/a.txt': '',
      '.env': 'KEY=1',
      ...inTools({
        'a.js': `import fs from 'node:fs';
          export default [${tool('changes', does)}, ${tool('reads', does, 'effect: "read"')}, ${tool('sneaks', 'fs.writeFileSync("x", "")')}]`,
      }),
    },
    { allows: ({ rule }) => rule.startsWith('plugins:') },
  );
  const run = (name, method, ...args) => call(name, { method, args });
  expect((await run('reads', 'read', 'wide.txt')).text).toBe('é');
  expect((await run('reads', 'list')).text).toBe('[".env",".lathe/","sub/","wide.txt"]');
  expect([...(await (await run('changes', 'write', 'wide.txt', 'É')).files.read('wide.txt'))]).toEqual([
    0xff, 0xfe, 0xc9, 0,
  ]);
  expect(await (await run('changes', 'move', 'sub', 'new')).files.stat('new/a.txt')).toMatchObject({ kind: 'file' });
  for (const [type, ...how] of [
    ['permission', 'reads', 'write', 'a', ''],
    ['permission', 'changes', 'read', '.env'],
    ['security', 'changes', 'write', '../a', ''],
    ['security', 'changes', 'write', '.git/config', ''],
    ['not_found', 'changes', 'remove', 'none'],
  ]) {
    await expect(run(...how)).rejects.toMatchObject({ type });
  }
  await expect(call('sneaks')).rejects.toThrow(/not through fs/);
});

async function host(answer) {
  const served = await serveHost(answer);
  onTestFinished(served.close);
  return served;
}

test('the weather example words an empty result and an error', async () => {
  const meteo = await host(({ url }, response) =>
    url.searchParams.get('name') === 'Nowhere'
      ? sendJson(response, { generationtime_ms: 0.5 })
      : sendJson(response, { error: true, reason: 'Daily API request limit exceeded.' }, 429),
  );
  const { call } = await open(inTools({ 'weather.ts': weather.replace(/https:\/\/[\w.-]+/g, meteo.url) }));
  expect((await call('weather', { place: 'Nowhere' })).text).toBe('No place is called Nowhere.');
  await expect(call('weather', { place: 'Oslo' })).rejects.toThrow(/429\. Daily API request limit/);
});

test('a request is shown whole, a no cannot be caught, and no redirect leads out', async () => {
  const other = await host((_, response) => response.end());
  const own = await host((_, response) => sendRedirect(response, other.url));
  const body = `return fetch('${own.url}/a', { method: 'POST', body: 'text' }).catch((error) => error.message)`;
  const files = inTools({
    'a.js': `export default [${tool('out', body, `effect: 'external', hosts: ['${own.host}']`)}, ${tool('local', body, `hosts: ['${own.host}']`)}]`,
  });
  const answers = [true, false, true];
  const { call, asked } = await open(files, { allows: () => answers.shift() });
  expect((await call('local')).text).toMatch(/may not reach/);
  await expect(call('out')).rejects.toMatchObject({ type: 'user_rejected' });
  expect(asked[1]).toMatchObject({
    rule: `host:${own.host}`,
    details: [{ text: `POST ${own.url}/a` }, {}, { text: 'text' }],
  });
  expect(own.hits).toEqual([]);
  expect((await call('out')).text).toMatch(/redirect/);
  expect([own.hits.length, other.hits.length]).toEqual([1, 0]);
});

test.each([
  ['api.example.com', 'https://api.example.com:8443/', true],
  ['api.example.com', 'https://api.example.com.other.example/', false],
  ['example.com', 'https://api.example.com/', false],
  ['*.example.com', 'https://a.b.example.com/', true],
  ['*.example.com', 'https://notexample.com/', false],
  ['example.com:443', 'https://example.com/', true],
  ['localhost:8080', 'http://localhost:8081/', false],
])('whether %s covers %s is %s', (declared, url, covered) =>
  expect(isDeclared(new URL(url), [declared])).toBe(covered),
);
