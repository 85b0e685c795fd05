// node:test. Tests start as they are declared, and each result goes to the executor, which prints the report.
import type { Job } from '../../job';
import { assertions } from '../builtins/assert';
import { process } from '../builtins/process';
import { setTimeout } from '../builtins/timers';
import type { AnyFunction } from '../errors';
import { main } from '../modules/loader';
import { refusing } from '../refusals';
import { supervisor } from '../start';
import { waitFor } from './clock';
import { mockTracker } from './node-mock';
import { BOTH_WAYS } from './outcomes';
import {
  type Dialect,
  fail,
  finish,
  HOOKS,
  lineage,
  type Node,
  nodeOf,
  type Options,
  root,
  run,
  supervise,
} from './suites';

let settings: Job['tests'];
/** The suite that a bare `test()` belongs to. */
let current = root;

function isChosen(node: Node): boolean {
  const names = lineage(node).map(({ name }) => name);
  const matches = (pattern: string) => {
    const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/.exec(pattern) ?? [];
    return [...names, names.join(' ')].some((name) => new RegExp(source, flags).test(name));
  };
  if (settings?.skipPatterns.some(matches)) return false;
  const isNamed = !settings?.namePatterns.length || settings.namePatterns.some(matches);
  const isOnly = !settings?.only || lineage(node).some(({ options }) => options.only);
  return (isNamed && isOnly) || node.children.some(isChosen);
}

const hooksOn = (owner: () => Node) =>
  Object.fromEntries(HOOKS.map((hook) => [hook, (work: AnyFunction) => void owner().hooks[hook].push(work)]));

function begin(node: Node) {
  let planned = Reflect.get(node.options, 'plan') as number | undefined;
  let made = 0;
  const counting =
    (work: (...args: never[]) => unknown) =>
    (...args: unknown[]) => {
      made++;
      return work(...(args as never[]));
    };
  const stopping = new AbortController();
  const context = {
    ...hooksOn(() => node),
    before(work: AnyFunction) {
      node.queue = node.queue.then(() => work(context)).catch((error) => fail(node, error));
    },
    name: node.name,
    fullName: lineage(node)
      .map(({ name }) => name)
      .join(' > '),
    filePath: main.id,
    signal: stopping.signal,
    mock: mockTracker(),
    assert: {
      ...Object.fromEntries(Object.entries(assertions).map(([name, check]) => [name, counting(check)])),
      ...refusing('t.assert', 'only the snapshots of Vitest and Jest are read', 'snapshot fileSnapshot'),
    },
    test: counting((...args: unknown[]) => add('test', args, node)),
    diagnostic: (note: unknown) => void node.result.notes.push(String(note)),
    skip: (reason?: string) => void Object.assign(node.options, { skip: reason ?? true }),
    todo: (reason?: string) => void Object.assign(node.options, { todo: reason ?? true }),
    plan(count: number) {
      planned = count;
    },
    runOnly() {},
    waitFor,
  };
  return {
    self: context,
    args: [context],
    onReturn(result: unknown, work: AnyFunction) {
      if (work.length > 1 && result instanceof Promise) throw new Error(BOTH_WAYS);
    },
    verify() {
      if ((planned ?? made) !== made) throw new Error(`plan expected ${planned} assertions but received ${made}`);
    },
    end() {
      context.mock.reset();
      stopping.abort();
    },
  };
}

const dialect: Dialect = { isChosen, begin };

/** While `work` runs, up to its first `await`, what it declares goes inside `node`. */
function inside(node: Node, work: AnyFunction): AnyFunction {
  function entered(this: unknown, ...args: unknown[]) {
    const outer = current;
    current = node;
    try {
      return work.apply(this, args);
    } finally {
      current = outer;
    }
  }
  return Object.defineProperty(entered, 'length', { value: work.length });
}

function add(kind: Node['kind'], args: unknown[], parent: Node, more?: Options): Promise<unknown> {
  supervise(dialect);
  const given = args.find((arg) => typeof arg === 'function') as AnyFunction | undefined;
  const name = typeof args[0] === 'string' ? args[0] : given?.name || '<anonymous>';
  const node = nodeOf(kind, name, parent, undefined, {
    ...(args.find((arg) => typeof arg === 'object') as Options),
    ...more,
  });
  const body = inside(node, given ?? (() => {}));
  if (kind === 'test') node.body = body;
  else if (!node.options.skip) {
    const { self } = begin(node);
    node.queue = (async () => body.call(self, self))().catch((error) => fail(node, error));
  }
  if (parent.kind === 'suite' && parent !== root) return Promise.resolve();
  const done = parent.queue.then(() => run(node, dialect));
  parent.queue = done;
  // The file's `after` hooks run once its last test has, since they may be what lets the program end.
  if (parent === root) done.then(() => setTimeout(() => root.queue === done && !supervisor.isLoading && end()));
  return done;
}

async function end(): Promise<void> {
  await finish(dialect);
  if (settings?.forceExit) process.exit();
}

export function nodeTest(given: Job['tests']) {
  settings = given;
  root.options.timeout = given?.timeout;
  const definer = (kind: Node['kind']) => {
    const variant =
      (more?: Options) =>
      (...args: unknown[]) =>
        add(kind, args, current, more);
    return Object.assign(variant(), {
      skip: variant({ skip: true }),
      todo: variant({ todo: true }),
      only: variant({ only: true }),
    });
  };
  const [test, suite] = [definer('test'), definer('suite')];
  return Object.assign(test, {
    ...hooksOn(() => current),
    ...{ test, it: test, suite, describe: suite, mock: mockTracker() },
    ...refusing('test', 'only the command node --test runs test files', 'run'),
  });
}
