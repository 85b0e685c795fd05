// Runs a GGUF model inside the tab with wllama, which is llama.cpp in WebAssembly.
import { type ChatCompletionParams, Wllama } from '@wllama/wllama';
import wasm from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { messageOf } from '../../core/failure';
import { ModelError } from '../../core/model';
import { failureOf } from '../errors';
import { type Adapter, type Target, thinkingLevelOf } from '../protocols/adapter';
import { chunkReader } from '../protocols/chat-reply';
import { chatRequest } from '../protocols/chat-request';
import { bytesOf } from './files';
import { grammarFor } from './grammar';

/** The engine has 4 GB for the weights and the window together. */
const USUAL_WINDOW = 8192;
/** In tokens. Progress is told, and Stop is heard, only between batches, and a token can take a thread seconds. */
const BATCH = { cpu: 16, gpu: 256 };
const IDLE_MS = 15 * 60_000;
/** A request that fails with these was sound. */
const COMPUTE_FAULT = /compute error|gpu|device|alloc/i;
const OUT_OF_MEMORY = /alloc|memory|\bOOM\b|out of bounds/i;

/** One at a time, since each takes gigabytes. */
let running: { name: string; key: string; engine: Wllama; ready: Promise<void>; complaints: string[] } | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;

/** The models, each with its window, that failed on the GPU since the page was loaded. */
const failedOnGpu = new Set<string>();

const hasGpu = async () => Boolean(await navigator.gpu?.requestAdapter());

/** With a `name`, only if that is the model in memory. */
export function unload(name?: string): void {
  if (name && running?.name !== name) return;
  void running?.engine.exit();
  running = undefined;
}

/** Has the service worker store the engine, so that a stored model works offline from the start. */
export async function fetchEngine(): Promise<void> {
  await (await fetch(wasm)).blob();
}

function load({ name, bytes }: Target['model'], window: number, cpuOnly: boolean) {
  const key = `${name} ${bytes} ${window} ${cpuOnly}`;
  if (running?.key === key) return running;
  unload();
  const complaints: string[] = [];
  const quiet = () => {};
  const error = (...words: unknown[]) => complaints.push(words.map(messageOf).join(' '));
  const engine = new Wllama(
    { default: new URL(wasm, location.href).href },
    { logger: { debug: quiet, log: quiet, warn: quiet, error } },
  );
  // Its build for older browsers would come from a CDN.
  engine.setCompat(null);
  const ready = bytesOf(name).then(async (file) =>
    engine.loadModel([file], {
      n_ctx: window,
      n_gpu_layers: cpuOnly ? 0 : undefined,
      n_parallel: 1,
      n_batch: cpuOnly || !(await hasGpu()) ? BATCH.cpu : BATCH.gpu,
      jinja: true,
      ctx_shift: false,
      warmup: false,
    }),
  );
  running = { name, key, engine, ready, complaints };
  return running;
}

export function builtIn({ server, model, settings }: Target): Adapter {
  if (!('Suspending' in WebAssembly))
    throw new ModelError('refused', 'The built-in model needs Chrome or Edge 137 or later.');
  const window = Math.min(settings.window ?? USUAL_WINDOW, model.largestWindow ?? USUAL_WINDOW);
  const style = { protocol: `built-in ${model.name}`, alternates: true };

  const fit = `${model.name} ${window}`;

  function whyItFailed(error: unknown, complaints: string[]): ModelError {
    const words = [...complaints.filter((line) => /error|fail/i.test(line)).slice(0, 1), messageOf(error)].join(' ');
    if (OUT_OF_MEMORY.test(words)) {
      return new ModelError(
        'refused',
        `There is not enough memory for ${model.name}. Close other tabs, lower "Context window" in Settings, under Models, or choose a smaller model.`,
      );
    }
    return new ModelError(
      'refused',
      `${model.name} could not be run. The file may be damaged, or of a kind that the engine does not know: ${words.slice(0, 300)}`,
    );
  }

  const adapter: Adapter = {
    window,
    tools: model.tools ?? false,
    vision: false,
    howToRaiseWindow: 'Raise "Context window" in Settings, under Models, or use a model server.',

    async stream(exchange) {
      const { request, taught, signal, reply } = exchange;
      const cpuOnly = Boolean(settings.cpuOnly) || failedOnGpu.has(fit);
      clearTimeout(idle);
      const say = (status?: string) => {
        reply.status = status;
        reply.changed();
      };
      // The engine looks at the signal only between batches, which can be many seconds apart.
      const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      const { engine, ready, complaints } = load(model, window, cpuOnly);
      const read = chunkReader(reply, style.protocol);
      try {
        if (!engine.isModelLoaded())
          say(failedOnGpu.has(fit) ? 'The GPU could not run the model. Loading it on the CPU' : 'Loading the model');
        await Promise.race([ready, stopped]);
        say('Reading the request');
        const answered = engine.createChatCompletion({
          ...(chatRequest(request, style) as ChatCompletionParams),
          // With its own tools, a model is held to their schemas by the engine.
          grammar: taught && grammarFor(taught),
          temperature: request.temperature ?? 0.3,
          max_tokens: request.longestReply,
          chat_template_kwargs: { enable_thinking: (thinkingLevelOf(settings, request) ?? 'off') !== 'off' },
          cache_prompt: true,
          return_progress: true,
          abortSignal: signal,
          stream: true,
          onData(chunk) {
            reply.status = undefined;
            const { cache_n = 0, prompt_n = 0, predicted_n = 0 } = chunk.timings ?? {};
            if (prompt_n) reply.usage = { input: cache_n + prompt_n, output: predicted_n, cached: cache_n };
            read(chunk);
          },
        });
        await Promise.race([answered, stopped]);
      } catch (error) {
        signal.throwIfAborted();
        const isRefusal = (error as { type?: string }).type === 'inference_error';
        if (isRefusal && !COMPUTE_FAULT.test(messageOf(error))) throw failureOf(server, messageOf(error));
        unload();
        // WebGPU does not tell how much memory there is, so trying is the only way to know.
        if (cpuOnly || !(await hasGpu())) throw whyItFailed(error, complaints);
        failedOnGpu.add(fit);
        Object.assign(reply, { text: '', thinking: '', calls: [] });
        await adapter.stream(exchange);
      } finally {
        clearTimeout(idle);
        idle = setTimeout(unload, IDLE_MS);
      }
    },
  };
  return adapter;
}
