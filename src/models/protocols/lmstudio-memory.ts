// Loads and unloads LM Studio's models. It evicts only those that a chat request loaded, so Lathe unloads its own.
import { ModelError } from '../../core/model';
import { forget, load, save } from '../../storage/records';
import { listModels } from '../catalogue';
import { failureOf, wordsOf } from '../errors';
import { bodyOf, send } from '../http';
import type { Listed, Server } from '../server';

/** As long as LM Studio keeps an idle model that it loaded by itself. */
const IDLE_MS = 60 * 60_000;

/** The one that Lathe loaded. It is stored, since opening a folder reloads the page, and tabs share the server. */
type Own = { model: string; instance: string; window?: number; usedAt: number };

const keyOf = ({ url }: Server) => `settings/loaded-at/${url}`;
const idleTimers = new Map<string, ReturnType<typeof setTimeout>>();

const find = async (server: Server, model: string, signal: AbortSignal) =>
  (await listModels(server, signal))?.find(({ name }) => name === model);

/** Resolves to the model as it is listed afterwards. Before version 0.4 it stays unloaded, and the chat request loads it. */
export async function loadModel(
  server: Server,
  model: string,
  window: number,
  signal: AbortSignal,
): Promise<Listed | undefined> {
  const listed = await find(server, model, signal);
  // A second load would make a second copy.
  if (listed?.loaded) return listed;
  await unloadOwn(server, signal);
  // Stop does not end this request: the load would go on, and nobody would unload it.
  const unending = new AbortController().signal;
  const response = await send(server, '/api/v1/models/load', unending, { model, context_length: window });
  const body = (await bodyOf(response)) as { error?: unknown; instance_id?: string };
  if (/unexpected endpoint/i.test(wordsOf(body)) || (response.status === 404 && !body.error)) return listed;
  if (!response.ok || body.error) {
    const cure = 'Eject other models in LM Studio, lower "Context window" in Settings, or choose a smaller model.';
    throw new ModelError('refused', `${model} could not be loaded. ${failureOf(server, body).message}\n${cure}`);
  }
  const loaded = await find(server, model, unending);
  const own: Own = { model, instance: body.instance_id ?? model, window: loaded?.window, usedAt: Date.now() };
  save(keyOf(server), own);
  return loaded;
}

/** Starts the idle time again, if the model is the one that Lathe loaded. */
export async function markUsed(server: Server, model: string): Promise<void> {
  const own = await load<Own>(keyOf(server));
  if (own?.model !== model) return;
  const usedAt = Date.now();
  save(keyOf(server), { ...own, usedAt });
  const unloadIfIdle = async () => {
    if ((await load<Own>(keyOf(server)))?.usedAt === usedAt) await unloadOwn(server, AbortSignal.timeout(60_000));
  };
  clearTimeout(idleTimers.get(server.url));
  // A server that has gone meanwhile holds no model.
  idleTimers.set(
    server.url,
    setTimeout(() => unloadIfIdle().catch(() => {}), IDLE_MS),
  );
}

/** One that has another window by now was loaded again by the person, and is theirs. */
async function unloadOwn(server: Server, signal: AbortSignal): Promise<void> {
  const own = await load<Own>(keyOf(server));
  const listed = own && (await find(server, own.model, signal));
  if (own && listed?.loaded && listed.window === own.window) {
    await (await send(server, '/api/v1/models/unload', signal, { instance_id: own.instance })).text();
  }
  forget(keyOf(server));
}
