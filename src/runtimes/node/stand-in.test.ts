import { expect, test } from 'vitest';
import '../../testing/node-sandbox.js';
import { openTerminal } from '../../testing/node-shell.js';

async function run(files, command) {
  const terminal = openTerminal(files);
  const { stdout, stderr, exitCode } = await terminal.run(command);
  return { said: `${Buffer.from(stdout + stderr, 'latin1')}exit ${exitCode}`, tree: await terminal.tree() };
}

const SHOP = {
  'src/price.ts': "import { rate } from './rate';\nexport const price = (n: number) => n * rate();",
  'src/rate.ts': 'export const rate = () => 2;\nexport const other = 1;\nexport class Api { get() { return 1; } }',
};

test('Vitest tests run with their configuration, mocks, fake timers, fixtures and snapshots', async () => {
  const { said, tree } = await run(
    {
      ...SHOP,
      'vitest.config.ts': `import { defineConfig } from 'vitest/config'; import react from '@vitejs/plugin-react';
        export default defineConfig({ plugins: [react()], resolve: { alias: { '@': '/src' } }, test: { setupFiles: ['setup.ts'] } });`,
      'setup.ts':
        "import { expect } from 'vitest'; expect.extend({ toBeOdd: (n) => ({ pass: n % 2 === 1, message: () => 'even' }) });",
      'a.test.ts': `import { expect, it, vi } from 'vitest'; import { price } from '@/price'; import { other } from './src/rate';
        const { fake } = vi.hoisted(() => ({ fake: vi.fn(() => 5) })); const late = 0;
        vi.mock(import('./src/rate'), async (original) => ({ ...(await original()), rate: () => fake() + late }));
        it('mocks', () => { expect(price(3)).toBe(15); expect(fake).toHaveBeenCalledOnce(); expect(other).toBeOdd(); });
        it('times', async () => { vi.useFakeTimers(); const f = vi.fn(); setTimeout(f, 1e6); await vi.advanceTimersByTimeAsync(1e6); expect(f).toBeCalled(); });
        it.extend({ n: async ({}, use) => use(4) })('fixtures', ({ n }) => { expect({ n }).toMatchSnapshot(); expect([n]).toMatchInlineSnapshot('[\\n  4,\\n]'); });
        it.skip('skipped'); it('polls', () => expect.poll(() => 1).not.toBe(2));`,
      'b.test.ts': `import { expect, it, vi } from 'vitest'; import { price } from './src/price'; import * as rates from './src/rate';
        it('spies', () => { vi.spyOn(rates, 'rate').mockReturnValue(7); expect(price(1)).toBe(7); vi.restoreAllMocks(); expect(price(1)).toBe(2); });`,
      'c.test.ts': `import { expect, it, vi } from 'vitest'; import { Api, rate } from './src/rate'; vi.mock('./src/rate');
        it('automocks', () => { expect(rate()).toBeUndefined(); vi.mocked(Api.prototype.get).mockReturnValue(3); expect(new Api().get()).toBe(3); });`,
    },
    'vitest run',
  );
  expect(said).toMatch(/stand-in for Vitest.*Tests: 6 passed \| 1 skipped \(7\).*exit 0/s);
  expect(tree['__snapshots__/a.test.ts.snap']).toContain('exports[`fixtures 1`] = `\n{\n  "n": 4,');
});

test('Jest tests run with hoisted mocks, tables, callbacks and the snapshots that Jest wrote', async () => {
  const { said } = await run(
    {
      ...SHOP,
      'package.json': '{"jest":{"moduleNameMapper":{"^~/(.*)$":"<rootDir>/src/$1"}}}',
      '__mocks__/left-pad.js': 'module.exports = 9;',
      '__tests__/__snapshots__/a.ts.snap': 'exports[`s snaps 1`] = `"old"`;',
      '__tests__/a.ts': `import { jest } from '@jest/globals'; import { price } from '~/price'; import { Api } from '../src/rate';
        jest.mock('../src/rate', () => ({ ...jest.requireActual('../src/rate'), rate: () => 10, Api: jest.fn(() => ({ a: 1 })) }));
        describe('s', () => {
          it.each([[1, 10], [2, 20]])('%i', (a, b) => expect(price(a)).toBe(b));
          it('calls back', (done) => { expect([new Api().a, require('left-pad')]).toEqual([1, 9]); setTimeout(done); });
          it('snaps', () => expect('new').toMatchSnapshot());
        });`,
    },
    'jest',
  );
  expect(said).toMatch(/FAIL __tests__\/a.ts > s > snaps.*old.*new.*Tests: 1 failed \| 3 passed.*exit 1/s);
});

