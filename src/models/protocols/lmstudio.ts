// LM Studio: chat completions, in the window that the model is really loaded with.

import { untilAborted } from '../../core/abort';
import { ModelError } from '../../core/model';
import { USUAL_WINDOW } from '../server';
import type { Adapter, Target } from './adapter';
import { loadModel, markUsed } from './lmstudio-memory';
import { openAi } from './openai';

/** What LM Studio loads a model with when it is not told. */
const DEFAULT_WINDOW = 4096;

/** Marking a model as used waits for storage, which is too slow for each step. */
const MARK_INTERVAL_MS = 60_000;

export function lmStudio({ server, model, settings }: Target): Adapter {
  const chat = openAi({ server: { ...server, url: `${server.url}/v1` }, model, settings });
  const wanted = Math.min(settings.window ?? USUAL_WINDOW, model.largestWindow ?? Number.POSITIVE_INFINITY);
  let loaded = model.loaded !== false;
  let markedAt = 0;

  const adapter: Adapter = {
    ...chat,
    window: model.window ? chat.window : loaded ? (settings.window ?? DEFAULT_WINDOW) : wanted,
    howToRaiseWindow: 'In LM Studio, eject the model and load it again with a larger Context Length.',
    async stream(exchange) {
      if (!loaded) {
        const { reply, signal } = exchange;
        reply.status = 'Loading the model';
        reply.changed();
        const now = await untilAborted(loadModel(server, model.name, wanted, signal), signal);
        loaded = true;
        reply.status = undefined;
        reply.changed();
        adapter.window = now?.window ?? DEFAULT_WINDOW;
        if (adapter.window < wanted && JSON.stringify(exchange.request).length / 3 > adapter.window) {
          const message = `LM Studio loads this model with a window of ${adapter.window} tokens.`;
          throw new ModelError('overflow', message, { window: adapter.window });
        }
      }
      if (Date.now() - markedAt > MARK_INTERVAL_MS) {
        markedAt = Date.now();
        await markUsed(server, model.name);
      }
      await chat.stream(exchange);
    },
  };
  return adapter;
}
