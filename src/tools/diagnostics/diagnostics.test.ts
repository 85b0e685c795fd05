import { expect, test } from 'vitest';
import { utf8 } from '../../core/bytes';
import { put } from '../../testing/disk.js';
import { caller } from '../../testing/inline-worker.js';
import { nodeWorkspace, tempFolder, workOnDraft } from '../../testing/node-workspace.js';
import { withChanges } from '../../workspace/overlay';
import { findingsOn, remarkOn } from './changes';
import { diagnosticsSet } from './set';

const open = (files) => caller(diagnosticsSet, nodeWorkspace(tempFolder(files)));
const config = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { strict: true, lib: ['es5'], module: 'preserve', ...options }, ...rest });
const placesIn = (text) => text.match(/^\S+:\d+:\d+ \w+ \S+/gm) ?? [];

const shop = {
  'base.json': config({ paths: { '@/*': ['./src/*'] } }),
  'tsconfig.json': '{ /* Comments are usual here. */ "extends": "./base.json", "include": ["src"], }',
  'node_modules/coin/package.json': '{ "exports": { "types": "./lib/index.d.ts" } }',
  'node_modules/coin/lib/index.d.ts': "export * from './cents';",
  'node_modules/coin/lib/cents.d.ts': 'export declare function cents(n: number): number;',
  'src/price.ts': "import { cents } from 'coin';\r\nexport const price = (n: number) => cents(n);\r\n",
  'src/cart.ts': "import { price } from '@/price';\nexport const total = price(3);\n",
  'src/page.ts': "import { total } from './cart';\nexport const shown: number = total;\nconst old: string = 1;\n",
};

test('types come from paths and packages, and follow the draft and the disk', async () => {
  const dir = tempFolder(shop);
  const call = caller(diagnosticsSet, nodeWorkspace(dir));
  const found = async () => placesIn(await call('get_diagnostics'));
  expect(await found()).toEqual(['src/page.ts:3:7 error TS2322']);
  put(dir, { 'src/price.ts': 'export const price = String;', 'src/new.ts': 'nothing;' });
  expect(await found()).toEqual([
    'src/new.ts:1:1 error TS2304',
    'src/page.ts:2:14 error TS2322',
    'src/page.ts:3:7 error TS2322',
  ]);
  await call.work.files.write('src/price.ts', utf8('export const price = Number;'));
  await call.work.files.remove('src/new.ts');
  expect(await call('get_problems_summary')).toBe('1 error in 1 file\nsrc/page.ts: 1 error');
});

test('each package of a monorepo has its own options, and references need no build', async () => {
  const call = open({
    'tsconfig.json': '{ "files": [], "references": [{ "path": "app" }, { "path": "lib/tsconfig.lib.json" }] }',
    'lib/tsconfig.lib.json': config({ composite: true, strict: false, outDir: 'out' }),
    'lib/a.ts': 'export const twice = (n): number => n * 2;',
    'app/tsconfig.json': config({ composite: true }, { references: [{ path: '../lib/tsconfig.lib.json' }] }),
    'app/b.ts': "import { twice } from '../lib/a';\nexport const b = (n): string => twice(n);",
    'script.ts': 'const a: string = 1;',
  });
  const found = await call('get_diagnostics');
  expect(placesIn(found)).toEqual(['app/b.ts:2:19 error TS7006', 'app/b.ts:2:33 error TS2322']);
  expect(found).toContain('only the syntax was checked: script.ts');
});

