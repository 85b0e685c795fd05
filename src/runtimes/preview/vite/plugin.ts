// Leads esbuild to the project's files, and gives imports the meanings that Vite gives them.
import type { Loader, OnLoadArgs, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin } from 'esbuild-wasm';
import { lookup } from 'mrmime';
import { toBase64 } from '../../../core/bytes';
import { messageOf } from '../../../core/failure';
import { extensionOf, type Path, parentOf } from '../../../core/path';
import { pathnameOf, USE_RUNNER } from '../project';
import { HOOKS, ORIGIN } from '../protocol';
import { expandGlobs } from './globs';
import type { BuildJob } from './job';
import { inOneFile } from './one-file';
import { type How, isInstalled, packageNameIn, type Resolve } from './resolve';
import { joinPath, type Tree } from './tree';

/** One run of esbuild. Its paths are the folder's, after a slash. */
export type Pass = {
  job: BuildJob;
  tree: Tree;
  resolve: Resolve;
  /** The code that it starts from. */
  entry: string;
  /** If given, installed scripts are left out and collected here, to be bundled by themselves. */
  packages?: Set<Path>;
  /** Collects the text of the project's own scripts. */
  scripts?: string[];
  /** Gives what to use in place of a style sheet's own text. */
  stylesOf?(path: Path, css: string): string;
};

export const ENTRY = 'entry';

const SCRIPT_LOADERS: Record<string, Loader> = {
  ...{ js: 'js', mjs: 'js', cjs: 'js', jsx: 'jsx', json: 'json' },
  ...{ ts: 'ts', mts: 'ts', cts: 'ts', tsx: 'tsx' },
};
const NEEDS_COMPILER = /^(vue|svelte|astro|mdx|scss|sass|less|styl|pcss|coffee|elm)$/;
const NODE_BUILTIN =
  /^node:|^(assert|buffer|child_process|crypto|events|fs|https?|module|net|os|path|process|stream|tls|tty|url|util|vm|worker_threads|zlib)(\/|$)/;
const HOW: Partial<Record<OnResolveArgs['kind'], How>> = {
  'require-call': 'require',
  'import-rule': 'style',
  'composes-from': 'style',
  'url-token': 'style',
};

const failing = (text: string) => ({ errors: [{ text }] });
const cannotBuild = (what: string) => failing(`The preview cannot build ${what}. ${USE_RUNNER}`);
const generated = (code: string, name: string): OnResolveResult => ({
  namespace: 'generated',
  path: name,
  pluginData: code,
});
/** esbuild goes by the name's ending, and would give a stand-in for `index.mjs` no `module`. */
const standIn = (value: string, name: string) => generated(`module.exports = ${value};`, `${name}.js`);

