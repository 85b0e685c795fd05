// `require`, `import` and node:module: reads each file once and runs it as the kind of module that it is.

import { DYNAMIC_IMPORT, IMPORT_META } from '../../parser/names';
import { builtinId, builtins } from '../builtins';
import { Buffer } from '../builtins/buffer';
import { path, place } from '../builtins/path';
import { fileURLToPath, pathToFileURL } from '../builtins/url';
import { type AnyFunction, coded, wrongType } from '../errors';
import { loadingPackage, refusal, refusing } from '../refusals';
import { evaluate } from '../stack';
import { EsModule, type Loaded, loadedFrom } from './esm';
import { type Format, formatOf, withAdvice } from './format';
import { checkImport } from './interop';
import { readText } from './packages';
import { PROVIDED, packageFolders, resolve } from './resolve';
import { hasBundlerRules, isInstalled, isTypeScript, rules } from './rules';
import { locateSyntaxError, readModule, toCommonJs, toJavaScript, withDynamicImports } from './source';

/** What each id was found to be: an ES module, or the function that runs a CommonJS one. */
export const compiled = new Map<string, EsModule | ((module: Module) => void)>();
const views = new Map<string, Loaded>();

/** The file that was run, once there is one. */
export const main: { id?: string; module?: Module } = {};

export class Module {
  static _cache: Record<string, Module> = Object.create(null);
  static _extensions: Record<string, (module: Module, file: string) => void> = {
    '.js': runFile,
    '.json': runFile,
    '.node': runFile,
  };
  static _resolveFilename = (request: string, parent?: Module) =>
    resolve(request, parent?.filename ?? `${place.cwd}/_`, 'require');
  static _load = (request: string, parent?: Module): unknown => {
    const mock = rules.mockOf(request, parent?.filename ?? '', 'require');
    return mock ? mock.value : requireId(Module._resolveFilename(request, parent), parent);
  };

  exports: unknown = {};
  filename: string;
  path: string;
  paths: string[];
  loaded = false;
  children: Module[] = [];

  constructor(
    public id = '',
    public parent?: Module | null,
  ) {
    this.filename = id;
    this.path = path.dirname(id);
    this.paths = packageFolders(path.resolve(this.path));
  }

  require(request: string): unknown {
    if (typeof request !== 'string') throw wrongType('id', 'of type string', request);
    return Module._load(request, this);
  }

  _compile(source: string, file: string): void {
    compileCommonJs(file, source)(this);
  }
}

export function requireFor(module: Module) {
  const find = (request: string, options?: { paths?: string[] }) => {
    if (builtinId(request)) return request;
    const from = options?.paths?.map((folder) => new Module(path.resolve(folder, '_'))) ?? [module];
    for (const parent of from.slice(0, -1)) {
      try {
        return Module._resolveFilename(request, parent);
      } catch {
        // The last folder's error is the one to report.
      }
    }
    return Module._resolveFilename(request, from.at(-1));
  };
  return Object.assign((request: string) => module.require(request), {
    resolve: Object.assign(find, { paths: () => module.paths }),
    cache: Module._cache,
    extensions: Module._extensions,
    main: main.module,
  });
}

const notAFile = (id: string): unknown =>
  id.startsWith(PROVIDED) ? rules.provided(id.slice(PROVIDED.length)) : builtins[builtinId(id)?.slice(5) ?? ''];

const asPackage = <T>(id: string, load: () => T): T =>
  isInstalled(id) && id !== main.id ? loadingPackage(load) : load();

export function requireId(id: string, parent?: Module): unknown {
  const known = notAFile(id) ?? Module._cache[id];
  if (known) return known instanceof Module ? known.exports : known;
  const module = new Module(id, parent ?? null);
  if (id === main.id) main.module = Object.assign(module, { id: '.' });
  Module._cache[id] = module;
  parent?.children?.push(module);
  try {
    asPackage(id, () => (Module._extensions[path.extname(id)] ?? runFile)(module, id));
  } catch (error) {
    delete Module._cache[id];
    throw error;
  }
  module.loaded = true;
  return module.exports;
}

