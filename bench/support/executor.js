// Reaches the running app's executor from its page, to time a call without the model or the chat around it.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const COMLINK = fs.readFileSync(createRequire(import.meta.url).resolve('comlink/dist/umd/comlink.js'), 'utf8');

/** Call it before the folder is opened. The page then has `executor`, a `draft` of its own, and `executorStartedAt`. */
export async function tapExecutor(page) {
  await page.addInitScript(`{ ${COMLINK} }`);
  await page.addInitScript(() => {
    const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (message, ...rest) {
      post.call(this, message, ...rest);
      if (message?.path?.[0] !== 'sets' || window.executor) return;
      const { port1, port2 } = new MessageChannel();
      const executor = Comlink.wrap(this);
      Object.assign(window, { executor, draft: Comlink.wrap(port1), executorStartedAt: performance.now() });
      executor.serveDraft('bench', Comlink.proxy({ output() {} }), Comlink.transfer(port2, [port2]));
    };
  });
}

/** Runs a tool on the Draft and throws its changes away. Resolves to its result and the milliseconds that it took. */
export async function timeCall(page, name, input) {
  const { ms, outcome } = await page.evaluate(
    async (call) => {
      const start = performance.now();
      const [prepared] = await draft.prepare([call]);
      const outcome = await draft.run(crypto.randomUUID(), prepared.call, { limit: 30_000 });
      return { ms: performance.now() - start, outcome };
    },
    { name, arguments: input },
  );
  if (!outcome.ok) throw new Error(`${name} failed: ${outcome.failure.message}`);
  return { ms, text: outcome.text };
}
