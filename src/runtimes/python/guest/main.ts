// The guest that holds one Python interpreter, for one run.
import './surroundings';
import { loadPyodide, type PyodideAPI, type PyodideConfig } from 'pyodide';
import type { PyBuffer } from 'pyodide/ffi';
import createPyodideModule from 'pyodide/pyodide.asm.mjs';
import { info } from 'pyodide/pyodide-lock.json';
import { type Bytes, utf8 } from '../../../core/bytes';
import { messageOf } from '../../../core/failure';
import type { Gap } from '../../gaps';
import { connect, serve } from '../../sandbox/guest';
import type { Assets, Guest, Job, Services } from '../protocol';
import adapters from './adapters.py?raw';
import bridge from './bridge.py?raw';
import children from './children.py?raw';
import command from './command.py?raw';
import compiled from './compiled.py?raw';
import environment from './environment.py?raw';
import gaps from './gaps.py?raw';
import { mountHost } from './mount';
import { openOutput } from './output';
import platform from './platform.py?raw';
import preload from './preload.py?raw';
import run from './run.py?raw';
import wheelImports from './wheels.py?raw';

const HOME = 'https://pyodide.invalid/';
const SOURCES = {
  ...{ __init__: '', adapters, bridge, children, command, compiled, environment },
  ...{ gaps, platform, preload, run, wheels: wheelImports },
};

const host = connect<Services>();
let pyodide: PyodideAPI;

async function load({ wasm, library, wheels }: Assets, config: PyodideConfig): Promise<void> {
  const { fetch } = globalThis;
  globalThis.fetch = async (address) =>
    new Response(String(address).endsWith('.wasm') ? wasm : library, {
      headers: { 'content-type': 'application/wasm' },
    });
  pyodide = await loadPyodide({
    createPyodideModule,
    ...config,
    indexURL: HOME,
    lockFileContents: JSON.stringify({ info, packages: {} }),
    packageBaseUrl: HOME,
    env: { HOME: '/home' },
  });
  globalThis.fetch = fetch;
  const { FS } = pyodide;
  FS.mkdirTree('/lib/lathe/_lathe');
  for (const [name, source] of Object.entries(SOURCES)) FS.writeFile(`/lib/lathe/_lathe/${name}.py`, source);
  for (const [name, bytes] of Object.entries(wheels)) FS.writeFile(`/lib/lathe/${name}`, bytes, { canOwn: true });
}

function start({ stdin, ...job }: Job): number {
  const output = openOutput(host.post.print);
  const writer = (stream: 1 | 2) => ({ write: (bytes: Uint8Array) => output.write(stream, bytes), isatty: false });
  const complain = (text: string) => output.write(2, utf8(`python: ${text}\n`));
  let read = 0;
  pyodide.setStdout(writer(1));
  pyodide.setStderr(writer(2));
  pyodide.setStdin({
    isatty: false,
    read(buffer) {
      const part = stdin.subarray(read, read + buffer.length);
      buffer.set(part);
      read += part.length;
      return part.length;
    },
  });
  const files = mountHost(
    pyodide,
    host.call,
    complain,
    job.argv.includes('pytest') && !job.argv.some((word) => word.endsWith('coverage')),
  );
  // The sandbox has shared memory, but not the constructor for it.
  const alarm = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  const bytesOf = (buffer: PyBuffer): Bytes => buffer.toJs();
  const functions = {
    sleep(seconds: number) {
      output.flush();
      Atomics.wait(alarm, 0, 0, seconds * 1000);
    },
    drive(message: string) {
      output.flush();
      return host.call.drive(message);
    },
    spawn(child: string, input: PyBuffer) {
      output.flush();
      files.save();
      const ended = host.call.spawn(JSON.parse(child), bytesOf(input));
      files.refresh();
      return ended;
    },
    gap: (kind: Gap['kind'], text: string) => host.post.gap({ kind, text }),
    derive_key: (hash: string, password: PyBuffer, salt: PyBuffer, iterations: number, size: number) =>
      host.call.deriveKey(bytesOf(password), { hash, salt: bytesOf(salt), iterations }, size),
    compiled_modules: host.call.compiledModules,
    wheel_for(folder: string, module: string) {
      output.flush();
      return host.call.wheelFor(folder, module);
    },
    load_compiled: (key: string) => host.call.loadCompiled(key) ?? undefined,
    keep_compiled: (key: string, code: PyBuffer) => host.post.keepCompiled(key, bytesOf(code)),
  };
  let exitCode = 1;
  try {
    exitCode = pyodide.pyimport('_lathe.run').main(JSON.stringify(job), functions);
  } catch (error) {
    // `os._exit` unwinds the interpreter with a status; anything else is a crash of it.
    const { status } = error as { status?: number };
    if (status === undefined) complain(`the interpreter crashed: ${messageOf(error)}`);
    exitCode = status ?? 1;
  }
  const isSaved = files.save();
  output.flush();
  return exitCode || Number(!isSaved);
}

serve<Guest>({
  async bootCold(assets) {
    await load(assets, { _makeSnapshot: true } as PyodideConfig);
    pyodide.runPython("import sys; sys.path.append('/lib/lathe'); import _lathe.preload");
    return Reflect.get(pyodide, 'makeMemorySnapshot')() as Bytes;
  },
  bootFrom(assets, image) {
    // Pyodide does not grow its memory to fit an image. The image then overwrites all trace of this allocation.
    const roomy: typeof createPyodideModule = async (settings) => {
      const module = await createPyodideModule(settings);
      Reflect.get(module, '_malloc')(image.length);
      return module;
    };
    return load(assets, { _loadSnapshot: image, createPyodideModule: roomy } as PyodideConfig);
  },
  run: start,
});
