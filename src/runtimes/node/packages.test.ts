import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import '../../testing/node-sandbox.js';
import { put } from '../../testing/disk.js';
import { openTerminal } from '../../testing/node-shell.js';

const json = JSON.stringify;
const STORE = 'node_modules/.pnpm';

const members = {
  'libs/app/package.json': json({ name: 'app', scripts: { test: 'rate' }, dependencies: { '@shop/tax': '*' } }),
  'libs/tax/package.json': json({ name: '@shop/tax', bin: { rate: 'bin.js' }, scripts: { test: 'echo tax' } }),
  'libs/tax/bin.js': "console.log(require('.'), __dirname);",
  'libs/tax/index.js': "module.exports = require('coin') * 2;",
};

const npm = {
  ...members,
  'package.json': json({ workspaces: ['libs/tax', 'libs/app'] }),
  'node_modules/@shop/.keep': '',
  'node_modules/coin/index.js': 'module.exports = 10;',
};

const pnpm = {
  ...members,
  'package.json': '{}',
  'pnpm-workspace.yaml': 'packages: [libs/*]',
  'libs/app/node_modules/@shop/.keep': '',
  'libs/tax/node_modules/.bin/.keep': '',
  [`${STORE}/coin@1.0.0/node_modules/coin/index.js`]: "module.exports = require('mint');",
  [`${STORE}/mint@2.0.0/node_modules/mint/index.js`]: 'module.exports = 10;',
  [`${STORE}/lock.yaml`]: `
importers:
  .: {}
  libs/app: { dependencies: { '@shop/tax': { version: 'link:../tax' } } }
  libs/tax: { dependencies: { coin: { version: 1.0.0 } } }
snapshots:
  coin@1.0.0: { dependencies: { mint: 2.0.0 } }
`,
};

test.each([
  ['npm test -s --workspaces', npm, 'tax\n'],
  ['yarn workspace app -s test', npm, ''],
  ['pnpm -s -r test', pnpm, 'tax\n'],
  ['pnpm run -s --filter app test', pnpm, ''],
])('%s reaches linked packages and their programs, as drafted', async (command, files, before) => {
  const { run } = openTerminal(files);
  expect(await run(command)).toEqual({ stdout: `${before}20 /project/libs/tax\n`, stderr: '', exitCode: 0 });
  expect((await run(`sed -i s/2/3/ libs/tax/index.js; ${command}`)).stdout).toBe(`${before}30 /project/libs/tax\n`);
});

test('removing a link never empties the package behind it', async () => {
  const terminal = openTerminal(npm);
  await terminal.run('rm -rf node_modules/@shop/tax; rm -rf node_modules');
  expect(await terminal.tree()).toMatchObject(members);
});

test('what is remembered of a package gives way to a change on disk, in the draft, or by the program', async () => {
  const { run, dir, work } = openTerminal(npm);
  const coin = async (first = '') => (await run(`node -p "${first} require('coin')"`)).stdout;
  expect(await coin()).toBe('10\n');
  put(dir, { 'node_modules/coin/index.js': 'module.exports = 11;' });
  work.workspace.watch.report(['node_modules/coin/index.js']);
  expect(await coin()).toBe('11\n');
  const rewrite = "fs.writeFileSync(require.resolve('coin'), 'module.exports = 12');";
  expect([await coin(rewrite), await coin()]).toEqual(['12\n', '12\n']);
});

test("Mocha's --require may leave out the extension", async () => {
  const files = { 'setup/env.js': 'global.ready = true;', 'test/a.js': "it('is ready', () => ready);" };
  expect(await openTerminal(files).run('npx mocha --require setup/env')).toMatchObject({ exitCode: 0 });
});

test.each(['mocha --timeout 1000', 'vitest --testTimeout 1000'])(
  'a package that is slow to read does not time a test out in %s',
  async (command) => {
    const { run, work } = openTerminal({
      'node_modules/slow/index.js': '',
      'vitest.config.js': 'export default { test: { globals: true } };',
      'test/a.test.js': "it('loads', () => import('slow').then(() => new Promise((done) => setTimeout(done, 1))));",
    });
    const { read } = work.files;
    work.files.read = async (path) => {
      if (path.endsWith('slow/index.js')) await setTimeout(1100);
      return read.call(work.files, path);
    };
    expect(await run(command)).toMatchObject({ stdout: expect.stringContaining('Tests: 1 passed'), exitCode: 0 });
  },
);

test('what a program adds to node_modules/.cache lasts for its run, and is no change', async () => {
  const { run } = openTerminal({
    'package.json': json({ scripts: { lint: 'node lint.js && ls node_modules/.cache' } }),
    'node_modules/.cache/old/entry': '',
    'lint.js': `const fs = require('fs');
      fs.mkdirSync('node_modules/.cache/lint');
      for (const file of ['node_modules/.cache/lint/entry', 'report']) fs.writeFileSync(file, '');`,
  });
  expect((await run('npm run -s lint')).stdout).toBe('lint\nold\n');
  expect((await run('ls node_modules/.cache report')).stdout).toBe('report\n\nnode_modules/.cache:\nold\n');
});
