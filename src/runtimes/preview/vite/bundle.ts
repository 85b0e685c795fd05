// The executor's side of a build: lends the bundler the files, and adds what it may not touch itself.
import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { Failure } from '../../../core/failure';
import type { Reader } from '../../../core/files';
import { childOf, type Path } from '../../../core/path';
import type { PageFault, SourceLine } from '../../../core/preview';
import type { Work } from '../../../workspace/workspace';
import type { Linked } from '../../links/linked';
import { parseEnv } from '../../node/env-file';
import type { Entry } from '../adapt-page';
import { build } from '../engine';
import { type Project, readText } from '../project';
import { HOOKS } from '../protocol';
import { stampOf } from '../tracking';
import { BUILT } from './job';

export const BUNDLE_TAGS = [
  ...[BUILT.packageStyles, BUILT.appStyles].map((url) => `<link rel="stylesheet" href="${url}">`),
  ...[BUILT.packages, BUILT.app].map((url) => `<script type="module" src="${url}"></script>`),
].join('');

export type Bundle = {
  /** By URL. */
  files: Map<string, Blob>;
  imports: string[];
  warnings: string[];
  locate(url: string, line: number, column: number): SourceLine | undefined;
};

export class BuildFailed extends Failure {
  constructor(readonly faults: PageFault[]) {
    super('invalid', 'The page does not build.');
  }
}

type Source = { files: Reader & Linked; work: Work };

const ENV_FILES = ['.env', '.env.local', '.env.development', '.env.development.local'];
const FIXED_ENV = { MODE: 'development', DEV: true, PROD: false, SSR: false, BASE_URL: '/' };

/** These are secret files, so reading one asks. One that is refused is left out. */
async function variablesIn(files: Reader, home: Path): Promise<Record<string, string | undefined>> {
  const all: Record<string, string | undefined> = {};
  for (const name of ENV_FILES)
    Object.assign(all, parseEnv(await readText(files, childOf(home, name)).catch(() => '')));
  return Object.fromEntries(Object.entries(all).filter(([name]) => name.startsWith('VITE_')));
}

export async function bundlePage(project: Project, html: string, entries: Entry[], source: Source): Promise<Bundle> {
  const { page, root, viteHome: home = root } = project;
  const { files, work } = source;
  const built = await build(
    { home, root, page, html, entries },
    {
      list: (folder) => files.list(folder).catch(() => []),
      read: files.read,
      stamp: (path) => files.stat(path).then(stampOf),
      realPath: files.realPath,
      tailwind: async (job) => (await import('./tailwind')).runTailwind(job, home, work),
    },
  );
  if ('faults' in built) throw new BuildFailed(built.faults);

  const env = { ...(built.usesVariables && (await variablesIn(files, home))), ...FIXED_ENV };
  const type = 'text/javascript;charset=utf-8';
  let map: TraceMap | undefined;
  return {
    files: new Map([
      [BUILT.packages, built.packages],
      // On the bundle's first line, which is a comment, so that the source map holds.
      [BUILT.app, new Blob([`${HOOKS}.env = ${JSON.stringify(env)};`, built.app], { type })],
      [BUILT.packageStyles, new Blob([built.packageStyles])],
      [BUILT.appStyles, new Blob([built.appStyles])],
    ]),
    imports: built.imports,
    warnings: built.warnings,
    locate(url, line, column) {
      if (url !== BUILT.app || line < 1) return undefined;
      map ??= new TraceMap(built.sourceMap);
      const at = { line, column: Math.max(0, column - 1) };
      const before = originalPositionFor(map, at);
      const found = before.source ? before : originalPositionFor(map, { ...at, bias: LEAST_UPPER_BOUND });
      const path = found.source?.replace(/\?.*/, '');
      return path && !path.includes(':') ? { path: decodeURI(path) as Path, line: found.line ?? undefined } : undefined;
    },
  };
}
