// The executor's end of the TypeScript worker: it serves the folder, less secrets, and says what has changed.
import { proxy, type Remote } from 'comlink';
import { MB } from '../../../core/bytes';
import { messageOf } from '../../../core/failure';
import type { Reader } from '../../../core/files';
import { mapParallel } from '../../../core/parallel';
import { isInGit, type Path, ROOT } from '../../../core/path';
import { decode } from '../../../core/text/encoding';
import { toLf } from '../../../core/text/lines';
import { cacheOf } from '../../../workspace/cache/cache';
import type { View } from '../../../workspace/cache/shown';
import type { Workspace } from '../../../workspace/workspace';
import { DisposableWorker } from '../../disposable';
import { mattersToTypeScript, OPAQUE } from '../kinds';
import { type Fix, joinOutcomes, noOutcome, type Outcome } from '../problem';
import { runStep } from '../step';
import type { Compilation, Compiled } from './compile';
import type { Dependents, Reach } from './engine';
import type { Disk, Update } from './mirror';
import type { service } from './typescript-worker';

const LARGEST_SCRIPT = 20 * MB;

/** A long check is cut into steps of about this length, so that the check of an edit can go between them. */
const STEP_MS = 400;
const MOST_IN_A_STEP = 500;

const worker = new DisposableWorker<typeof service>(
  () => new Worker(new URL('./typescript-worker.ts', import.meta.url), { type: 'module' }),
);

const NOT_LOADED = 'its engine is downloaded on first use, so connect to where Lathe is served and try again';

function notLoaded(): never {
  throw new Error(NOT_LOADED);
}

let served: { workspace: Workspace; changed: Set<Path>; secretsVersion: number } | undefined;

async function textOf({ secrets }: Workspace, files: Reader, path: Path): Promise<string | null> {
  const file = await files.open(path).catch(() => null);
  if (!file || file.size > LARGEST_SCRIPT) return null;
  if (secrets.isSecret(path)) return path.endsWith('.json') ? '{}' : OPAQUE;
  const bytes = await file.arrayBuffer().then(
    (buffer) => new Uint8Array(buffer),
    () => files.read(path).catch(() => null),
  );
  const text = bytes && decode(bytes)?.text;
  return typeof text === 'string' ? toLf(text) : null;
}

const diskOf = (workspace: Workspace): Disk => ({
  list: (folders) => mapParallel(folders, (folder) => workspace.disk.list(folder).catch(() => null)),
  read: (paths) => mapParallel(paths, (path) => textOf(workspace, workspace.disk, path)),
  async sources() {
    await cacheOf(workspace).catchUp();
    return (await cacheOf(workspace).shown(ROOT)).files.filter(mattersToTypeScript);
  },
});

/** Gives a function that asks the worker about the files as `view` shows them now. */
async function askerFor({ workspace, raw, touched }: View) {
  const paths = touched().filter((path) => mattersToTypeScript(path) && !isInGit(path));
  const texts = await mapParallel(paths, async (path) => [path, await textOf(workspace, raw, path)] as const);
  const overrides: Update['overrides'] = new Map(texts);
  let distrust = !(await workspace.watch.isLive());
  return <T>(ask: (api: Remote<typeof service>) => Promise<T>) =>
    runStep(worker, async (api, fresh) => {
      if (fresh || served?.workspace !== workspace) await api.connect(proxy(diskOf(workspace))).catch(notLoaded);
      await api.update({ changed: takeChanges(workspace), distrust, overrides });
      distrust = false;
      return ask(api);
    });
}

function takeChanges(workspace: Workspace): Path[] {
  if (served?.workspace !== workspace) {
    const changed = new Set<Path>();
    served = { workspace, changed, secretsVersion: workspace.secrets.version };
    workspace.watch.subscribe((paths) => {
      for (const path of paths) if (!isInGit(path)) changed.add(path);
    });
  }
  const changes = served.secretsVersion === workspace.secrets.version ? [...served.changed] : [ROOT];
  served.secretsVersion = workspace.secrets.version;
  served.changed.clear();
  return changes;
}

/** It stops between steps once `stop` fires. */
export async function checkScripts(view: View, paths: readonly Path[], stop: AbortSignal): Promise<Outcome> {
  const waiting = paths.filter((path) => !view.workspace.secrets.isSecret(path));
  if (!waiting.length) return noOutcome();
  const outcomes: Outcome[] = [];
  try {
    const ask = await askerFor(view);
    while (waiting.length && !stop.aborted) {
      const { taken, ...outcome } = await ask((api) => api.check(waiting.slice(0, MOST_IN_A_STEP), STEP_MS));
      waiting.splice(0, taken);
      outcomes.push(outcome);
    }
  } catch (error) {
    outcomes.push({
      ...noOutcome(),
      notes: [{ about: 'TypeScript and JavaScript were not checked', name: messageOf(error) || NOT_LOADED }],
    });
  }
  return joinOutcomes(outcomes);
}

export const dependentsOf = async (view: View, paths: Path[], reach: Reach): Promise<Dependents> =>
  paths.length ? (await askerFor(view))((api) => api.dependents(paths, reach)) : { files: [], unsearched: [] };

export const compileProject = async (view: View, how: Compilation): Promise<Compiled> =>
  (await askerFor(view))((api) => api.compile(how));

export const scriptFixes = async (view: View, path: Path, line: number): Promise<Fix[]> =>
  (await askerFor(view))((api) => api.fixes(path, line));