const linked = {
  'packages/config/package.json': '{ "name": "@shop/config" }',
  'packages/config/base.json': config(),
  'packages/price/package.json': '{ "name": "@shop/price", "exports": "./index.ts" }',
  'packages/price/tsconfig.json': config(),
  'packages/price/index.ts': "export { cents as price } from 'coin';",
  'web/package.json': '{ "dependencies": { "@shop/price": "*", "@shop/config": "*" } }',
  'web/tsconfig.json': '{ "extends": "@shop/config/base.json", "compilerOptions": { "types": ["*"] } }',
  'web/a.ts':
    "import { price } from '@shop/price';\nimport App from './App.vue';\nexport const a = (n): number => price(host);",
};
const installed = (folderOf) => ({
  [`${folderOf('coin')}/index.d.ts`]: "export { cents } from 'mint';",
  [`${folderOf('mint')}/index.d.ts`]: 'export declare function cents(name: string): string;',
  [`${folderOf('@types/host')}/index.d.ts`]: 'declare const host: string;',
});
const inStore = {
  coin: `coin@1.0.0_min_${'0a'.repeat(16)}`,
  mint: 'mint@2.0.0',
  '@types/host': '@types+host@1.0.0',
};
const npmWorkspaces = {
  ...linked,
  'package.json': '{ "workspaces": ["packages/*", "web"] }',
  ...installed((name) => `node_modules/${name}`),
};
const pnpmWorkspaces = {
  ...linked,
  ...installed((name) => `node_modules/.pnpm/${inStore[name]}/node_modules/${name}`),
  'node_modules/.pnpm/mint@3.0.0/node_modules/mint/index.d.ts': 'export {};',
  'pnpm-lock.yaml': `
importers:
  packages/price: { dependencies: { coin: { version: 1.0.0(mint@2.0.0) } } }
  web:
    dependencies:
      '@shop/price': { version: 'link:../packages/price' }
      '@shop/config': { version: 'link:../packages/config' }
    devDependencies: { '@types/host': { version: 1.0.0 } }
snapshots:
  coin@1.0.0(mint@2.0.0): { dependencies: { mint: 2.0.0 } }`,
};

test.each([
  ['npm', npmWorkspaces],
  ['pnpm', pnpmWorkspaces],
])('the links that %s makes are followed, though the browser cannot see them', async (_, files) => {
  const found = await open(files)('get_diagnostics');
  expect(placesIn(found)).toEqual(['web/a.ts:3:19 error TS7006', 'web/a.ts:3:33 error TS2322']);
  expect(found).not.toMatch(/not installed|only the syntax/i);
});

test('missing packages are said once, and hide no mistake of the project', async () => {
  const call = open({
    'tsconfig.json': config({ jsx: 'react-jsx', types: ['node'] }),
    'package.json': '{ "dependencies": { "react": "1", "express": "1", "@types/node": "1" } }',
    'a.tsx':
      "import app from 'express';\nimport fs from 'node:fs';\napp.get((request) => <p>{process.pid}{__dirname}</p>);",
    'b.ts': "import 'express';\nimport typo from 'exprss';\nexport const n: number = '';",
  });
  const found = await call('get_diagnostics');
  expect(placesIn(found)).toEqual(['b.ts:2:18 error TS2307', 'b.ts:3:14 error TS2322']);
  expect(found.match(/not installed.*express/g)).toHaveLength(1);
});

test('a project on TypeScript 5 keeps its defaults, and a mistake in the options is reported', async () => {
  const call = open({
    'package.json': '{ "devDependencies": { "typescript": "^5.4.0" } }',
    'tsconfig.json': '{ "compilerOptions": { "baseUrl": ".", "lib": ["es5"], "outDir": "out",\n"strikt": true } }',
    'node_modules/@types/host/index.d.ts': 'declare const host: string;',
    'src/a.ts': "import './a.css';\nexport const a = (n) => host + n;",
  });
  expect(placesIn(await call('get_diagnostics'))).toEqual(['tsconfig.json:2:1 error TS5025']);
});

test('a secret module is never read', async () => {
  const call = open({
    'tsconfig.json': config(),
    'keys.ts': "export const key = 'made-up-123';",
    'a.ts': "import { key } from './keys';\nexport const a: 1 = key;",
  });
  expect(await call('get_diagnostics')).toContain('made-up-123');
  call.work.workspace.secrets.configure(['keys.ts'], []);
  expect(await call('get_diagnostics')).toMatch(/^1 file could not be checked.*\n\[Not checked: keys\.ts\]$/);
});

