// Parses and bundles the project's files, whose cost has no bound, away from the executor. It runs none of them.
import { expose, type Remote, releaseProxy } from 'comlink';
import { adaptPage } from './adapt-page';
import { adaptScript, named } from './adapt-script';
import type { BuildHost, BuildJob } from './vite/job';

const api = {
  adaptPage,
  adaptScript(source: string, url: string, kind: 'script' | 'module') {
    const { code, imports } = adaptScript(source, url, kind);
    return { code: named(code, url), imports };
  },
  async build(job: BuildJob, host: BuildHost) {
    const { build } = await import('./vite/build');
    return build(job, host).finally(() => (host as Remote<BuildHost>)[releaseProxy]());
  },
};

export type PreviewWorkerApi = typeof api;

expose(api);
