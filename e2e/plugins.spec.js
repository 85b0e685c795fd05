// Plugins in a real browser: trust, the sandbox, review and Settings.
import fs from 'node:fs';
import { sendJson, serveHost } from '../src/testing/web-host.js';
import { expect, read, test } from './support/app.js';

const source = (path) => fs.readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
const tool = (name, body, more = "effect: 'read'") =>
  `export default { name: '${name}', description: 'A test', ${more}, async run(input, { fetch }) { ${body} } };`;

async function trust(person, verdict = 'Allow') {
  await person.click(verdict, person.allow);
  await person.allow.waitFor({ state: 'hidden' });
}

test('the ten lines in the docs are a working plugin, trusted until they change', async ({ person }) => {
  const [, code] = /```js\n(.*?)```/s.exec(source('docs/extending.md'));
  expect(code.trim().split('\n')).toHaveLength(10);
  const files = { '.lathe/tools/shout.js': code, 'README.md': 'quiet\n' };
  const shout = ['shout', { path: 'README.md' }];
  await person.open(files);
  await person.sees('toUpperCase', person.allow);
  await person.findsItAccessible('plugins-allow');
  await trust(person);
  await person.send([shout]);
  await person.review.waitFor();
  await person.findsOnDisk(files);
  await person.finish();
  await person.findsOnDisk({ ...files, 'README.md': 'QUIET\n' });
  expect(person.model.requests[0].tools.map((one) => one.function.name)).toContain('shout');

  await person.page.reload();
  await person.send([shout]);
  expect((await person.finish({ allow: false }))[0]).toContain('Done');

  person.writes({ '.lathe/tools/shout.js': code.replace('Done', 'Second') });
  await person.sees(/^\+.*Second/, person.allow);
  await trust(person, 'Deny');
  expect((await person.turn([shout]))[0]).toContain('no tool named shout');
  const settings = await person.openSettings('Plugins');
  await person.click('Read and allow…', settings);
  await trust(person, 'Always allow');
  await person.click('Close', settings);
  expect((await person.turn([shout]))[0]).toContain('Second');
  await person.click(/^Revoke plugins/, await person.openSettings('Permissions'));
  await person.click('Close', settings);
  expect((await person.turn([shout]))[0]).toContain('no tool named shout');
});

test('an example is added through review, and works', async ({ person }) => {
  await person.open({ 'list.txt': 'b10\r\nb9\r\na\r\na\r\n' });
  await person.click(/^Sort lines/, await person.openSettings('Plugins'));
  await person.click(/^Approve all/, person.review);
  await trust(person);
  const results = await person.turn([
    ['sort_lines', { path: 'list.txt', unique: true }],
    ['sort_lines', { path: 'a.json' }],
  ]);
  expect(results).toEqual([expect.stringContaining('Sorted 3 lines'), expect.stringMatching(/invalid.*JSON/)]);
  expect(fs.readFileSync(`${person.dir}/list.txt`, 'utf8')).toBe('a\r\nb9\r\nb10\r\n');
});

test('a plugin reaches its own host after a yes and no other, and faults show in Settings', async ({ person }) => {
  const meteo = await serveHost(({ url }, response) =>
    sendJson(
      response,
      url.pathname === '/v1/search'
        ? { results: [{ name: 'Oslo', country: 'Norway', latitude: 59.9, longitude: 10.7 }] }
        : { current: { temperature_2m: -3.5, wind_speed_10m: 12, precipitation: 0 } },
    ),
  );
  const other = await serveHost((_, response) => response.end());
  const weather = source('src/runtimes/plugins/examples/weather.ts').replace(/https:\/\/[\w.-]+/g, meteo.url);
  await person.open({
    'a.txt': 'fine',
    '.lathe/tools/weather.ts': weather,
    '.lathe/tools/broken.js': 'export default {',
    '.lathe/tools/spin.js': tool('spin', "console.log('spinning'); for (;;);"),
    '.lathe/tools/stray.js': `const early = fetch('${other.url}').catch(() => {});
      ${tool('stray', `await early; await fetch('${other.url}');`, `effect: 'external', hosts: ['${meteo.host}']`)}`,
  });
  await trust(person);
  await person.send([['weather', { place: 'Oslo' }]], [['stray']]);
  await person.sees(`GET ${meteo.url}/v1/search?name=Oslo`, person.allow);
  expect(meteo.hits).toEqual([]);
  await trust(person);
  expect(await person.finish({ allow: false })).toEqual([
    'Oslo, Norway: -3.5 °C, wind 12 km/h, rain 0 mm',
    expect.stringMatching(/security.*may not reach/),
  ]);
  expect(other.hits).toEqual([]);

  await person.send([['spin']]);
  await person.sees('spinning');
  await person.click('Stop');
  expect((await person.turn([read('a.txt')])).at(-1)).toContain('fine');
  const settings = await person.openSettings('Plugins');
  await person.sees(/SyntaxError/, settings.getByRole('region', { name: 'broken.js' }));
  await person.sees(/had not finished/, settings.getByRole('region', { name: 'spin.js' }));
  await person.findsItAccessible('plugins-settings');
  for (const { close } of [meteo, other]) close();
});
