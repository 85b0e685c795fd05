import { expect, test } from 'vitest';
import { utf8 } from '../../../core/bytes';
import { readConfig } from './config';
import { inOneFile } from './one-file';
import { resolver } from './resolve';
import { treeOf } from './tree';

const manifest = (fields) => JSON.stringify({ name: 'named', ...fields });

const FILES = {
  'package.json': manifest({ imports: { '#own': './src/a.ts' } }),
  'vite.config.js': `export default ({ mode }) => ({
    define: { VERSION: JSON.stringify('1.2'), BUILT: Date.now() },
    resolve: { alias: [
      { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) },
      { find: 'lib', replacement: '/src/lib' },
      { find: 'other', replacement: 'modern' },
    ] },
  });`,
  'tsconfig.json': '{ "references": [{ "path": "./tsconfig.app.json" }], "extends": "../above.json" }',
  'tsconfig.app.json': '{ "compilerOptions": { "baseUrl": "src", "paths": { "~/*": ["none/*", "lib/*"] } } }',
  'src/a.ts': '',
  'src/lib/index.tsx': '',
  'src/lib/b.css': '',
  'node_modules/modern/package.json': manifest({
    exports: { '.': { node: './node.js', style: './a.css', browser: { import: './web.js' } } },
  }),
  'node_modules/modern/web.js': '',
  'node_modules/modern/a.css': '',
  'node_modules/@old/style/package.json': manifest({ main: 'main', browser: { './main.js': './web.js', fs: false } }),
  'node_modules/@old/style/main.js': '',
  'node_modules/@old/style/web.js': '',
  'node_modules/@old/style/node_modules/modern/package.json': manifest({ module: 'esm.js', main: 'cjs.js' }),
  'node_modules/@old/style/node_modules/modern/esm.js': '',
  'node_modules/@old/style/node_modules/modern/cjs.js': '',
  ...Object.fromEntries(
    [
      ['icons', 400, 'require("react")'],
      ['few', 3, ''],
      ['split', 400, 'require("./a")'],
    ].flatMap(([name, count, main]) => [
      [`node_modules/${name}/package.json`, manifest({ module: './esm.mjs', main: 'cjs.js' })],
      [`node_modules/${name}/esm.mjs`, "export * from './a.mjs';".repeat(count)],
      [`node_modules/${name}/cjs.js`, main],
    ]),
  ),
};

const tree = treeOf({
  list: async (folder) =>
    Object.keys(FILES)
      .map((path) => (folder ? path.replace(`${folder}/`, '\0') : `\0${path}`))
      .filter((path) => /^\0[^/]+$/.test(path))
      .map((path) => ({ name: path.slice(1), kind: 'file' })),
  read: async (path) => utf8(FILES[path]),
  realPath: async (path) => path,
});
const config = await readConfig(tree, '', '', async (source) => source);
const OLD = 'node_modules/@old/style';

test.each([
  ['./a.js', 'src/main.ts', 'import', 'src/a.ts'],
  ['/src/lib', 'src/main.ts', 'import', 'src/lib/index.tsx'],
  ['@/a', 'src/main.ts', 'import', 'src/a.ts'],
  ['lib', 'src/main.ts', 'import', 'src/lib/index.tsx'],
  ['~/b.css', 'src/main.ts', 'import', 'src/lib/b.css'],
  ['a', 'src/lib/index.tsx', 'import', 'src/a.ts'],
  ['#own', 'src/main.ts', 'import', 'src/a.ts'],
  ['other', 'src/main.ts', 'import', 'node_modules/modern/web.js'],
  ['modern', 'src/main.ts', 'require', 'node_modules/modern/web.js'],
  ['modern', 'src/main.css', 'style', 'node_modules/modern/a.css'],
  ['modern/web.js', 'src/main.ts', 'import', undefined],
  ['@old/style', 'src/main.ts', 'import', `${OLD}/web.js`],
  ['fs', `${OLD}/web.js`, 'require', false],
  ['modern', `${OLD}/web.js`, 'import', `${OLD}/node_modules/modern/esm.js`],
  ['modern', `${OLD}/web.js`, 'require', `${OLD}/node_modules/modern/cjs.js`],
  ['lib', `${OLD}/web.js`, 'import', undefined],
])('%s from %s, by %s', async (specifier, importer, how, found) => {
  expect(await resolver(tree, '', config.aliases)(specifier, importer, how)).toBe(found);
});

test('a definition that the config computes is named, not guessed', () => {
  expect(config.define).toEqual({ VERSION: '"1.2"', BUILT: 'undefined' });
  expect(config.warnings).toEqual([expect.stringContaining('BUILT is undefined here')]);
});

test.each([
  ['icons', 'cjs.js'],
  ['few', 'esm.mjs'],
  ['split', 'esm.mjs'],
])('only a package of very many modules that also ships as one file is bundled from that: %s', async (name, used) => {
  expect(await inOneFile(tree, `node_modules/${name}/esm.mjs`)).toBe(`node_modules/${name}/${used}`);
});
