// The executor's side of the workers that adapt and bundle a page's files.
import { proxy } from 'comlink';
import { DisposableWorker } from '../disposable';
import type { PageOptions } from './adapt-page';
import type { BuildHost, BuildJob, BuildResult } from './vite/job';
import type { PreviewWorkerApi } from './worker';

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

// Two, so that a long build holds up no static page.
const adapter = new DisposableWorker<PreviewWorkerApi>(spawn);
const bundler = new DisposableWorker<PreviewWorkerApi>(spawn);

const adapting = { deadline: { ms: 30_000, message: 'A file of the page could not be read in 30 s.' } };
const building = {
  deadline: { ms: 110_000, message: 'The build took over 110 s. Use a dev server, through the runner.' },
};

export const adaptPage = (source: string, options: PageOptions) =>
  adapter.run((api) => api.adaptPage(source, options), adapting);

export const adaptScript = (source: string, url: string, kind: 'script' | 'module') =>
  adapter.run((api) => api.adaptScript(source, url, kind), adapting);

export const build = (job: BuildJob, host: BuildHost) =>
  bundler.run<BuildResult>((api) => api.build(job, proxy(host)), building);
