// Lets unit tests use the search and diagnostics workers: each runs on this thread, behind a real message channel.
// Nothing here can stop a worker, so deadlines are tested in the browser.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expose } from 'comlink';
import { vi } from 'vitest';
import { workOnDraft } from './node-workspace.js';

const inPackages = (url) =>
  fileURLToPath(new URL(`../../node_modules/${url.split('node_modules/').at(-1)}`, import.meta.url));

vi.stubGlobal('addEventListener', () => {});
vi.stubGlobal('Worker', function Worker(url) {
  const { port1, port2 } = new MessageChannel();
  import(fileURLToPath(url)).then((module) => expose(Object.values(module)[0], port2));
  return Object.assign(port1, { terminate: () => port1.close() });
});

// The real engines, loaded from disk where the browser fetches them.
vi.doMock('../../src/runtimes/syntax/grammar-urls', async (original) => ({
  URLS: Object.fromEntries(Object.entries((await original()).URLS).map(([name, url]) => [name, inPackages(url)])),
}));
vi.doMock('@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm?url', () => ({
  default: fs.readFileSync(inPackages('@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm')),
}));
vi.doMock('@ast-grep/wasm', async () => {
  const bindings = await import('@ast-grep/wasm/wasm_bg.js');
  const bytes = fs.readFileSync(inPackages('@ast-grep/wasm/wasm_bg.wasm'));
  const { instance } = await WebAssembly.instantiate(bytes, { './wasm_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  return bindings;
});

/** Gives a function that calls the tools of a set on one layer over the Draft, and returns what the model would read. */
export function caller(createSet, workspace) {
  const set = createSet({ workspace });
  const work = workOnDraft(workspace);
  const context = { ...work, signal: new AbortController().signal, limit: 30_000, output() {} };
  const call = async (name, input = {}) => {
    const tool = set.tools.find((one) => one.name === name);
    const output = await tool.run(tool.parse(input), context);
    return typeof output === 'string' ? output : [output.header, output.text].filter(Boolean).join('\n');
  };
  return Object.assign(call, { work });
}
