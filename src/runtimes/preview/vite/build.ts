// Bundles a page's modules with esbuild. Packages are a bundle of their own, which an edit does not make again.
import * as esbuild from 'esbuild-wasm';
import wasmURL from 'esbuild-wasm/esbuild.wasm?url';
import { messageOf } from '../../../core/failure';
import type { Path } from '../../../core/path';
import type { PageFault } from '../../../core/preview';
import { adaptScript, named } from '../adapt-script';
import { HOOKS } from '../protocol';
import { type Config, readConfig } from './config';
import { BUILT, type BuildHost, type BuildJob, type BuildResult, type Built } from './job';
import { ENTRY, type Pass, projectPlugin } from './plugin';
import { resolver } from './resolve';
import { SheetFault, tailwindSheets } from './tailwind-sheets';
import { treeOf } from './tree';

type Packages = { settings: string; stamps: Map<Path, string>; script: Blob; styles: string };

const MOST_FAULTS = 10;
const KEPT_PACKAGE_BUNDLES = 3;
const NOT_LOADED = 'The bundler could not be loaded. It is downloaded on first use, so go online and try again.';

let isStarted = false;
let running: Pass;
/** It remembers what it has parsed, so a second build parses only what changed. */
let warm: { settings: string; context: esbuild.BuildContext } | undefined;
let packageBundles: Packages[] = [];
let stripped = { source: '', code: '' };

async function stripTypes(source: string): Promise<string> {
  if (stripped.source !== source) stripped = { source, code: (await esbuild.transform(source, { loader: 'ts' })).code };
  return stripped.code;
}

const optionsFor = ({ define, compilerOptions }: Config): esbuild.BuildOptions => ({
  entryPoints: [ENTRY],
  outfile: '/bundle.js',
  bundle: true,
  write: false,
  format: 'esm',
  logLevel: 'silent',
  jsx: 'automatic',
  jsxDev: true,
  tsconfigRaw: { compilerOptions },
  define: {
    'process.env.NODE_ENV': '"development"',
    'import.meta.env': `${HOOKS}.env`,
    'import.meta.hot': 'undefined',
    ...define,
  },
  plugins: [projectPlugin(() => running)],
});

const outputOf = ({ outputFiles }: esbuild.BuildResult, ending: string) =>
  outputFiles?.find(({ path }) => path.endsWith(ending))?.text ?? '';

async function bundleApp(pass: Pass, config: Config): Promise<esbuild.BuildResult> {
  const settings = JSON.stringify(config);
  if (warm?.settings !== settings) {
    const options = {
      ...optionsFor(config),
      sourcemap: 'external',
      sourcesContent: false,
      banner: { js: '//' },
    } as const;
    const context = await esbuild.context(options);
    await warm?.context.dispose();
    warm = { settings, context };
  }
  running = pass;
  return warm.context.rebuild();
}

/** A bundle that holds more packages than are wanted will do, since each runs only when it is imported. */
async function bundlePackages(wanted: Path[], pass: Omit<Pass, 'entry'>, config: Config): Promise<Packages> {
  const settings = JSON.stringify([config, pass.job.root]);
  const stamps = new Map(
    await Promise.all(wanted.map(async (path) => [path, await pass.tree.host.stamp(path)] as const)),
  );
  const fits = (kept: Packages) =>
    kept.settings === settings && wanted.every((path) => kept.stamps.get(path) === stamps.get(path));
  const known = packageBundles.find(fits);
  if (known) return known;

  const loaders = wanted.map((path) => `${JSON.stringify(path)}: () => require(${JSON.stringify(`/${path}`)})`);
  running = { ...pass, entry: `${HOOKS}.packages = { ${loaders.join(', ')} };` };
  const result = await esbuild.build(optionsFor(config));
  const { code } = adaptScript(outputOf(result, '.js'), BUILT.packages, 'module');
  const script = new Blob([named(code, BUILT.packages)], { type: 'text/javascript;charset=utf-8' });
  const made = { settings, stamps, script, styles: outputOf(result, '.css') };
  packageBundles = [made, ...packageBundles].slice(0, KEPT_PACKAGE_BUNDLES);
  return made;
}

/** One line for each script of the page, at the line that it has there. */
function entryOf({ entries }: BuildJob): string {
  const lines: string[] = [];
  for (const [index, entry] of entries.entries()) {
    const specifier = 'src' in entry ? entry.src.replace(/^(?![./])/, './') : `?script=${index}`;
    lines[entry.line - 1] = `${lines[entry.line - 1] ?? ''}import ${JSON.stringify(specifier)};`;
  }
  return lines.join('\n');
}

async function bundleAll(job: BuildJob, pass: Omit<Pass, 'entry'>, config: Config): Promise<Built> {
  const packages = new Set<Path>();
  const scripts: string[] = [];
  const sheets = tailwindSheets(pass.tree.host);
  const appPass = { ...pass, entry: entryOf(job), packages, scripts, stylesOf: sheets.stylesOf };
  let app = await bundleApp(appPass, config);
  // Which classes are used is known only once every script has been read.
  if (await sheets.update([job.html, ...scripts])) app = await bundleApp(appPass, config);
  const installed = await bundlePackages([...packages], pass, config);

  const { code, imports } = adaptScript(outputOf(app, '.js'), BUILT.app, 'module');
  return {
    app: named(code, BUILT.app),
    imports,
    sourceMap: outputOf(app, '.js.map'),
    packages: installed.script,
    appStyles: outputOf(app, '.css'),
    packageStyles: installed.styles,
    usesVariables: scripts.some((text) => text.includes('import.meta.env') && text.includes('VITE_')),
    warnings: config.warnings,
  };
}

function faultOf({ text, location, detail }: esbuild.Message, { page }: BuildJob): PageFault {
  const file = location?.file === `generated:${ENTRY}` ? page : location?.file.replace(/\?.*/, '');
  const fault: PageFault = { text, missingPackage: detail?.missingPackage };
  return file && !file.startsWith('generated:') ? { ...fault, path: file as Path, line: location?.line } : fault;
}

/** Builds must not overlap. */
export async function build(job: BuildJob, host: BuildHost): Promise<BuildResult> {
  try {
    if (!isStarted) await esbuild.initialize({ wasmURL, worker: false });
    isStarted = true;
  } catch {
    return { faults: [{ text: NOT_LOADED }] };
  }
  const tree = treeOf(host);
  const config = await readConfig(tree, job.home, job.root, stripTypes);
  try {
    return await bundleAll(job, { job, tree, resolve: resolver(tree, job.root, config.aliases) }, config);
  } catch (error) {
    if (error instanceof SheetFault) return { faults: [error.fault] };
    const messages = (error as Partial<esbuild.BuildFailure>).errors?.slice(0, MOST_FAULTS);
    const faults = messages?.map((message) => faultOf(message, job)) ?? [{ text: messageOf(error) }];
    // A plugin that was not run may be what would have found it.
    const hints = faults.some(({ text }) => text.startsWith('Cannot find')) ? config.warnings : [];
    return { faults: [...faults, ...hints.map((text) => ({ text }))] };
  }
}