function runFile(module: Module, id: string): void {
  const code = compile(id);
  if (!(code instanceof EsModule)) {
    // It is read again if the program drops it from `require.cache`.
    compiled.delete(id);
    code(module);
  } else if (code.run()) {
    throw coded('ERR_REQUIRE_ASYNC_MODULE', `require() cannot load ${id}, which uses top-level await. Use import().`);
  } else {
    const { namespace } = code;
    const marked = new Proxy(namespace, { get: (_, name) => name === '__esModule' || Reflect.get(namespace, name) });
    module.exports = namespace['module.exports'] ?? ('default' in namespace ? marked : namespace);
  }
}

export function compile(id: string) {
  const known = compiled.get(id) ?? compileAnew(id);
  compiled.set(id, known);
  return known;
}

function compileAnew(id: string) {
  if (id.startsWith('data:')) {
    const [head = '', data = ''] = id.split(/,(.*)/s);
    return compileSource(
      `${place.cwd}/[data]`,
      head.endsWith('base64') ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data),
      'module',
    );
  }
  const [file = '', query = ''] = id.split(/\?(?=[^/]*$)/);
  if (file.endsWith('.node')) throw refusal(`The native addon ${file}`, 'it is machine code');
  const asset = rules.assetSource(file, query);
  if (asset !== undefined) return compileCommonJs(file, asset);
  const text = readText(file);
  if (file.endsWith('.json')) {
    return (module: Module) => {
      try {
        module.exports = JSON.parse(text);
      } catch (error) {
        throw new SyntaxError(`${file}: ${(error as Error).message}`);
      }
    };
  }
  return compileSource(file, text, formatOf(file));
}

