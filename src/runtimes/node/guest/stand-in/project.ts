// Sets a sandbox up as a project's tests expect it: its aliases, its assets, its variables and its DOM.
import type { Plan } from '../../job';
import { path } from '../builtins/path';
import { process } from '../builtins/process';
import { isObject } from '../errors';
import { setGlobals } from '../globals';
import { importFrom } from '../modules/loader';
import { kindOf, readText } from '../modules/packages';
import { resolve } from '../modules/resolve';
import { rules } from '../modules/rules';
import { refusal } from '../refusals';

function aliasesOf({ aliases }: Plan, specifier: string): string[] {
  return aliases.flatMap(({ find, to, whole }) => {
    if (typeof find === 'string') {
      return `${specifier}/`.startsWith(find.replace(/\/?$/, '/'))
        ? to.map((start) => start + specifier.slice(find.length))
        : [];
    }
    const match = find.exec(specifier);
    if (!match) return [];
    return to.map((target) =>
      whole ? target.replace(/\$(\d)/g, (_, group) => match[group] ?? '') : specifier.replace(find, target),
    );
  });
}

function assetSource(file: string, query: string): string | undefined {
  const exporting = (value: string) => `module.exports = ${JSON.stringify(value)}`;
  if (query === 'raw') return exporting(readText(file));
  if (query === 'url' || /\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?|mp[34])$/.test(file)) return exporting(file);
  if (/\.(vue|svelte|astro)$/.test(file)) throw refusal(`Importing ${file}`, 'the stand-in runs no plugins');
  if (!/\.(s?css|sass|less)$/.test(file)) return undefined;
  return 'module.exports = new Proxy({}, { get: (_, name) => (/^(__esModule|then)$/.test(String(name)) ? undefined : name) })';
}

export function applyPlan(plan: Plan): void {
  Object.assign(process.env, plan.variables);
  rules.aliases = (specifier) => aliasesOf(plan, specifier);
  rules.assetSource = assetSource;
  const fixed: Record<PropertyKey, unknown> = { MODE: 'test', DEV: true, PROD: false, SSR: false, BASE_URL: '/' };
  rules.meta = { env: new Proxy(process.env, { get: (env, name) => env[String(name)] ?? fixed[name] }) };
  for (const [name, source] of Object.entries(plan.define)) {
    const variable = /^(?:process|import\.meta)\.env\.(\w+)$/.exec(name)?.[1];
    const value = () => new Function(`return ${source}`)();
    if (variable) process.env[variable] = value();
    else if (/^[\w$]+$/.test(name)) setGlobals({ [name]: value() });
  }
}

/** What tests need from Node even beside a DOM. */
const KEPT =
  /^(_|URL|Text(En|De)coder|Headers|Request|Response|fetch|console|crypto|performance|process|Buffer|global|eval|[ab]to[ab]$|queueMicrotask|structuredClone|(set|clear)(Timeout|Interval|Immediate)|constructor$|undefined$|NaN$|Infinity$)/;

/** A comment at the top of the file outranks the configuration. */
export async function setUpEnvironment(plan: Plan, file: string): Promise<void> {
  const named = /@(?:vitest|jest)-environment\s+([\w@/-]+)/.exec(readText(file))?.[1] ?? plan.environment;
  const kind = named.replace(/^(jest|vitest)-environment-/, '');
  if (kind === 'node') return;
  if (kind !== 'jsdom' && kind !== 'happy-dom')
    throw refusal(`The test environment ${named}`, 'only node, jsdom and happy-dom do');
  const { JSDOM, Window } = (await importFrom(kind, file)) as Record<
    string,
    new (
      ...args: unknown[]
    ) => { window: object }
  >;
  const url = 'http://localhost:3000/';
  const { window } = JSDOM
    ? new JSDOM('<!DOCTYPE html>', { url, pretendToBeVisual: true })
    : new (Window as NonNullable<typeof Window>)({ url });
  const names = new Set(Object.getOwnPropertyNames(window));
  for (const name in window) names.add(name);
  for (const name of [...names, 'addEventListener', 'removeEventListener', 'dispatchEvent']) {
    const isLanguage = name in globalThis && !/^[a-z]|Event|^(DOM|File|Blob|FormData|Abort|Navigator|Image)/.test(name);
    if (KEPT.test(name) || isLanguage) continue;
    const value: unknown = Reflect.get(window, name);
    setGlobals({ [name]: typeof value === 'function' && /^[a-z]/.test(name) ? value.bind(window) : value });
  }
  setGlobals({ window: globalThis, self: globalThis, top: globalThis, parent: globalThis });
}

/** A setup module is named by a path from the root, or as a package. */
export async function importSetup({ root }: Plan, name: string): Promise<Record<string, unknown>> {
  const from = `${root}/_`;
  const isPackage =
    !/^[./]/.test(name) &&
    !['', '.js', '.ts', '.cjs', '.mjs'].some((ending) => kindOf(path.resolve(root, name + ending)));
  // The runners look for a file as `require` does, so its extension may be left out.
  const exported = await importFrom(isPackage ? name : resolve(path.resolve(root, name), from, 'require'), from);
  return isObject(exported.default) ? { ...exported.default, ...exported } : exported;
}