test('Mocha tests share a process and a context, and can skip themselves', async () => {
  const { said } = await run(
    {
      '.mocharc.yml': 'recursive: true\nrequire: [setup.js]',
      'setup.js': 'exports.mochaHooks = { beforeEach() { this.n = 1; } };',
      'test/a.js':
        "describe('a', function () { before(function () { global.k = this.m = 2; }); it('x', function () { require('assert').equal(this.n + this.m, 3); }); });",
      'test/z/b.js':
        "it('y', function () { if (k) this.skip(); throw 1; }); it('slow', function (done) { this.timeout(5); });",
    },
    'mocha',
  );
  expect(said).toMatch(/timed out after 5ms.*Tests: 1 failed \| 1 passed \| 1 skipped.*exit 1/s);
});

test.each([
  ['vitest', "it('t', () => {\n  expect({ a: 1 }).toEqual({ a: 2 });\n});", /- +"a": 2.*\+ +"a": 1.*a\.test\.js:2:/s],
  ['vitest', "it('t', () => expect(() => require('child_process').fork('x')).toThrow());", /FAIL.*cannot work/s],
  ['vitest', "it('t', () => { Promise.reject(new Error('stray')); });", /nothing caught.*stray/s],
  ['vitest', "import 'missing'; it('t', () => {});", /Cannot find package 'missing'/],
  ['vitest', '', /No test suite/],
  ['jest', "it('t', () => process.exit(0));", /process\.exit/],
  ['jest', "it('t', () => expect.assertions(1));", /Expected 1 assertions/],
  ['jest', "beforeAll(() => nope); it('t', () => {});", /nope is not defined/],
  ['jest --env=puppeteer', "it('t', () => {});", /puppeteer cannot work/],
  ['jest', "describe('d', async () => { it('t', () => {}); });", /Promise from "describe"/],
  ['jest', "jest.mock('./missing'); it('t', () => {});", /Cannot find module/],
  ['jest --bail 1 --testPathIgnorePatterns none', "it('t', () => nope);", /ignores --bail\..*nope is not/s],
  ['vitest --typecheck', '', /has no --typecheck/],
  ['jest none', '', /No test files/],
])('%s fails on: %s', async (command, source, says) => {
  const { said } = await run({ 'a.test.js': source }, `${command} --globals`);
  expect(said).toMatch(says);
  expect(said).toMatch(/exit 1$/);
});

test.each([
  [
    'jest',
    `it('a', async (done) => done()); it('b', (done) => { done(); done(); }); it('c', () => 5);
    it('d', () => { beforeEach(() => {}); }); describe('e', () => { beforeAll(() => nope); it('f', () => {}); });`,
    'Tests: 5 failed (5)',
  ],
  [
    'vitest --globals',
    `import whole, { rate } from './src/rate'; vi.mock('./src/rate', () => ({ other: 1 }));
    it('a', () => expect(rate).toBeUndefined()); it('b', () => expect(whole.other).toBe(1));
    it('c', () => { expect.poll(() => 1).toBe(2); }); it.concurrent('d', ({ expect }) => expect.assertions(1));`,
    'Tests: 4 failed (4)',
  ],
])('what the real %s refuses fails here too', async (command, source, says) => {
  expect((await run({ ...SHOP, 'a.test.js': source }, command)).said).toContain(says);
});

test('an installed Jest with no transform cannot read import', async () => {
  const files = { 'node_modules/babel-jest/index.js': '', 'a.test.js': "import 'fs';\nit('t', () => {});" };
  expect((await run(files, 'jest; echo {} > .babelrc; jest')).said).toMatch(/no transform.*1 failed.*1 passed/s);
});