test.each([
  ['a.ts', 'export const a: number = 1;', 'export const a: number = "";'],
  ['a.js', 'with (a) { b(<c />); }\nreturn;', 'const a = ;'],
  ['a.mjs', 'const a = await b;', 'const a = 1; const a = 2;'],
  ['a.json', '\ufeff{"a": [1]}', '{"a": [1,]}'],
  ['.vscode/settings.json', '{ // b\n"a": 1, }', '{ "a" 1 }'],
  ['a.json5', '{ a: 1, }', '{ a: }'],
  ['a.jsonl', '{}\n[]\n', '{} []\n'],
  ['a.yml', 'a: !Ref b\n---\nc: ${{ d }}\n', 'a: b: c\n'],
  ['a.toml', 'a = 9007199254740993\n[b]\n', 'a = \n'],
  ['a.css', '@tailwind base;\n@layer b { a { @apply c; &:hover { color: red } } }', 'a { color red; }'],
  ['a.scss', '$a: 1; b { c { d: $a } }', 'b { c { d: $a }'],
  ['a.py', 'print(1)\n', 'print(1\n'],
  ['a.go', 'package a\nfunc b() {}', 'package a; func b( {}'],
  ['a.rs', 'fn a() {}', 'fn a() { let = 1; }'],
  ['A.java', 'class A { int b; }', 'class A { int b }'],
  ['a.c', '#include <a.h>\nint new;', 'int a(void) { return 1 }'],
])('%s is found sound, and then broken', async (file, sound, broken) => {
  const clean = /\.(ts|py)$/.test(file) ? `No problems in ${file}.` : `No syntax errors in ${file}, where`;
  expect(await open({ [file]: sound })('get_diagnostics', { file })).toContain(clean);
  expect(await open({ [file]: broken })('get_diagnostics', { file })).toMatch(/^\S+:[12]:\d+ error /);
});

test.each([
  ['a.md', '# a'],
  ['a.js', '// @flow\ntype A = {| a: ?number |};'],
  ['a.json', '\0\0'],
  ['chart.yaml', '{{- if .Values.a }}\nb: c\n{{- end }}\n'],
])('%s is reported as not checked', async (file, text) => {
  const said = await open({ [file]: text })('get_diagnostics', { file });
  expect([said.includes(`Not checked: ${file}`), said.includes('No problems')]).toEqual([true, false]);
});

test("Ruff follows the project's settings", async () => {
  const source = 'import os\nprint("a long line, too long for this project")\n';
  const call = open({
    'pyproject.toml':
      '[tool.ruff]\nextend = "base.toml"\nexclude = ["old"]\n[tool.ruff.lint.per-file-ignores]\n"tests/*" = ["F"]',
    'base.toml': 'line-length = 30\n[lint]\nselect = ["E", "F"]',
    'lib/ruff.toml': 'lint.select = ["T20"]',
    ...Object.fromEntries(['a.py', 'tests/deep/b.py', 'old/c.py', 'lib/d.py'].map((path) => [path, source])),
  });
  expect(placesIn(await call('get_diagnostics'))).toEqual([
    'a.py:1:8 warning F401',
    'a.py:2:31 warning E501',
    'lib/d.py:2:1 warning T201',
    'tests/deep/b.py:2:31 warning E501',
  ]);
});

test("Ruff's globs, usual exclusions and import sections hold as they do for the ruff command", async () => {
  const call = open({
    'ruff.toml': `extend-exclude = ["*/migrations/*.py"]
      lint.select = ["F821", "I", "RUF100"]
      lint.isort.known-local-folder = ["shop"]
      lint.per-file-ignores."shop/*/conf*.py" = ["F"]`,
    'shop/a.py': 'import shop  # noqa: PLW0406\nfrom . import b\n',
    ...Object.fromEntries(
      ['venv/a.py', 'a/b/migrations/c.py', 'shop/a/b/conf.py', 'b.py'].map((path) => [path, 'x\n']),
    ),
  });
  expect(placesIn(await call('get_diagnostics'))).toEqual(['b.py:1:1 error F821']);
});