function unresolved(name: string, importer: Path, kind: OnResolveArgs['kind']): OnResolveResult {
  if (NODE_BUILTIN.test(name)) return standIn('{}', name);
  const isPackage = !/^([./#~]|@\/)/.test(name);
  if (name.startsWith('virtual:')) return cannotBuild(`${name}, which a Vite plugin makes`);
  const text = isPackage
    ? `Cannot find "${name}" in node_modules. Install ${packageNameIn(name)} with the project's package manager.`
    : `Cannot find "${name}".`;
  // Packages try for optional ones, and do without.
  const isOptional = isInstalled(importer) && kind !== 'import-statement';
  if (isOptional) return generated(`throw new Error(${JSON.stringify(text)});`, name);
  return { errors: [{ text, detail: isPackage ? { missingPackage: packageNameIn(name) } : undefined }] };
}

async function resolveImport(pass: Pass, { path: specifier, kind, ...from }: OnResolveArgs): Promise<OnResolveResult> {
  const { job, tree, resolve, packages } = pass;
  if (kind === 'entry-point') return generated(pass.entry, ENTRY);
  if (/^(https?:|data:|\/\/)/.test(specifier) || (kind === 'url-token' && specifier.startsWith('#')))
    return { external: true };
  const importer = from.namespace === 'file' ? (from.importer.slice(1).replace(/\?.*/, '') as Path) : job.page;
  const [, name = '', suffix = ''] = /^(.[^?#]*)(.*)$/s.exec(specifier) ?? [];
  if (from.namespace === 'generated') {
    if (!packages) return { path: `/${await inOneFile(tree, specifier.slice(1) as Path)}` };
    if (!name.startsWith('?'))
      return resolveImport(pass, { ...from, kind, path: specifier, namespace: 'file', importer: `/${job.page}` });
    return { path: `/${job.page}`, suffix: specifier };
  }

  const inPublic = async () =>
    name.startsWith('/') ? tree.firstFile([joinPath(job.root, `public${name}`)]) : undefined;
  const found =
    (await resolve(kind === 'url-token' ? decodeURI(name) : name, importer, HOW[kind] ?? 'import')) ??
    (await inPublic());
  if (kind === 'url-token') {
    // A missing image fails as a request, not the build.
    const meant = found || (name.startsWith('/') ? undefined : joinPath(parentOf(importer), name));
    return { path: meant ? pathnameOf(job.root, meant) + suffix : specifier, external: true };
  }
  if (found === false) return standIn('{}', name);
  if (!found) return unresolved(name, importer, kind);

  const extension = extensionOf(found);
  if (/\b(shared)?worker\b|^\?(react|init)\b/.test(suffix)) return cannotBuild(`imports with ${suffix}`);
  if (NEEDS_COMPILER.test(extension) && !/^\?(raw|url)/.test(suffix)) return cannotBuild(`.${extension} files`);
  if (!packages) return { path: `/${await inOneFile(tree, found)}`, suffix };
  if (!isInstalled(found) || suffix || !SCRIPT_LOADERS[extension]) return { path: `/${found}`, suffix };
  packages.add(found);
  const module = `${HOOKS}.packages[${JSON.stringify(found)}]()`;
  return standIn(name.endsWith('/jsx-dev-runtime') ? `${HOOKS}.marking(${module})` : module, found);
}

async function loadFile({ job, tree, scripts, stylesOf }: Pass, args: OnLoadArgs): Promise<OnLoadResult> {
  const path = args.path.slice(1) as Path;
  const extension = extensionOf(path);
  const pathname = pathnameOf(job.root, path);
  const query = /^\?(\w*)=?(\d*)/.exec(args.suffix);
  const inline = query?.[1] === 'script' ? job.entries[Number(query[2])] : undefined;
  const loader = inline ? 'js' : SCRIPT_LOADERS[extension];
  const exporting = (contents: string): OnLoadResult => ({ contents, loader: 'text' });

  if (query?.[1] === 'raw' || (query?.[1] === 'inline' && extension === 'css')) return exporting(await tree.text(path));
  if (query?.[1] === 'inline') return exporting(`data:${lookup(path)};base64,${toBase64(await tree.host.read(path))}`);
  if (query?.[1] === 'url' || !(loader || extension === 'css')) return exporting(pathname);

  const text = inline && 'code' in inline ? inline.code : await tree.text(path);
  if (!loader)
    return { contents: stylesOf?.(path, text) ?? text, loader: /\.module\.css$/.test(path) ? 'local-css' : 'css' };
  scripts?.push(text);
  const withUrl = text.replace(
    /(?<!["'`])\bimport\.meta\.url\b/g,
    `${HOOKS}.metaOf(${JSON.stringify(ORIGIN + pathname)}).url`,
  );
  return { contents: scripts ? await expandGlobs(withUrl, path, job.root, tree) : withUrl, loader };
}

/** `current` gives the pass that is running, since esbuild keeps its plugins from one build to the next. */
export const projectPlugin = (current: () => Pass): Plugin => ({
  name: 'project',
  setup(build) {
    const reported = (error: unknown) => failing(messageOf(error));
    build.onResolve({ filter: /(?:)/ }, (args) => resolveImport(current(), args).catch(reported));
    build.onLoad({ filter: /(?:)/, namespace: 'file' }, (args) => loadFile(current(), args).catch(reported));
    build.onLoad({ filter: /(?:)/, namespace: 'generated' }, ({ pluginData }) => ({ contents: pluginData }));
  },
});
