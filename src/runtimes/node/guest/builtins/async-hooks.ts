// node:async_hooks. A browser cannot follow an `await`, so a store lasts until the promise of its `run` settles.
import type { AnyFunction } from '../errors';
import { refuse } from '../refusals';

type Context = ReadonlyMap<object, unknown>;

let context: Context = new Map();
/** The runs whose promises are pending, each with the context that it began in. */
const pending: { inner: Context; outer: Context }[] = [];
let isExact = false;

function within<T>(inner: Context, work: () => T): T {
  const outer = { context, isExact };
  [context, isExact] = [inner, true];
  try {
    return work();
  } finally {
    ({ context, isExact } = outer);
  }
}

/** After an `await`, the innermost pending run. With two side by side there is no telling, and a guess would mislead. */
function current(): Context {
  if (isExact || !pending.length) return context;
  if (pending.some(({ outer }, index) => index && outer !== pending[index - 1]?.inner)) {
    refuse('AsyncLocalStorage after an await, with several runs at once,', 'a browser cannot tell them apart');
  }
  return pending.at(-1)?.inner ?? context;
}

export function boundToContext<Args extends unknown[], Result>(work: (...args: Args) => Result) {
  const captured = isExact || pending.length !== 1 ? context : current();
  return captured.size ? (...args: Args) => within(captured, () => work(...args)) : work;
}

class AsyncLocalStorage {
  static bind = boundToContext;
  static snapshot = () => boundToContext((work: AnyFunction, ...args: unknown[]) => work(...args));

  getStore(): unknown {
    return current().get(this);
  }

  run(store: unknown, work: AnyFunction, ...args: unknown[]): unknown {
    const outer = isExact || pending.length !== 1 ? context : current();
    const run = { inner: new Map(outer).set(this, store), outer };
    const result = within(run.inner, () => work(...args));
    if (!(result instanceof Promise)) return result;
    pending.push(run);
    return result.finally(() => pending.splice(pending.indexOf(run), 1));
  }

  exit(work: AnyFunction, ...args: unknown[]): unknown {
    return this.run(undefined, work, ...args);
  }

  enterWith(store: unknown): void {
    context = new Map(context).set(this, store);
  }

  disable(): void {
    this.enterWith(undefined);
  }
}

class AsyncResource {
  static bind = boundToContext;
  readonly #enter = AsyncLocalStorage.snapshot();

  runInAsyncScope(work: AnyFunction, self: unknown, ...args: unknown[]): unknown {
    return this.#enter(() => work.apply(self, args));
  }

  bind(work: AnyFunction): AnyFunction {
    return (...args) => this.#enter(work, ...args);
  }

  emitDestroy(): this {
    return this;
  }
}

export const asyncHooks = {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId: () => 0,
  triggerAsyncId: () => 0,
  createHook: () => ({ enable() {}, disable() {} }),
};