/** With no `format`, it is CommonJS unless it only parses as an ES module. */
export function compileSource(file: string, text: string, format: Format) {
  const code = toJavaScript(file, text);
  const isOwn = !isInstalled(file);
  if (isOwn && !rules.compilesImports && /^(import[\s{*'"]|export\s)/m.test(code)) checkIsScript(file, code);
  const isForBabel = rules.commonJs && isOwn && (format !== 'module' || /\bjest\.mock\(/.test(code));
  if (isForBabel && !/\bimport\.meta\b/.test(code)) return compileCommonJs(file, toCommonJs(file, code));
  const hoists = rules.spyable && isOwn;
  if (format !== 'module' && !(hoists && /^\s*vi\.mock\(/m.test(code))) {
    try {
      return compileCommonJs(file, code);
    } catch (error) {
      if (!/\b(import|export|await)\b/.test(code)) throw locateSyntaxError(file, code, error);
      if (format) throw withAdvice(locateSyntaxError(file, code, error));
    }
  }
  const syntax = readModule(file, code, hoists);
  // Such a file is often compiled to CommonJS before it runs, and so may use both kinds' variables.
  const isMixed = isOwn && (rules.bundler || (isTypeScript(file) && !format));
  const { require, __filename, __dirname } = commonJsLocals(new Module(file));
  const locals = {
    ...(isMixed && { require, __filename, __dirname }),
    ...sharedLocals(file),
    [IMPORT_META]: metaOf(file),
  };
  const loadImport = (specifier: string) => {
    const module = load(specifier, file);
    const isPlain = isOwn && !hasBundlerRules(file) && !rules.mockOf(specifier, file, 'import');
    if (isPlain && !(module instanceof EsModule)) checkImport(syntax, specifier, file);
    return module;
  };
  return new EsModule(file, syntax, locals, loadImport, (run) => asPackage(file, run));
}

function checkIsScript(file: string, code: string): void {
  try {
    compileCommonJs(file, code);
  } catch (error) {
    const advice = 'Jest has no transform here: use require, or set up Babel, ts-jest or --experimental-vm-modules.';
    throw new SyntaxError(`${file}: ${(error as Error).message}. ${advice}`);
  }
}

const metaOf = (file: string) => ({
  dirname: path.dirname(file),
  filename: file,
  main: file === main.id,
  resolve(specifier: string) {
    if (/^[./]/.test(specifier)) return new URL(specifier, pathToFileURL(file)).href;
    return builtinId(specifier) ?? pathToFileURL(resolve(specifier, file, 'import')).href;
  },
  url: pathToFileURL(file).href,
  ...rules.meta,
});

export const commonJsLocals = (module: Module) => ({
  exports: module.exports,
  require: requireFor(module),
  module,
  __filename: module.filename,
  __dirname: module.path,
});

export function sharedLocals(file: string): Record<string, unknown> {
  const dynamic = (specifier: unknown) => importFrom(String(specifier), file);
  // Packages hide `import()` from bundlers inside `new Function`.
  function Hiding(...parts: string[]) {
    const body = withDynamicImports(parts.pop() ?? '');
    return new Function(DYNAMIC_IMPORT, `return function (${parts}) {${body}\n}`)(dynamic);
  }
  return {
    [DYNAMIC_IMPORT]: Object.assign(dynamic, { Function: Hiding }),
  };
}

function compileCommonJs(file: string, code: string): (module: Module) => void {
  const shared = sharedLocals(file);
  const start = `(function(${Object.keys(shared)}){return function(exports,require,module,__filename,__dirname){`;
  const make = evaluate(start, withDynamicImports(code, file), '\n}})', file) as (...locals: unknown[]) => AnyFunction;
  return (module) => void make(...Object.values(shared)).apply(module.exports, Object.values(commonJsLocals(module)));
}

export function loadId(id: string, importer: string): Loaded {
  const code = notAFile(id) || Module._cache[id] ? compiled.get(id) : compile(id);
  if (code instanceof EsModule) return code;
  const looksInside = hasBundlerRules(importer) && !isInstalled(importer);
  const key = `${looksInside} ${id}`;
  const view = views.get(key) ?? loadedFrom(() => requireId(id), { looksInside });
  views.set(key, view);
  return view;
}

const mockViews = new WeakMap<object, Loaded>();

function load(specifier: string, importer: string): Loaded {
  const mock = rules.mockOf(specifier, importer, 'import');
  if (!mock) return loadId(resolve(specifier, importer, 'import'), importer);
  const view = mockViews.get(mock) ?? loadedFrom(() => mock.value, { isMock: true });
  mockViews.set(mock, view);
  return view;
}

export async function namespaceAfter(find: () => Loaded): Promise<Record<string, unknown>> {
  // An import never runs inside the code that asked for it.
  await undefined;
  const module = find();
  await module.run();
  return module.namespace;
}

export const importFrom = (specifier: string, importer: string) => namespaceAfter(() => load(specifier, importer));

/** Makes the next import or require of each matching id run it again. */
export function forgetModules(matches: (id: string) => boolean): void {
  for (const id of [...compiled.keys(), ...Object.keys(Module._cache)].filter(matches)) {
    compiled.delete(id);
    delete Module._cache[id];
    for (const looksInside of [true, false]) views.delete(`${looksInside} ${id}`);
  }
}

builtins.module = Object.assign(Module, {
  ...refusing('module', 'the loader takes no hooks, and runs TypeScript by itself', 'register registerHooks'),
  ...{ Module, globalPaths: [], _nodeModulePaths: packageFolders, syncBuiltinESMExports() {}, findSourceMap() {} },
  builtinModules: [...Object.keys(builtins), 'module'].filter(builtinId),
  isBuiltin: (name: string) => Boolean(builtinId(name)),
  enableCompileCache: () => ({ status: 3 }),
  createRequire(from: string | URL) {
    const file = String(from).startsWith('file:') ? fileURLToPath(from) : String(from);
    return requireFor(new Module(file.endsWith('/') ? `${file}_` : file));
  },
});
