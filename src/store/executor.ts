// The page's end of the executor worker. Calls wait until the folder is open, and a `Failure` keeps its type.
import { proxy, type Remote, transfer, wrap } from 'comlink';
import '../core/transfer';
import type { CallHost } from '../core/question';
import type { DraftHandle } from '../executor/draft-handle';
import type { Host } from '../executor/host';
import type { SetApis } from '../executor/sets';
import type { ExecutorWorker, Opening, ServedExecutor } from '../executor/worker';

const channel = new MessageChannel();

export const executor = wrap<ServedExecutor>(channel.port1);

/** Each tool set's functions. Comlink follows the path to them, though its types stop at a nested object. */
export const sets = executor.sets as unknown as { [Name in keyof SetApis]: Remote<SetApis[Name]> };

/** Starts the worker, and resolves to what became of writes that were cut off. Call it once. */
export function openInExecutor(opening: Opening, host: Host) {
  const worker = wrap<ExecutorWorker>(
    new Worker(new URL('../executor/worker.ts', import.meta.url), { type: 'module' }),
  );
  return worker.open(opening, proxy(host), transfer(channel.port2, [channel.port2]));
}

/** The handle can be used at once. */
export function openDraft(chatId: string, host: CallHost): Remote<DraftHandle> {
  const { port1, port2 } = new MessageChannel();
  void executor.serveDraft(chatId, proxy(host), transfer(port2, [port2]));
  return wrap<DraftHandle>(port1);
}
