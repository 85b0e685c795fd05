// Links and runs ES modules. They become functions, since a sandbox's own `import` can reach no file and take no mock.

import type { Imported, ModuleSyntax } from '../../parser/esm-syntax';
import { DEFAULT_EXPORT } from '../../parser/names';
import { builtinId } from '../builtins';
import { coded, isObject } from '../errors';
import { refusal } from '../refusals';
import { evaluate } from '../stack';
import { isInstalled, rules } from './rules';

/** `isSettled` says that it will never change again, so an importer may copy it. */
type Binding = { get(): unknown; isSettled: boolean };

export interface Loaded {
  /** Returns a promise only if it, or something that it imports, has to wait. */
  run(): Promise<void> | undefined;
  names(seen?: Set<Loaded>): string[];
  binding(name: string, seen?: Set<Loaded>): Binding | undefined;
  readonly namespace: Record<string, unknown>;
  readonly isDone: boolean;
}

const isSpyable = (file: string) => rules.spyable && !isInstalled(file);

/** How often an export has been replaced by a spy. */
let spyings = 0;

/** Finding a binding is slow, so it is found again only after a new spy. */
function readerOf(find: () => Binding | undefined): () => unknown {
  let binding: Binding | undefined;
  let foundAt = -1;
  return () => {
    if (!binding || foundAt !== spyings) [binding, foundAt] = [find(), spyings];
    return binding?.get();
  };
}

function namespaceOf(module: Loaded, spies: Map<string, PropertyDescriptor>): Record<string, unknown> {
  const target = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });
  const readers = new Map(module.names().map((name) => [name, readerOf(() => module.binding(name))]));
  const get = (name: string) => readers.get(name)?.();
  for (const name of [...readers.keys()].sort()) {
    Object.defineProperty(target, name, { value: undefined, enumerable: true, configurable: true, writable: true });
  }
  const isExport = (name: string | symbol): name is string => typeof name === 'string' && name in target;
  const redefine = (name: string | symbol, descriptor: PropertyDescriptor) =>
    rules.spyable && isExport(name) && Boolean(spies.set(name, descriptor) && ++spyings);
  return new Proxy(target, {
    get: (_, name) => (isExport(name) ? get(name) : target[name]),
    getOwnPropertyDescriptor(_, name) {
      const descriptor = Reflect.getOwnPropertyDescriptor(target, name);
      return isExport(name) ? { ...descriptor, value: get(name) } : descriptor;
    },
    set: (_, name, value) => redefine(name, { value }),
    defineProperty: (_, name, descriptor) => redefine(name, descriptor),
    deleteProperty: () => false,
  });
}

/** Vitest objects only when the name is used. */
const lacking = (name: string): Binding => ({
  isSettled: false,
  get() {
    throw new Error(`No "${name}" export is defined on the mock. Return it from the factory of vi.mock.`);
  },
});

/** A CommonJS module, a built-in or a mock, as an import sees it. `produce` may return a promise only for a mock. */
export function loadedFrom(produce: () => unknown, { isMock = false, looksInside = false } = {}): Loaded {
  let result: { value: unknown } | undefined;
  let waiting: Promise<void> | undefined;
  let namespace: Record<string, unknown> | undefined;
  const spies = new Map<string, PropertyDescriptor>();
  const fields = () => (isObject(result?.value) ? result.value : {});
  const module: Loaded = {
    run() {
      if (result || waiting) return waiting;
      const value = produce();
      if (!isMock || !(value instanceof Promise)) result = { value };
      else {
        waiting = value.then((settled) => {
          [result, waiting] = [{ value: settled }, undefined];
        });
      }
      return waiting;
    },
    names: () => [...new Set([...Object.keys(fields()), ...(isMock && rules.spyable ? [] : ['default'])])],
    binding(name, seen) {
      if (isMock && rules.spyable && result && !seen && !(name in fields())) return lacking(name);
      const isWhole = name === 'default' && !(name in fields() && (isMock || (looksInside && fields().__esModule)));
      if (!isWhole && result && !(name in fields())) return undefined;
      const get = () => (spies.has(name) ? spies.get(name)?.value : isWhole ? result?.value : fields()[name]);
      return { get, isSettled: Boolean(result) };
    },
    get isDone() {
      return Boolean(result);
    },
    get namespace() {
      namespace ??= namespaceOf(module, spies);
      return namespace;
    },
  };
  return module;
}

