// Loads ES modules by the browser's own loader, with an import map that leads each specifier to a blob.
import { serve } from './host';
import { addressFor, needsLink } from './resources';

type Module = { address: string; imports: string[] };

const modules = new Map<string, Promise<Module>>();
const mapped = new Set<string>();
let unannounced: Record<string, string> = {};
/** The page's own import map, longest key first. */
let ownMap: [string, string][] = [];

const absolute = (specifier: string, base: string) =>
  /^\.{0,2}\//.test(specifier) ? new URL(specifier, base).href : specifier;

export function adoptImportMap(json: string, base: string): void {
  const { imports = {} } = JSON.parse(json) as { imports?: Record<string, string> };
  const added = Object.entries(imports).map(([key, to]): [string, string] => [absolute(key, base), absolute(to, base)]);
  ownMap = [...ownMap, ...added].sort(([a], [b]) => b.length - a.length);
}

/** Null for a bare name that the page does not map, which the browser then reports. */
function urlOf(specifier: string): string | null {
  const entry = ownMap.find(([key]) => key === specifier || (key.endsWith('/') && specifier.startsWith(key)));
  return URL.parse(entry ? entry[1] + specifier.slice(entry[0].length) : specifier)?.href ?? null;
}

/** Fetches all that the specifiers lead to. They are bare or absolute, as an adapted module's are. */
export async function loadModules(specifiers: string[], seen = new Set<string>()): Promise<void> {
  await Promise.all(
    specifiers.map(async (specifier) => {
      const url = urlOf(specifier);
      if (!url || !needsLink(url) || seen.has(specifier)) return;
      seen.add(specifier);
      const { address, imports } = await moduleAt(url);
      if (!mapped.has(specifier)) unannounced[specifier] = address;
      mapped.add(specifier);
      await loadModules(imports, seen);
    }),
  );
}

function moduleAt(url: string): Promise<Module> {
  const load = async () => {
    const served = await serve({ url, use: 'module' });
    return { address: addressFor(served), imports: served.imports };
  };
  const module = modules.get(url) ?? load();
  modules.set(url, module);
  return module;
}

/** The address for a script element. Its imports work once the import map is announced. */
export async function linkModule(url: string): Promise<string> {
  const { address, imports } = await moduleAt(url);
  await loadModules(imports);
  return address;
}

/** The entries that the browser has not been told yet, as a script element. */
export function takeImportMap(): HTMLScriptElement {
  const textContent = JSON.stringify({ imports: unannounced }).replaceAll('<', '\\u003c');
  unannounced = {};
  return Object.assign(document.createElement('script'), { type: 'importmap', textContent });
}

export function announceModules(): void {
  if (Object.keys(unannounced).length) document.documentElement.appendChild(takeImportMap()).remove();
}

/** Stands in for `import()` in the script at `base`. */
export const importerAt = (base: string) => async (given: unknown, options?: ImportCallOptions) => {
  const specifier = absolute(String(given), base);
  await loadModules([specifier]);
  announceModules();
  return import(specifier, options);
};

export const metaOf = (url: string) => ({ url, resolve: (specifier: string) => urlOf(absolute(specifier, url)) });