test('a quick fix keeps the bytes around it', async () => {
  const call = open({
    ...shop,
    'src/use.ts': '\ufeff// 😀\r\nexport const one = price(1);\r\n',
    'a.py': '"😀"; import os\r\nx = 1\n',
  });
  const textOf = async (path) => Buffer.from(await call.work.files.read(path)).toString();
  expect(await call('get_quick_fixes', { file: 'src/use.ts', line: 2 })).toMatch(/^1\. Add import.*\n2\. /);
  expect(await call('get_quick_fixes', { file: 'src/use.ts', line: 1 })).toMatch(/problems are on line 2/);
  await expect(call('apply_quick_fix', { file: 'src/use.ts', line: 2, fix: 9 })).rejects.toThrow(/no fix 9/);
  await call('apply_quick_fix', { file: 'src/use.ts', line: 2 });
  expect(await textOf('src/use.ts')).toMatch(
    /^\ufeff[^\n]*\r\n(\r\n)*.*\r\n(\r\n)*export const one = price\(1\);\r\n$/,
  );
  expect(await call('get_diagnostics', { file: 'src/use.ts' })).toMatch(/^No problems/);
  await call('apply_quick_fix', { file: 'a.py', line: 1 });
  expect(await textOf('a.py')).toBe('"😀"; \r\nx = 1\n');
});

async function changed(files, edits) {
  const workspace = nodeWorkspace(tempFolder(files));
  const work = workOnDraft(workspace);
  for (const [path, text] of Object.entries(edits)) {
    if (text?.from) await work.files.move(text.from, path);
    else await (text === null ? work.files.remove(path) : work.files.write(path, utf8(text)));
  }
  const { changes } = await work.finish();
  const after = withChanges(workspace.disk, changes, workspace.blobs);
  const comparison = { changes, before: workspace.disk, after, touched: after.paths };
  const findings = await findingsOn(workspace, comparison);
  const untilTheTestEnds = { own: 1e6, around: 1e6, whenBehind: 1e6 };
  const remark = await remarkOn(workspace, comparison, new AbortController().signal, untilTheTestEnds);
  return { findings: findings.map(({ level, path, line }) => (path ? `${path}:${line}` : level)), remark };
}

test.each([
  ['an old problem that only moves', { 'src/page.ts': `\n\n${shop['src/page.ts']}` }, ['ok']],
  ['one more like an old one', { 'src/page.ts': `const more: string = 2;\n${shop['src/page.ts']}` }, ['src/page.ts:1']],
  ['a file that is moved', { 'src/view.ts': { from: 'src/page.ts' } }, ['ok']],
  ['a break two imports away', { 'src/price.ts': 'export const price = String;' }, ['src/page.ts:2']],
  ['a removed import', { 'src/price.ts': null }, ['src/cart.ts:1']],
  ['a changed option', { 'tsconfig.json': config({}, { include: ['src'] }) }, ['src/cart.ts:1']],
  ['a file that nothing checks', { 'a.md': 'a' }, []],
])('the review tells what is new after %s', async (_, edits, expected) => {
  expect((await changed(shop, edits)).findings).toEqual(expected);
});

test('among many projects, the review checks first those that use the changed package, and names the rest', async () => {
  const others = [...'abcdefgh'].flatMap((name) => [
    [`${name}/tsconfig.json`, config({ lib: undefined, noLib: true })],
    [`${name}/a.ts`, 'export {};'],
  ]);
  const files = { ...npmWorkspaces, ...Object.fromEntries(others) };
  const { findings } = await changed(files, { 'packages/price/index.ts': 'export {};' });
  expect(findings).toEqual(['web/a.ts:1', 'info']);
});

test("an edit's result lists what it broke, and not what mending the syntax uncovers", async () => {
  const { remark } = await changed(shop, { 'src/price.ts': 'export const price = () => missing;' });
  expect(placesIn(remark)).toEqual(['src/price.ts:1:28 error TS2304', 'src/cart.ts:2:28 error TS2554']);
  const page = shop['src/page.ts'];
  expect((await changed({ ...shop, 'src/page.ts': `${page}(` }, { 'src/page.ts': page })).remark).toBeUndefined();
});
