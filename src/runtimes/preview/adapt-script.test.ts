import fs from 'node:fs';
import vm from 'node:vm';
import { parse } from 'acorn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adaptPage } from './adapt-page';
import { adaptScript } from './adapt-script';

const URL = 'https://preview.invalid/js/a.js';

/** Runs a script where `real` is the frame's own location. */
function run(code, standIn) {
  const real = { href: 'about:srcdoc' };
  const __lathe = { turn() {}, seen: (value) => (value === real ? (standIn ?? real) : value), owner: (value) => value };
  return JSON.stringify(vm.runInNewContext(code, { __lathe, location: real, window: { location: real } }));
}

test.each([
  'location.href',
  'window.location.href',
  'window.location?.href',
  '(({ location }) => location.href)(window)',
  '((view) => view.location.href)(window)',
  '({ location }).location.href',
  '(function () { return(window).location.href })()',
])('%s reads the stand-in', (code) => {
  expect(run(adaptScript(code, URL, 'script').code, { href: '/shop' })).toBe('"/shop"');
});

const STATEMENTS = [
  'shop.location = "Leeds"',
  'shop.location += 1',
  'shop.location++',
  'delete shop.location',
  '[shop.location] = [3]',
  '[...shop.location] = [3]',
  '({ a: shop.location = 4 } = {})',
  '({ a: shop.location } = { a: 5 })',
  'for (shop.location of [1, 2]) out.push(shop.location)',
  'for (const location in shop) out.push({ location })',
  'out.push(none?.location.href)',
  'out.push({ location() { return this.a }, a: 1 }.location())',
  'out.push(new maker.location.Thing().made)',
  'out.push(typeof location, { location: 1 })',
  'do out.push(1); while (0)',
  'outer: for (const a of [1, 2]) for (;;) continue outer',
  'for (let a = 0; a < 2; a++) if (a) out.push(shop.location); else continue',
];

test('an adapted script does what it did, on the same lines', () => {
  const prelude = 'var out = [], shop = {}, none, maker = { location: { Thing: class { made = 1 } } }';
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...STATEMENTS), { maxLength: 6 }), (statements) => {
      const source = [prelude, ...statements, '[out, shop]'].join(';\n');
      const { code } = adaptScript(source, URL, 'script');
      expect(run(code)).toBe(run(source));
      expect(code.split('\n')).toHaveLength(statements.length + 2);
    }),
  );
});

test('a real library still parses', () => {
  const source = fs.readFileSync('node_modules/react-dom/cjs/react-dom-client.production.js', 'utf8');
  const { code } = adaptScript(source, URL, 'script');
  expect(code).toContain('?.turn()');
  expect(parse(code, { ecmaVersion: 'latest' }).body).toHaveLength(
    parse(source, { ecmaVersion: 'latest' }).body.length,
  );
});

test('relative imports become absolute, and bare ones stay', () => {
  const { imports } = adaptScript("import '../b.js'; export * from '/c.js'; import d from 'd';", URL, 'module');
  expect(imports).toEqual(['https://preview.invalid/b.js', 'https://preview.invalid/c.js', 'd']);
});

test('each element is marked once with its line, whatever the file is called', () => {
  const { html } = adaptPage('<p><b>a\n<p>b</b><br><img/>', { path: 'a"b.html', url: URL });
  const marks = [...html.matchAll(/<(\w+) data-lathe-source="a&quot;b\.html:(\d)"[>/]/g)];
  expect(marks.map(([, tag, line]) => `${tag} ${line}`)).toEqual(['p 1', 'b 1', 'p 2', 'img 2']);
});