type Instance = { getters: (() => unknown)[]; start(): Promise<void> | undefined };

export class EsModule implements Loaded {
  #state: 'new' | 'running' | 'done' | { waiting: Promise<void> } | { error: unknown } = 'new';
  #instance: Instance | undefined;
  #namespace: Record<string, unknown> | undefined;
  readonly #spies = new Map<string, PropertyDescriptor>();
  readonly #dependencies = new Map<string, Loaded>();
  readonly #exported: Map<string, number>;

  constructor(
    readonly file: string,
    readonly syntax: ModuleSyntax,
    /** Variables that its code sees, unless it declares its own. */
    readonly locals: Record<string, unknown>,
    readonly load: (specifier: string) => Loaded,
    /** Goes around the part of its run that does not wait. */
    readonly around: <T>(run: () => T) => T,
  ) {
    const names = [...syntax.exports.values()].filter((one) => typeof one === 'string');
    this.#exported = new Map([...new Set(names)].map((name, index) => [name, index]));
  }

  get namespace(): Record<string, unknown> {
    this.#namespace ??= namespaceOf(this, this.#spies);
    return this.#namespace;
  }

  get isDone(): boolean {
    return this.#state === 'done';
  }

  names(seen = new Set<Loaded>()): string[] {
    if (seen.has(this)) return [];
    const starred = this.syntax.stars.flatMap((from) => this.#dependency(from).names(seen.add(this)));
    return [...new Set([...this.syntax.exports.keys(), ...starred.filter((name) => name !== 'default')])];
  }

  binding(name: string, seen = new Set<Loaded>()): Binding | undefined {
    const spy = this.#spies.get(name);
    if (spy) return { get: spy.get ?? (() => spy.value), isSettled: false };
    const exported = this.syntax.exports.get(name);
    if (exported === undefined) {
      if (name === 'default' || seen.has(this)) return undefined;
      for (const from of this.syntax.stars) {
        const found = this.#dependency(from).binding(name, seen.add(this));
        if (found) return found;
      }
      return undefined;
    }
    if (typeof exported !== 'string') return this.#imported(exported);
    const passedOn = this.syntax.imports.get(exported);
    if (passedOn) return this.#imported(passedOn);
    const index = this.#exported.get(exported) ?? 0;
    const get = () => {
      const value = this.#instantiate().getters[index]?.();
      const isUnnamed = typeof value === 'function' && exported === DEFAULT_EXPORT && value.name === DEFAULT_EXPORT;
      return isUnnamed ? Object.defineProperty(value, 'name', { value: 'default' }) : value;
    };
    return { get, isSettled: this.isDone && !this.syntax.reassigned.has(exported) };
  }

  run(): Promise<void> | undefined {
    const state = this.#state;
    if (typeof state === 'object' && 'error' in state) throw state.error;
    if (state !== 'new') return typeof state === 'object' ? state.waiting : undefined;
    const fail = (error: unknown) => {
      this.#state = { error };
      throw error;
    };
    const finish = () => {
      this.#state = 'done';
    };
    this.#state = 'running';
    try {
      const runOwn = () => after(this.#runDependencies(), () => this.#instantiate().start());
      const pending = this.around(() => after(this.#runHoisted(), runOwn));
      if (!pending) return void finish();
      const waiting = pending.then(finish, fail);
      this.#state = { waiting };
      return waiting;
    } catch (error) {
      return fail(error);
    }
  }

  #dependency(specifier: string): Loaded {
    const module = this.#dependencies.get(specifier) ?? this.load(specifier);
    this.#dependencies.set(specifier, module);
    return module;
  }

  #imported({ from, name }: Imported): Binding | undefined {
    const module = this.#dependency(from);
    return name === '*' ? { get: () => module.namespace, isSettled: module.isDone } : module.binding(name);
  }

  #runDependencies(): Promise<unknown> | undefined {
    const modules = this.syntax.requests.map((specifier) => this.#dependency(specifier));
    const pending = modules.map((module) => module.run()).filter(Boolean);
    return pending.length ? Promise.all(pending) : undefined;
  }

  /** The hoisted code sees the module's other variables through `late`, as its mocks' functions run afterwards. */
  #runHoisted(): Promise<void> | undefined {
    const { hoisted, imports } = this.syntax;
    if (!hoisted) return undefined;
    const late = Object.create(null);
    for (const [local, imported] of imports) {
      const get = () => {
        this.#dependency(imported.from).run();
        return this.#imported(imported)?.get();
      };
      Object.defineProperty(late, local, { get });
    }
    const isOwn = (name: string | symbol) => typeof name === 'string' && hoisted.others.includes(name);
    const own = new Proxy(
      {},
      { has: (_, name) => isOwn(name), get: (_, name) => (isOwn(name) ? this.#variable(String(name)) : undefined) },
    );
    const start = `(function(${Object.keys(this.locals)}){with(this.own)with(this.late)return async()=>{'use strict';`;
    const make = evaluate(start, hoisted.body, `\n;return{${hoisted.names}}}})`, this.file) as Maker<
      () => Promise<object>
    >;
    return make
      .apply({ own, late }, Object.values(this.locals))()
      .then((variables) => void Object.assign(this.locals, variables));
  }

  #variable(name: string): unknown {
    if (!this.#instance)
      throw new ReferenceError(`Cannot access '${name}' before initialization: vi.mock runs first. Use vi.hoisted.`);
    return this.#instance.getters[this.#exported.size + (this.syntax.hoisted?.others.indexOf(name) ?? 0)]?.();
  }

  /**
   * An import that is settled becomes a constant. The others, which come from a cycle or are reassigned, are read
   * through `with` each time. The function stops after handing out its getters, so that a cycle can call it early.
   */
  #instantiate(): Instance {
    if (this.#instance) return this.#instance;
    const { body, imports, awaits, hoisted } = this.syntax;
    const constants = new Map<string, () => unknown>();
    const live = Object.create(null);
    for (const [local, imported] of imports) {
      const binding = this.#imported(imported);
      if (!binding && !rules.bundler) throw this.#missing(imported);
      if (binding?.isSettled && !isSpyable(this.file)) constants.set(local, binding.get);
      else Object.defineProperty(live, local, { get: readerOf(() => this.#imported(imported)) });
    }
    const getters = [...this.#exported.keys(), ...(hoisted?.others ?? [])].map((name) => `()=>${name}`);
    const scope = constants.size < imports.size ? 'with(this.live)' : '';
    const start =
      `(function(${Object.keys(this.locals)}){${scope}{const[${[...constants.keys()]}]=this.values;` +
      `return ${awaits ? 'async function' : 'function*'}($link$){'use strict';${awaits ? 'await' : 'yield'} $link$([${getters}]);`;
    const make = evaluate(start, body, '\n}}})', this.file) as Maker<
      (link: (getters: Instance['getters']) => unknown) => unknown
    >;
    const instance: Instance = { getters: [], start: () => undefined };
    this.#instance = instance;
    const code = make.apply({ live, values: [...constants.values()].map((get) => get()) }, Object.values(this.locals));
    let open = () => {};
    const running = code((found) => {
      instance.getters = found;
      return new Promise<void>((resolve) => {
        open = resolve;
      });
    });
    if (!awaits) (running as Generator).next();
    instance.start = () => {
      open();
      return awaits ? (running as Promise<void>) : void (running as Generator).next();
    };
    return instance;
  }

  #missing({ from, name }: Imported): Error {
    // A published package does not misspell what it takes from Node.
    if (builtinId(from) && isInstalled(this.file)) return refusal(`${name} of ${from}`, "Lathe's Node lacks it");
    return coded(
      'ERR_MISSING_EXPORT',
      `The requested module '${from}' does not provide an export named '${name}' (imported by ${this.file})`,
      SyntaxError,
    );
  }
}

type Maker<Made> = (...locals: unknown[]) => Made;

/** Goes on at once where there is nothing to wait for, so that `require` can load a module that never awaits. */
const after = (pending: Promise<unknown> | undefined, next: () => Promise<void> | undefined) =>
  pending ? pending.then(next) : next();
