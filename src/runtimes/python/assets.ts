// The files that Python boots from. The app serves them itself, and its service worker keeps them after first use.
import wasm from 'pyodide/pyodide.asm.wasm?url';
import library from 'pyodide/python_stdlib.zip?url';
import { Failure } from '../../core/failure';
import { nameOf } from '../../core/path';
import type { Assets } from './protocol';

/** src/tooling/python-assets.js puts them there. */
const WHEELS = import.meta.glob<string>('../../../node_modules/.cache/python-wheels/*.whl', {
  query: '?url&no-inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

async function download(address: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(address).catch(() => undefined);
  if (response?.ok) return new Uint8Array(await response.arrayBuffer());
  throw new Failure('not_found', 'Python is not downloaded yet. Go online and try again; it is then kept.');
}

export async function downloadAssets(): Promise<Assets> {
  const wheels = Object.entries(WHEELS).map(
    async ([path, address]) => [nameOf(path), await download(address)] as const,
  );
  const [code, modules, named] = await Promise.all([download(wasm), download(library), Promise.all(wheels)]);
  return { wasm: code, library: modules, wheels: Object.fromEntries(named) };
}
