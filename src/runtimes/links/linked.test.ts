import { expect, test } from 'vitest';
import { nodeReader, tempFolder } from '../../testing/node-workspace.js';
import { readerWithLinks } from './linked';

const STORE = 'node_modules/.pnpm';
const LONG = `${STORE}/@acme+till@1.0.0_coin@2._${'a1'.repeat(16)}/node_modules`;

const pnpm = {
  'package.json': '{}',
  'apps/web/package.json': '{}',
  'apps/web/node_modules/@acme/.keep': '',
  'libs/tax/package.json': '{}',
  [`${LONG}/@acme/till/index.js`]: '',
  [`${STORE}/coin@1.0.0/node_modules/coin/index.js`]: '',
  [`${STORE}/coin@2.0.0/node_modules/coin/index.js`]: '',
  'node_modules/.modules.yaml': 'hoistedDependencies:\n  coin@1.0.0: { coin: private, cash: public }\n',
  [`${STORE}/lock.yaml`]: `
importers:
  .: {}
  apps/web:
    dependencies:
      '@acme/till': { version: 1.0.0(coin@2.0.0) }
      old-coin: { version: coin@1.0.0 }
      tax: { version: 'link:../../libs/tax' }
snapshots:
  '@acme/till@1.0.0(coin@2.0.0)': { dependencies: { coin: 2.0.0 } }
`,
};

const npm = {
  'package.json': '{ "workspaces": ["libs/*"], "dependencies": { "near": "file:vendor/near" } }',
  'libs/tax/package.json': '{ "name": "@shop/tax" }',
  'libs/own/package.json': '{ "name": "own" }',
  'node_modules/own/index.js': '',
};

test.each([
  ['apps/web/node_modules/@acme/till/index.js', `${LONG}/@acme/till/index.js`, pnpm],
  [`${LONG}/coin`, `${STORE}/coin@2.0.0/node_modules/coin`, pnpm],
  ['apps/web/node_modules/old-coin', `${STORE}/coin@1.0.0/node_modules/coin`, pnpm],
  ['apps/web/node_modules/tax/a.js', 'libs/tax/a.js', pnpm],
  [`${STORE}/node_modules/coin`, `${STORE}/coin@1.0.0/node_modules/coin`, pnpm],
  ['node_modules/cash', `${STORE}/coin@1.0.0/node_modules/coin`, pnpm],
  ['node_modules/coin', 'node_modules/coin', pnpm],
  ['node_modules/@shop/tax/a.js', 'libs/tax/a.js', npm],
  ['node_modules/near', 'vendor/near', npm],
  ['node_modules/own/index.js', 'node_modules/own/index.js', npm],
])('%s is at %s', async (path, real, files) => {
  expect(await readerWithLinks(nodeReader(tempFolder(files))).realPath(path)).toBe(real);
});

test('links are read through, and listed only when asked for', async () => {
  const reader = readerWithLinks(nodeReader(tempFolder(npm)));
  const names = (entries) => entries.map(({ name }) => name).sort();
  expect(await reader.stat('node_modules/@shop/tax/package.json')).toMatchObject({ kind: 'file' });
  expect(names(await reader.list('node_modules'))).toEqual(['own']);
  expect(names(await reader.listWithLinks('node_modules'))).toEqual(['@shop', 'near', 'own']);
});
