import { afterEach, expect, test, vi } from 'vitest';
import { connect } from '../connect';
import { unload } from './engine';

// No GPU is at hand, so the engine is stood in for: on the GPU it fails at `failing.step`.
const failing = vi.hoisted(() => ({ step: '', loads: [] }));
vi.mock('./files', () => ({ bytesOf: async () => new Blob() }));
vi.mock('@wllama/wllama', () => ({
  Wllama: class {
    onGpu = false;
    setCompat() {}
    exit() {}
    isModelLoaded = () => false;
    async loadModel(_, { n_gpu_layers }) {
      this.onGpu = n_gpu_layers !== 0;
      failing.loads.push(this.onGpu ? 'GPU' : 'CPU');
      if (this.onGpu && failing.step === 'load') throw new Error('failed to allocate WebGPU buffer');
    }
    async createChatCompletion({ onData }) {
      onData({ choices: [{ delta: { content: 'Hel' } }] });
      if (this.onGpu && failing.step === 'reply')
        throw Object.assign(new Error('Compute error.'), { type: 'inference_error' });
      onData({ choices: [{ delta: { content: 'lo' }, finish_reason: 'stop' }] });
    }
  },
}));

afterEach(() => {
  unload();
  vi.unstubAllGlobals();
});

test.each([
  ['load', {}, ['GPU', 'CPU']],
  ['reply', {}, ['GPU', 'CPU']],
  ['never', {}, ['GPU']],
  ['never', { cpuOnly: true }, ['CPU']],
])('with a GPU that fails at "%s" and the settings %j, the model is loaded on %j', async (step, settings, loads) => {
  Object.assign(failing, { step, loads: [] });
  vi.stubGlobal('WebAssembly', { Suspending: true });
  vi.stubGlobal('location', { href: 'http://localhost/' });
  vi.stubGlobal('navigator', { gpu: { requestAdapter: async () => ({}) } });
  const model = await connect({ server: { protocol: 'built-in', url: '' }, model: { name: step }, settings });
  const ask = () => model.reply({ system: '', messages: [], tools: [] }, new AbortController().signal, () => {});
  expect([(await ask()).text, (await ask()).text, failing.loads]).toEqual(['Hello', 'Hello', loads]);
});
